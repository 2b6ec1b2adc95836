"""A camera sees the sides of a tall object too, which makes its outline wider than it is."""

import cv2
import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import turn
from graspnet_ros.grasping.shape import signed_area
from graspnet_ros.perception.camera import CameraModel

BOXY = 0.84
"""The share of its rectangle that a box's footprint fills at least. A circle fills 0.79."""
CONVEX = 0.93
"""The share of its convex hull that a box's outline fills at least."""
ROUND = 0.003
"""Metres within which an outline is as wide as that of a lying cylinder of the same height."""


def narrowest(outline: Floats) -> tuple[float, Floats]:
    """The width of the smallest rectangle around it, and the unit vector across that."""
    _, sides, degrees = cv2.minAreaRect(outline.astype(np.float32))
    return min(sides), turn(np.radians(degrees))[:, np.argmin(sides)]


def box_footprint(pixels: Floats, height: float, camera: CameraModel) -> Floats | None:
    """The footprint of an upright box or tin with this outline; None if it looks like no such.

    The outline holds both its foot and its top, so it stands where those two readings overlap.
    """
    foot, middle, top = (camera.locate(pixels, share * height) for share in (0, 0.5, 1))
    hull, center = ConvexHull(foot), np.array(cv2.minAreaRect(middle.astype(np.float32))[0])
    sides = np.vstack([hull.equations, ConvexHull(top).equations])
    if abs(signed_area(foot)) < CONVEX * hull.volume or (sides @ [*center, 1]).max() > -0.001:
        return None
    corners = HalfspaceIntersection(sides, center).intersections
    overlap = ConvexHull(corners)
    if overlap.volume < BOXY * np.prod(cv2.minAreaRect(corners.astype(np.float32))[1]):
        return None
    width, across = narrowest(middle)
    lean = (foot - top).mean(axis=0) @ across
    return None if abs(width - np.hypot(height, lean)) < ROUND else corners[overlap.vertices]
