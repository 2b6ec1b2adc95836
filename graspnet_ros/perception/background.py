"""What a picture of the empty table adds: its grain and its marks, but not its light."""

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception import table, tints
from graspnet_ros.perception.morphology import (
    Flags,
    Indices,
    disc,
    distance_to,
    doubled,
    grow,
    opened,
)
from graspnet_ros.perception.samples import quantile, some_of, values_at
from graspnet_ros.perception.scope import Scope
from graspnet_ros.perception.shadows import broad_shadow
from graspnet_ros.perception.tones import (
    Plane,
    Tones,
    denoised,
    deviation,
    halve,
    resized,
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

    def __init__(self, image: Image, scope: Scope) -> None:
        tones = to_tones(denoised(image))
        half = halve(tones)
        steep = table.steepness(half)
        edges = table.edge_strength(steep, table.edge_limits(steep, scope))
        bare, _ = table.find_bare(half, edges, scope, empty=True)
        shaded = broad_shadow(half, bare)
        self.brightness = np.maximum(half[0], quantile(half[0].take(some_of(bare & ~shaded))))
        """At half size, without its shadows."""
        odd = [tints.tinted(half, part, 0.7) for part in (bare & ~shaded, shaded) if part.any()]
        self.stains = grow(opened(odd[0] | odd[-1], 1), 2)
        """At half size: where its colour is a little off."""
        near, wide = _local_means(half, bare & ~shaded, shaded)
        detail = tones - resized(near, tones.shape)
        least = np.maximum(MARK, 4.5 * deviation(values_at(detail, some_of(doubled(bare)))))
        marks = grow((np.abs(detail) > uniform(least)).any(axis=0) & ~doubled(bare), 1)
        fine = cv2.GaussianBlur(detail[0] * ~marks, (0, 0), 0.6)
        self.grains = np.stack([fine, *resized(near[:1] - wide[:1], fine.shape)])
        """The table's fine pattern, and its broad one."""
        self.half_grains = halve(self.grains)
        self.marks = grow(marks, SHIFT)
        (rough,) = table.steepness(self.half_grains.sum(axis=0)[None])
        self.plain = rough[scope.area].max() < table.FAINTEST[0] / 2 and not self.marks.any()
        """There is no pattern worth taking away."""
        self._low, self._high = (
            np.stack([extreme(plane, disc(SHIFT)).ravel() for plane in detail])
            for extreme in (cv2.erode, cv2.dilate)
        )

    def gains(self, brightness: Plane, scope: Scope) -> NDArray[np.float32]:
        """How strongly each of the two grains shows in a half-size picture."""
        gains, width = np.zeros(2, np.float32), brightness.shape[1]
        for index, lag in enumerate(_LAGS):
            here = scope.some[(scope.some >= lag * width) & (scope.some % width >= lag)]
            seen, steps = (
                values_at(planes, here) - values_at(planes, here - lag * (width + 1))
                for planes in (brightness, self.half_grains)
            )
            seen -= gains @ steps
            known = steps[index] * (np.abs(seen - steps[index]) < _AGREE)
            gains[index] = min(max(seen @ known / (known @ known + 1e-6), 0), 1.1)
        return gains

    def excuse(self, contrast: Plane, where: Indices, residual: Tones, tolerance: Tones) -> None:
        """Lower `contrast` where the `residual` is that of one of the table's own marks."""
        marked = np.flatnonzero(self.marks.take(where))
        if len(marked) == 0:
            return
        seen = residual.take(marked, axis=1)
        low, high = (limit.take(where[marked], axis=1) for limit in (self._low, self._high))
        beyond = np.abs(seen - np.clip(seen, low, high)) / (EXCUSE * tolerance)
        contrast[marked] = np.minimum(contrast[marked], beyond.max(axis=0))


def distrust(before: table.Steepness, after: table.Steepness, limit: float) -> Plane | None:
    """1 where taking the grain away made an edge: that of a shadow which has gone. None if none."""
    false = (after > int(0.8 * limit)) & (5 * before < 3 * after)
    if not (false.any() and (false := opened(grow(false, 1), 2)).any()):
        return None
    return np.asarray(cv2.blur(grow(false, 5).astype(np.float32), (5, 5)), np.float32)


def _local_means(tones: Tones, lit: Flags, shaded: Flags) -> Tones:
    """Over a small and a large reach, but never across the edge of a shadow."""
    means = [spread(tones, lit, levels) for levels in (2, 5)]
    if shaded.any():
        in_shade = distance_to(shaded) < distance_to(lit)
        for mean, levels in zip(means, (2, 5), strict=True):
            np.copyto(mean, spread(tones, shaded, levels), where=in_shade)
    return np.stack(means)
