"""What grasp choice needs to know of an outline."""

from dataclasses import dataclass

import cv2
import numpy as np

from graspnet_ros.arrays import Floats

_RASTER = 128
"""Cells along the longer side of the grid on which mass is estimated."""


@dataclass(frozen=True)
class Shape:
    """An outline as closely spaced points."""

    points: Floats
    """N x 2, relative to the centre of mass."""
    normals: Floats
    """N x 2 outward unit vectors."""
    center_of_mass: Floats
    axis: float
    """Direction of the narrowest extent, in radians."""
    girth: float
    """Diameter of the largest circle inside."""

    @classmethod
    def from_outline(cls, outline: Floats, pitch: float) -> "Shape":
        """Sample a polygon of either winding at most `pitch` apart."""
        points = sample_edge(outline, pitch)
        tangents = np.roll(points, -2, axis=0) - np.roll(points, 2, axis=0)
        normals = tangents[:, ::-1] * [1, -1] * np.sign(signed_area(outline))
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9 * pitch)
        center, girth = _weigh(outline)
        return cls(points - center, normals, center, _narrowest(outline - center), girth)


def signed_area(polygon: Floats) -> float:
    """Positive if the corners turn from +x to +y."""
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def sample_edge(polygon: Floats, pitch: float) -> Floats:
    """A closed polygon's corners, and points between them at most `pitch` apart."""
    sides = np.roll(polygon, -1, axis=0) - polygon
    counts = np.ceil(np.linalg.norm(sides, axis=1) / pitch).astype(int)
    side = np.repeat(np.arange(len(polygon)), counts)
    fraction = (np.arange(len(side)) - (np.cumsum(counts) - counts)[side]) / counts[side]
    return polygon[side] + sides[side] * fraction[:, None]


def _weigh(outline: Floats) -> tuple[Floats, float]:
    """Centre of mass and girth.

    A part is taken to be as thick as it is wide. As much mass again is spread evenly, because
    thin parts tend to be of denser stuff: a steel shaft in a plastic handle.
    """
    cell = np.ptp(outline, axis=0).max() / _RASTER
    origin = outline.min(axis=0) - 2 * cell
    corners = (outline - origin) / cell
    inside = np.zeros(corners.max(axis=0).astype(int)[::-1] + 4, np.uint8)
    cv2.fillPoly(inside, [np.rint(corners * 16).astype(np.int32)], (1,), shift=4)
    depth = cv2.distanceTransform(inside, cv2.DIST_L2, cv2.DIST_MASK_5)
    moments = cv2.moments(depth + inside * np.float32(depth.sum() / inside.sum()))
    center = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return origin + center * cell, float((2 * depth.max() - 1) * cell)


def _narrowest(outline: Floats) -> float:
    """Across the long axis; for a squat shape, which has none, across its tightest box."""
    corners = (outline * (_RASTER / np.abs(outline).max())).astype(np.float32)
    _, (first, second), degrees = cv2.minAreaRect(corners)
    if max(first, second) < 2 * min(first, second):
        return float(np.radians(degrees + (90 if first > second else 0)))
    m = cv2.moments(corners)
    return float(np.arctan2(2 * m["mu11"], m["mu20"] - m["mu02"]) + np.pi) / 2
