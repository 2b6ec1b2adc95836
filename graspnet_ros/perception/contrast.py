"""How far each pixel is from the table. Only pixels that the survey left open are compared."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception.morphology import Flags, doubled
from graspnet_ros.perception.survey import Survey
from graspnet_ros.perception.tones import Plane, Tones, colourfulness, deviation, some_of, to_tones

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
    """Some pixels of a picture, as a list. Tones are 3 x N."""

    def __init__(self, image: Image, where: NDArray[np.intp], survey: Survey) -> None:
        self._image, self.survey, self.where = image, survey, where
        rows, columns = np.divmod(where.astype(np.int32), image.shape[1])
        self._half = (rows >> 1) * (image.shape[1] // 2) + (columns >> 1)
        self.tones = to_tones(image.reshape(-1, 3).take(where, axis=0))
        self.tones[0] -= survey.grain.take(where)
        self._doubt = np.minimum(np.abs(survey.doubt.take(where)), MOST_DOUBT)

    def at(self, half_size: NDArray) -> NDArray:
        """The values of a half-size plane, or of a stack of them, at these pixels."""
        return half_size.reshape(*half_size.shape[:-2], -1).take(self._half, axis=-1)

    def plane(self, values: NDArray) -> NDArray:
        """A full-size plane with a value at each of these pixels, and zero elsewhere."""
        plane = np.zeros(self._image.shape[:2], values.dtype)
        plane.reshape(-1)[self.where] = values
        return plane

    def tolerance(self, level: Tones, bare: Flags) -> Tones:
        """3 x 1: how far from its `level` the table is seen to stray, where it is `bare`."""
        some = Pixels(self._image, some_of(doubled(bare)), self.survey)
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
        if self.survey.empty is not None:
            self.survey.empty.excuse(contrast, self.where, residual, tolerance)
        return Comparison(residual, tolerance, contrast, colourfulness(residual) < GREY)
