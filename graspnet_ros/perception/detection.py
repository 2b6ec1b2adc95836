"""One object in a picture: its outline and the measures that follow from it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.morphology import disc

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


def trace(mask: Mask) -> Floats:
    """The outer edge of a mask's largest piece, halfway between set and unset pixel centres."""
    binary = (mask != 0).view(np.uint8)
    x, y, width, height = cv2.boundingRect(binary)
    if width == 0:
        raise GraspnetError("the mask is empty, so it has no outline")
    # On a grid of half pixels, points with one odd coordinate are the middles of pixel sides.
    fine = np.zeros((2 * height + 1, 2 * width + 1), np.uint8)
    fine[1::2, 1::2] = binary[y : y + height, x : x + width]
    grown = cv2.dilate(fine, disc(1))
    contours, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    points = np.asarray(max(contours, key=cv2.contourArea)[:, 0], np.int32)
    edge = points.compress((points[:, 0] ^ points[:, 1]) & 1, axis=0)
    ring = np.concatenate([edge[-1:], edge, edge[:1]])
    edge = (ring[:-2] + 2 * edge + ring[2:]).astype(np.float32) / 8
    corners = cv2.approxPolyDP(edge, OUTLINE_TOLERANCE, True)[:, 0]
    return (corners if len(corners) > 3 else edge) + np.array([x - 0.5, y - 0.5])
