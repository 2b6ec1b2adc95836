"""What grasp choice needs to know of an outline. A point is the complex number x + iy."""

import cmath
import math
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats

Points = NDArray[np.complex128]

_RASTER = 128
"""The most cells along the longer side of the grid on which mass is estimated."""


class Shape:
    """A polygon of either winding. Each measure is worked out when it is first asked for."""

    def __init__(self, outline: Floats, pitch: float) -> None:
        self.pitch = pitch
        """The most that two points of its edge lie apart."""
        self._corners = to_points(outline)
        self._polygon = to_rows((self._corners - self._corners[0]) / pitch).astype(np.float32)
        self._moments = cv2.moments(self._polygon)

    @property
    def is_empty(self) -> bool:
        return self._moments["m00"] == 0

    @cached_property
    def edge(self) -> Points:
        return _sample(self._corners, self.pitch)

    @cached_property
    def normals(self) -> Points:
        """Outward unit vectors, along the edge."""
        ring = self.edge.take(np.arange(-2, len(self.edge) + 2), mode="wrap")
        tangents = ring[4:] - ring[:-4]
        outward = -1j if cv2.contourArea(self._polygon, True) > 0 else 1j
        return tangents * (outward / np.maximum(abs(tangents), 1e-9 * self.pitch))

    @cached_property
    def bulk(self) -> tuple[complex, float]:
        """The centre of mass, and the girth: the diameter of the largest circle inside.

        A part is taken to be as thick as it is wide. As much mass again is spread evenly, because
        thin parts tend to be of denser stuff: a steel shaft in a plastic handle.
        """
        x, y, width, height = cv2.boundingRect(self._polygon)
        cell = max(max(width, height) / _RASTER, 0.6)
        origin = complex(x, y) - (2 + 2j) * cell
        corners = (self._polygon.view(np.complex64) - origin) * (16 / cell) + (0.5 + 0.5j)
        inside = np.zeros((int(height / cell) + 5, int(width / cell) + 5), np.uint8)
        cv2.fillPoly(inside, [to_rows(corners).astype(np.int32)], (1,), shift=4)
        depth = cv2.distanceTransform(inside, cv2.DIST_L2, cv2.DIST_MASK_5)
        both = cv2.moments(depth), cv2.moments(inside)
        center = origin + cell * sum(complex(m["m10"], m["m01"]) / m["m00"] for m in both) / 2
        girth = (2 * float(depth.max()) - 1) * cell
        return self._corners[0] + center * self.pitch, girth * self.pitch

    @cached_property
    def across(self) -> complex:
        """The unit vector across its long axis; if it is squat, across its tightest box."""
        _, (first, second), degrees = cv2.minAreaRect(self._polygon)
        if max(first, second) < 2 * min(first, second):
            return cmath.rect(1, math.radians(degrees + (90 if first > second else 0)))
        m = self._moments
        return cmath.rect(1, (math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) + math.pi) / 2)

    @cached_property
    def ends(self) -> list[tuple[complex, complex]]:
        """If it is long, its two tips, each with the unit vector that leads on from it."""
        spread = self.edge - self.edge.sum() / len(self.edge)
        stretch = complex(spread @ spread)
        if abs(stretch) <= np.vdot(spread, spread).real / 2:  # under 3 to 1 in variance
            return []
        ahead = cmath.sqrt(stretch / abs(stretch))
        reach = (spread / ahead).real
        front = self.edge[reach > reach.max() - 2 * self.pitch]
        back = self.edge[reach < reach.min() + 2 * self.pitch]
        return [(front.sum() / len(front), ahead), (back.sum() / len(back), -ahead)]

    def contains(self, point: complex) -> bool:
        at = (point - self._corners[0]) / self.pitch
        return cv2.pointPolygonTest(self._polygon, (at.real, at.imag), False) > 0


def to_points(rows: Floats) -> Points:
    return np.ascontiguousarray(rows, float).view(complex).ravel()


def to_rows(points: Points) -> Floats:
    """N x 2."""
    return points.ravel().view(points.real.dtype).reshape(-1, 2)


def signed_area(polygon: Floats) -> float:
    """Positive if the corners turn from +x to +y."""
    x, y = (polygon - polygon[0]).T
    return float(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def sample_edge(polygon: Floats, pitch: float) -> Floats:
    """A closed polygon's corners, and points between them at most `pitch` apart."""
    return to_rows(_sample(to_points(polygon), pitch))


def _sample(corners: Points, pitch: float) -> Points:
    ring = np.concatenate([corners[-1:], corners])
    steps = np.zeros(len(ring))
    np.ceil(abs(ring[1:] - ring[:-1]) / pitch).cumsum(out=steps[1:])
    return np.asarray(np.interp(np.arange(max(steps[-1], 1)), steps, ring))
