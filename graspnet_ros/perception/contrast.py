"""How far each pixel is from the table. Only pixels that the survey left open are compared."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception.morphology import Flags, Indices
from graspnet_ros.perception.samples import some_of, values_at
from graspnet_ros.perception.survey import Survey
from graspnet_ros.perception.tones import Plane, Tones, colourfulness, deviation, mixed, to_tones

SIGMAS = 3.5
"""A pixel stands out if it is this many of the table's standard deviations from it."""
FAINTEST = 0.035
"""And at least this much in brightness."""
FAINTEST_COLOUR = 0.025
CLEAN = 0.006
"""With less noise than this, a picture has no compression artefacts, and less counts."""
MOST_DOUBT = 0.1
"""Grain is no stronger than this; more is a shadow in the picture of the empty table."""
GREY = 0.1
"""A colour this near to the table's may be the table in other light."""
UNIT = 0.065
"""The least brightness that counts as a unit of strength, however clean the picture is."""
BLOCKS = 1000
"""Half-size pixels of bare table from which its noise is measured."""
_MARGIN = 3  # half-size pixels of bare table round the planes, for morphology to work in


@dataclass(frozen=True)
class Comparison:
    """Of N pixels with the table."""

    residual: Tones
    """3 x N: each pixel less the table."""
    tolerance: Tones
    contrast: Plane
    """The residual in tolerances, in the channel where that is largest."""
    grey: Flags
    """Whether the pixel has the table's colour."""

    @property
    def unit(self) -> float:
        return max(UNIT, float(self.tolerance[0, 0]))

    def strength(self, contrast: Plane) -> Plane:
        """Contrast on a scale that does not grow as noise vanishes, for shadows do not."""
        return contrast * (self.tolerance[0, 0] / self.unit)


class Pixels:
    """The pixels of a picture under some of its half-size `blocks`, as a list. Tones are 3 x N.

    Their full-size planes cover only `box`, a half-size slice of the picture that holds them all.
    """

    def __init__(self, image: Image, blocks: Indices, survey: Survey) -> None:
        self._image, self._blocks, self.survey = image, blocks, survey
        height, width = survey.edges.shape
        rows = blocks // width
        columns = blocks - rows * width
        top, bottom = max(rows[0] - _MARGIN, 0), min(rows[-1] + _MARGIN + 1, height)
        left, right = max(columns.min() - _MARGIN, 0), min(columns.max() + _MARGIN + 1, width)
        self.box = np.s_[top:bottom, left:right]
        self._shape = 2 * (bottom - top), 2 * (right - left)
        self._borders = [2 * int(side) for side in (top, height - bottom, left, width - right)]
        self.where = _fours(rows - top, columns - left, right - left)
        """Each pixel's place in those planes."""
        self._in_picture = _fours(rows, columns, width)
        self.tones = to_tones(image.reshape(-1, 3).take(self._in_picture, axis=0))
        self._doubt: Plane | float = 0.0
        if survey.empty is not None and survey.gains is not None:
            grain = mixed(values_at(survey.empty.grains, self._in_picture), survey.gains)
            if survey.doubt is not None:
                doubted = grain * self.at(survey.doubt)
                grain -= doubted
                self._doubt = np.minimum(np.abs(doubted), MOST_DOUBT)
            self.tones[0] -= grain

    def at(self, half_size: NDArray) -> NDArray:
        """The values of a half-size plane, or of a stack of them, at these pixels."""
        return np.concatenate([values_at(half_size, self._blocks)] * 4, axis=-1)

    def of(self, full_size: NDArray) -> NDArray:
        """The values of a full-size plane at these pixels."""
        return full_size.take(self.where)

    def plane(self, values: NDArray) -> NDArray:
        """A full-size plane with a value at each of these pixels, and zero elsewhere."""
        plane = np.zeros(self._shape, values.dtype)
        plane.reshape(-1)[self.where] = values
        return plane

    def uncropped(self, plane: NDArray) -> NDArray:
        """A full-size plane, filled out with zeros to the whole picture."""
        top, bottom, left, right = self._borders
        return cv2.copyMakeBorder(plane, top, bottom, left, right, cv2.BORDER_CONSTANT)

    def tolerance(self, level: Tones, bare: Flags) -> Tones:
        """3 x 1: how far from its `level` the table is seen to stray, where it is `bare`."""
        some = Pixels(self._image, some_of(bare, BLOCKS), self.survey)
        noise = deviation(some.tones - some.at(level))
        faintest = np.array([FAINTEST, FAINTEST_COLOUR, FAINTEST_COLOUR], np.float32)
        faintest *= np.clip(noise[0] / CLEAN, 0.4, 1)
        return np.maximum(SIGMAS * noise, faintest)[:, None]

    def compare(self, level: Tones, tolerance: Tones) -> Comparison:
        """With a table of this `level`, and with the marks that it is known to have."""
        residual = self.tones - level
        size = np.abs(residual)
        size[0] -= self._doubt
        size /= tolerance
        contrast = size.max(axis=0)
        if self.survey.empty is not None and not self.survey.empty.plain:
            self.survey.empty.excuse(contrast, self._in_picture, residual, tolerance)
        return Comparison(residual, tolerance, contrast, colourfulness(residual) < GREY)


def _fours(rows: Indices, columns: Indices, width: int) -> Indices:
    """The full-size pixels of blocks in a half-size plane of this width, corner by corner."""
    return np.add.outer([0, 1, 2 * width, 2 * width + 1], 4 * width * rows + 2 * columns).ravel()
