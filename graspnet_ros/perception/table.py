"""Where the table is bare: wide, smooth zones that run out to the edge of the work area.

Everything here works on pictures at half size.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception.morphology import Flags, Pieces, flood, grow, shrink
from graspnet_ros.perception.samples import quantile, values_at
from graspnet_ros.perception.scope import Scope
from graspnet_ros.perception.tones import Plane, Tones, morphed

Steepness = NDArray[np.int16]
"""A plane, in steps of which `_STEPS` make a unit of tone. Integers are twice as quick."""
Judge = Callable[[Pieces, Flags, int], Flags]
"""From the zones, those that reach the area's border and the main one: which may be table."""

EDGE_OVER_GRAIN = 3.4
"""An edge is this many times as steep as the table's grain."""
GRAIN_QUANTILE = 0.4
"""Of steepness: under the median, so that a crowded table does not count as a rough one."""
FAINTEST_EDGE = 0.045
FAINTEST_COLOUR_EDGE = 0.04
SLOPE = 2.0
"""The most edge strength that is put down to a broad slope."""
FIRM, SPECK = 1.5, 10
"""An edge bounds a zone only if so many of its pixels (SPECK) are this strong (FIRM)."""
NARROWEST = 5
"""Radius of the narrowest zone. The table cannot leak into an object through a smaller gap."""
SAME_COLOUR = 0.1
"""Between two zones of one table, in any light."""
DEEPEST_SHADOW = 1.1

_STEPS = 2048
FAINTEST = _STEPS * np.array([FAINTEST_EDGE, FAINTEST_COLOUR_EDGE, FAINTEST_COLOUR_EDGE])
_LEVELS = 40  # to a unit of edge strength, while that is held in 8 bits
_SLOPES = np.clip(np.arange(256) - 0.3 * _LEVELS, 0, SLOPE * _LEVELS).astype(np.uint8)


def steepness(tones: Tones) -> list[Steepness]:
    """The morphological gradient of each plane, without specks and scratches."""
    whole = (cv2.multiply(plane, (_STEPS,), dtype=cv2.CV_16S) for plane in tones)
    return [morphed(cv2.medianBlur(plane, 3), cv2.MORPH_GRADIENT, 3) for plane in whole]


def edge_limits(steep: list[Steepness], scope: Scope) -> list[float]:
    """How steep an edge must be in each channel, to stand out of the table's grain."""
    grain = quantile(np.array([values_at(plane, scope.some) for plane in steep]), GRAIN_QUANTILE)
    return np.maximum(EDGE_OVER_GRAIN * grain, FAINTEST).tolist()


def edge_strength(steep: list[Steepness], limits: list[float]) -> Plane:
    """Over 1 at an edge, and 6 at most. The broad slopes of glare and soft shadows do not count."""
    bright, green, red = (
        cv2.convertScaleAbs(plane, alpha=_LEVELS / limit, beta=0.49)  # rounded up
        for plane, limit in zip(steep, limits, strict=True)
    )
    strength = np.maximum(bright, np.maximum(red, green))
    slope = cv2.LUT(morphed(strength, cv2.MORPH_OPEN, 9), _SLOPES)
    return (strength - slope).astype(np.float32) * np.float32(1 / _LEVELS)


def find_bare(
    tones: Tones, edges: Plane, scope: Scope, empty: bool = False, judge: Judge | None = None
) -> tuple[Flags, int]:
    """The table's open stretches, and their number. If it is `empty`, enclosed ones count too."""
    steps = Pieces(edges > 1)
    smooth = shrink(~steps.where(steps.holding(edges > FIRM) >= SPECK), 1)
    for radius in (2 if empty else NARROWEST, 1):
        if (cores := shrink(smooth, radius) & scope.area).any():
            break
    else:
        return scope.area.copy(), 1
    zones = Pieces(cores)
    contact = zones.holding(scope.rim)
    main = int(np.argmax(zones.areas() * (contact + 1.0)))
    table = (contact > 4) | empty
    table[0], table[main] = False, True
    if judge:
        table = judge(zones, table, main)
    if np.count_nonzero(table) > 1:
        means = zones.means(tones)
        unlike = np.abs(means - means[:, main, None])
        table &= (unlike[0] < DEEPEST_SHADOW) & (unlike[1:].max(axis=0) < SAME_COLOUR)
    cores = zones.where(table)
    bare = flood(cores, smooth, 60) if empty else grow(cores, radius)
    bare &= shrink(edges < 1, 1)
    return bare if bare.any() else cores, int(table.sum())
