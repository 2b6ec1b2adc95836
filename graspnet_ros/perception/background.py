"""What a picture of the empty table adds: its grain and its marks, but not its light."""

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception import table
from graspnet_ros.perception.morphology import Flags, disc, distance_to, doubled, grow, opened
from graspnet_ros.perception.shadows import broad_shadow
from graspnet_ros.perception.tones import (
    Plane,
    Tones,
    denoised,
    deviation,
    halve,
    resized,
    sample,
    spread,
    to_tones,
    uniform,
)

MARK = 0.12
"""The least contrast of a stain or a fixture. Anything fainter is grain."""
SHIFT = 2
"""How many pixels a mark may have moved."""
EXCUSE = 1.5
"""How much wider the tolerance is on a mark."""
_LAGS = (2, 8)  # half-size pixels over which fine and broad grain are compared
_AGREE = 0.15  # a step that differs by more between the pictures is an object's edge


class EmptyTable:
    """The camera may have shifted and the light changed: each part is used as far as it fits."""

    def __init__(self, image: Image, area: Flags) -> None:
        tones = to_tones(denoised(image))
        half = halve(tones)
        steep = table.steepness(half)
        edges = table.edge_strength(steep, table.edge_limits(steep, area))
        bare = table.find_bare(half, edges, area, empty=True)
        near, wide = _local_means(half, bare)
        detail = tones - resized(near, tones.shape)
        least = np.maximum(MARK, 4.5 * deviation(sample(detail, doubled(bare))))
        marks = grow((np.abs(detail) > uniform(least)).any(axis=0) & ~doubled(bare), 1)
        fine = cv2.GaussianBlur(detail[0] * ~marks, (0, 0), 0.6)
        self._grains = np.stack([fine, resized(near[0] - wide[0], fine.shape)])
        self._half_grains = halve(self._grains)
        self.marks = grow(marks, SHIFT)
        self._low, self._high = (
            np.stack([extreme(plane, disc(SHIFT)).ravel() for plane in detail])
            for extreme in (cv2.erode, cv2.dilate)
        )

    def grain(self, brightness: Plane, area: Flags) -> Plane:
        """The table's pattern at full size, as strong as it shows in a half-size picture."""
        gains = []
        for grain, lag in zip(self._half_grains, _LAGS, strict=True):
            seen, known = (
                sample(plane[lag:, lag:] - plane[:-lag, :-lag], area[lag:, lag:])
                for plane in (brightness, grain)
            )
            known *= np.abs(seen - known) < _AGREE
            gains.append(np.clip(seen @ known / (known @ known + 1e-6), 0, 1.1))
            brightness = brightness - gains[-1] * grain
        return gains[0] * self._grains[0] + gains[1] * self._grains[1]

    def excuse(
        self, contrast: Plane, where: NDArray[np.intp], residual: Tones, tolerance: Tones
    ) -> None:
        """Lower `contrast` where the `residual` is that of one of the table's own marks."""
        marked = np.flatnonzero(self.marks.take(where))
        seen = residual.take(marked, axis=1)
        low, high = (limit.take(where[marked], axis=1) for limit in (self._low, self._high))
        beyond = np.abs(seen - np.clip(seen, low, high)) / (EXCUSE * tolerance)
        contrast[marked] = np.minimum(contrast[marked], beyond.max(axis=0))


def trust(steep_before: Plane, steep_after: Plane, limit: float) -> Plane:
    """1, but 0 where taking the grain away made an edge: that of a shadow which has gone."""
    false = (steep_after > 0.8 * limit) & (steep_before < 0.6 * steep_after)
    doubtful = grow(opened(grow(false, 1), 2), 5)
    return np.asarray(cv2.blur((~doubtful).astype(np.float32), (5, 5)), np.float32)


def _local_means(tones: Tones, bare: Flags) -> Tones:
    """Over a small and a large reach, but never across the edge of a shadow."""
    shaded = broad_shadow(tones, bare)
    lit = bare & ~shaded
    means = [spread(tones, lit, levels) for levels in (2, 5)]
    if shaded.any():
        in_shade = distance_to(shaded) < distance_to(lit)
        for mean, levels in zip(means, (2, 5), strict=True):
            np.copyto(mean, spread(tones, shaded, levels), where=in_shade)
    return np.stack(means)
