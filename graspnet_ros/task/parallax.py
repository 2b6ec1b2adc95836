"""A camera sees the sides of a tall object too, which makes its outline wider than it is."""

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import turn
from graspnet_ros.perception.camera import CameraModel

BOXY = 0.84
"""The share of its rectangle that a box's footprint fills at least. A circle fills 0.79."""
ROUND = 0.003
"""Metres within which an outline is as wide as that of a lying cylinder of the same height."""
_MM = 1000  # OpenCV's tolerances suit pixels


def narrowest(outline: Floats) -> tuple[float, Floats]:
    """The width of the smallest rectangle around it, and the unit vector across that."""
    _, sides, degrees = cv2.minAreaRect(outline.astype(np.float32))
    return min(sides), turn(np.radians(degrees))[:, np.argmin(sides)]


def box_footprint(pixels: Floats, height: float, camera: CameraModel) -> Floats | None:
    """The footprint of an upright box or tin with this outline; None if it looks like no such.

    The outline holds both its foot and its top, so it stands where those two readings overlap.
    """
    foot, middle, top = ((camera.locate(pixels, z * height) * _MM) for z in (0, 0.5, 1))
    hulls = [cv2.convexHull(reading.astype(np.float32)) for reading in (foot, top)]
    area, overlap = cv2.intersectConvexConvex(hulls[0], hulls[1])
    convex = cv2.contourArea(foot.astype(np.float32)) > 0.93 * cv2.contourArea(hulls[0])
    if not convex or area <= 0 or area < BOXY * np.prod(cv2.minAreaRect(overlap)[1]):
        return None
    width, across = narrowest(middle)
    lean = (foot - top).mean(axis=0) @ across
    if abs(width - np.hypot(height * _MM, lean)) < ROUND * _MM:
        return None
    return np.asarray(overlap[:, 0], float) / _MM
