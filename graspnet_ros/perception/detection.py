"""One object in a picture: its outline and the measures that follow from it."""

import math
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.morphology import contours

OUTLINE_TOLERANCE = 0.3
"""How far, in pixels, the simplified outline may leave the traced one."""


@dataclass(frozen=True, eq=False)
class Detection:
    """Lengths are in pixels. Pixel centres are whole numbers, so a pixel's edges are at halves."""

    outline: Floats
    """N x 2 corners (u, v) of the outer edge."""
    box: tuple[float, float, float, float]
    """x0, y0, x1, y1 of the outline."""
    center: tuple[float, float]
    """Centroid of the area."""
    angle: float
    """Of the long axis, from +u to +v, in radians; it points to the heavier end."""
    length: float
    """Extent along that axis."""
    width: float
    """Extent across it."""
    area: float
    """Inside the outline, in square pixels."""
    clipped: bool = False
    """Part of the object may be hidden by the arm, or lie beyond what was searched."""
    height: float | None = None
    """Of its top above the table, in metres, if a depth image gave it."""

    @classmethod
    def from_mask(cls, mask: Mask, clipped: bool = False) -> "Detection":
        """The largest connected piece of a binary mask."""
        return cls.from_outline(trace(mask), clipped)

    @classmethod
    def from_outline(cls, outline: Floats, clipped: bool = False) -> "Detection":
        """Measure a polygon."""
        moments = cv2.moments(outline.astype(np.float32))
        center = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
        angle = 0.5 * math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"])
        along, across = (axes(angle) @ (outline - center).T).tolist()
        if max(along) > -min(along):  # the heavier end is the one nearer to the centroid
            angle -= math.copysign(math.pi, angle)
        u, v = outline.T.tolist()
        return cls(
            outline=outline,
            box=(min(u), min(v), max(u), max(v)),
            center=center,
            angle=angle,
            length=max(along) - min(along),
            width=max(across) - min(across),
            area=moments["m00"],
            clipped=clipped,
        )


def axes(angle: float) -> Floats:
    """Two rows: the unit vector at `angle` (rad), and the one a quarter turn further."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def mask_of(outline: Floats, shape: tuple[int, ...]) -> Mask:
    """1 within an outline, in a picture of that array shape."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], (1,))
    return mask


def trace(mask: Mask) -> Floats:
    """The outer edge of a mask's largest piece, halfway between set and unset pixel centres."""
    rims = contours(mask != 0)
    if not rims:
        raise GraspnetError("the mask is empty, so it has no outline")
    rim = rims[0] if len(rims) == 1 else max(rims, key=lambda r: cv2.contourArea(r) + len(r) / 2)
    ring = np.concatenate([rim[-1:], rim, rim[:1]])
    steps = ring[1:] - ring[:-1]
    codes = 3 * steps[:, 0] + steps[:, 1] + 4
    sides = _SIDES.take(9 * codes[:-1] + codes[1:], axis=0)
    middles = (rim.astype(np.float32).view(np.complex64) + sides)[np.isfinite(sides.real)]
    ring = np.concatenate([middles, middles[:2]])
    edge = ((ring[:-2] + 2 * ring[1:-1] + ring[2:]) * 0.25).view(np.float32).reshape(-1, 2)
    corners = cv2.approxPolyDP(edge, OUTLINE_TOLERANCE, True)[:, 0]
    return (corners if len(corners) > 3 else edge).astype(float)


def _outer_sides() -> NDArray[np.complex64]:
    """For each step (u, v) to a rim's pixel and each from it: the middles of its outer sides.

    They are offsets u + vj, in the order in which OpenCV's contours pass them, or else NaN.
    """
    middles = np.array([-1, 1j, 1, -1j] * 2) / 2
    steps = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    sides = np.full((3, 3, 3, 3, 4), np.nan, np.complex64)
    sides[1, 1, 1, 1] = middles[:4]  # a lone pixel
    for (before, to), (after, away) in product(enumerate(steps), repeat=2):
        first = before // 2
        count = ((after + 1) // 2 - first) % 4 + 1
        sides[tuple(np.add(to + away, 1))][:count] = middles[first : first + count]
    return sides.reshape(-1, 4)


_SIDES = _outer_sides()
