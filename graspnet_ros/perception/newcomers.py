"""A hand of the table's own hue, which one picture alone does not tell from light or shadow.

The pictures before it do. A shadow that moves makes the table no brighter than it was in the light,
and draws no lines that are darker than itself.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.perception.detection import Detection, trace
from graspnet_ros.perception.morphology import (
    Flags,
    Pieces,
    closed,
    framed,
    grow,
    opened,
    shrink,
    touching,
)
from graspnet_ros.perception.samples import quantile
from graspnet_ros.perception.tones import Plane, morphed, to_tones

PIXEL = 0.0032
"""Metres: the side of the pixels that are compared."""
SMALLEST = 100
"""Pixels of the smallest newcomer."""
LARGEST = 0.4
"""Its greatest share of the work area. More is a change of light, or of table."""
AGE = 8
"""A picture is compared with the table as it was so many pictures earlier."""
PATIENCE = 300
"""Pictures after which a newcomer is taken for the table, in case it is none."""

# In brightness.
CHANGE = 0.06
EXPOSURE = 0.2
"""The most by which the camera is taken to have adjusted itself."""
BRIGHTER = 0.1
"""Than the brightest part of the table was."""
LINE = 0.07
SAME = 0.15
"""A patch that overlaps a newcomer, and is this near to it, is still that newcomer."""

LINED = 0.12
"""Pixels of dark lines for each of its outline."""
SPECK = 3
"""So few pixels together are no line, but a camera's noise in deep shade."""
SHARP = 0.4
"""The share of its outline that must be a new, sharp edge. A soft shadow has none."""


class _Patch(NamedTuple):
    where: Flags
    step: float
    """How much brighter its middle has become."""


class Newcomers:
    """Follows one camera's pictures, which have `scale` metres a pixel."""

    def __init__(self, area: Mask, scale: float) -> None:
        self._size = tuple(max(1, round(side * scale / PIXEL)) for side in area.shape[::-1])
        self._step = np.divide(area.shape[::-1], self._size)
        self._area = self._small(area)
        self._rim = self._area & grow(framed(~self._area), 2)
        self._tables: deque[tuple[Plane, Flags]] = deque(maxlen=AGE)
        """Each pixel's brightness when it was last bare, and whether it ever was."""
        self._lights = deque([0.0], maxlen=5 * AGE)
        """How bright the best lit part of each of the last tables was."""
        self._came: list[_Patch] = []
        """In the last picture."""
        self._stayed = 0

    def find(
        self, image: Image, found: Sequence[Detection], hidden: Mask | None
    ) -> list[Detection]:
        """What has come in over the work area's edge, besides all that was `found` or `hidden`."""
        twice = cv2.resize(image, np.multiply(self._size, 2).tolist())
        now = to_tones(np.asarray(cv2.resize(twice, self._size), np.uint8))[0]
        things = np.zeros(now.shape, np.uint8)
        for each in found:
            cv2.fillPoly(things, [(each.outline / self._step).astype(np.int32)], (1,))
        taken, robot = things.view(bool), np.zeros_like(self._area)
        if hidden is not None:
            robot = grow(self._small(hidden), 3)
        if not self._came:  # else what touches the robot may be no load, but the newcomer
            robot |= touching(taken, robot)
        table, known = self._tables[0] if self._tables else (now, np.zeros_like(robot))
        solid = grow(robot | opened(taken, 2), 1)  # a thin thing may be the edge of a finger
        clear, change = known & self._area & ~solid, now - table
        if len(slight := change[clear & (np.abs(change) < EXPOSURE)]):
            change -= quantile(slight)
        if len(lit := cv2.blur(table, (5, 5))[shrink(known & self._area, 1)]):
            self._lights.append(float(quantile(lit, 0.98)))
        self._came = came = [
            patch
            for patch in self._patches(change, clear)
            if self._came_before(patch) or _is_solid(patch, change, table, clear, max(self._lights))
        ]
        self._stayed = self._stayed + 1 if came else 0
        if not 0 < self._stayed < PATIENCE:
            bare = ~grow(robot | taken, 1)
            table, known = self._tables[-1] if self._tables else (now, bare)
            self._tables.append((np.where(bare | ~known, now, table), bare | known))
        outlines = ((trace(each.where.view(np.uint8)) + 0.5) * self._step - 0.5 for each in came)
        return [Detection.from_outline(outline, clipped=True) for outline in outlines]

    def _patches(self, change: Plane, clear: Flags) -> Iterator[_Patch]:
        for sign in (1, -1):
            changed = clear & (sign * change > CHANGE)
            if np.count_nonzero(changed) < SMALLEST / 2 or not (changed & self._rim).any():
                continue
            pieces = Pieces(opened(closed(changed, 1), 2))
            areas = pieces.areas() * (pieces.holding(self._rim) > 0)
            for index in np.flatnonzero((areas >= SMALLEST) & (areas < LARGEST * self._area.sum())):
                where = pieces.where(np.arange(pieces.count) == index)
                yield _Patch(where, sign * float(quantile(sign * change[where], 0.7)))

    def _came_before(self, patch: _Patch) -> bool:
        return any(
            abs(patch.step - step) < SAME and (patch.where & where).any()
            for where, step in self._came
        )

    def _small(self, mask: Mask) -> Flags:
        return cv2.resize(mask, self._size, interpolation=cv2.INTER_NEAREST) > 0


def _is_solid(patch: _Patch, change: Plane, table: Plane, clear: Flags, brightest: float) -> bool:
    """Whether no shadow that came or went could have changed this patch."""
    (where, step), inner = patch, shrink(clear, 1)
    around, now = grow(where, 1), table + change
    outline = around & ~shrink(where, 1) & inner
    after, before = (morphed(p, cv2.MORPH_GRADIENT, 3) for p in (now, table))
    length = np.count_nonzero(outline)
    if np.count_nonzero((after - before)[outline] > 0.4 * abs(step)) <= SHARP * length:
        return False
    if quantile(table[where]) + step > brightest + BRIGHTER:
        return True
    darker = np.minimum(change, -abs(step))
    depths = np.minimum(*(morphed(plane, cv2.MORPH_BLACKHAT, 5) for plane in (darker, now)))
    lines = Pieces((depths > np.maximum(LINE, before)) & around & inner).areas()
    return bool(lines[lines > SPECK].sum() > LINED * length)
