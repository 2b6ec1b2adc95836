"""An item as seen from straight above: ground truth, for laying out scenes and for scoring."""

from functools import lru_cache

import cv2
import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.geometry import turn
from graspnet_ros.grasping.shape import sample_edge
from graspnet_ros.sim.items import Item

_CELL = 0.0002  # m
_STEP = 0.001  # m between the lines along which widths are measured
_PARALLEL = 0.2  # the most that a width may change, for each metre sideways


def _drawn(item: Item, angle: float) -> tuple[np.ndarray, Floats]:
    """A grid that is set under the item, with columns along `angle`; and its first cell's place."""
    solids = [part.points[:, :2] @ turn(angle) for part in item.parts if part.density]
    low, high = np.vstack(solids).min(axis=0) - 2 * _CELL, np.vstack(solids).max(axis=0)
    grid = np.zeros(((high - low) / _CELL).astype(int)[::-1] + 4, np.uint8)
    for solid in solids:
        cells = np.rint((solid - low) / _CELL).astype(np.int32)
        cv2.fillConvexPoly(grid, cv2.convexHull(cells), (1,))
    return grid, low


@lru_cache(256)
def outer_edge(item: Item) -> Floats:
    """Points at most 1 mm apart, in the item's own frame."""
    grid, low = _drawn(item, 0)
    contours, _ = cv2.findContours(grid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    rings = (cv2.approxPolyDP(contour, 1, True)[:, 0] * _CELL + low for contour in contours)
    return np.vstack([sample_edge(ring, _STEP) for ring in rings])


def least_widths(item: Item, near: float, pad: float, finger: float) -> tuple[float, float]:
    """Its least width within `near` of its origin, and anywhere; infinite if it has none.

    A width is what two pads, each `pad` wide, would span between faces that are about parallel.
    Parts that lie less than `finger` apart count as one.
    """
    found = [(np.inf, 0.0)]
    band = np.ones((round(pad / _CELL), 1), np.uint8)
    gap = np.ones((1, round(finger / _CELL) | 1), np.uint8)
    for angle in np.radians(np.arange(0, 180, 5)):
        grid, low = _drawn(item, angle)
        grid = np.pad(grid, [(0, 0), (gap.size, gap.size)])
        rows = np.arange(0, len(grid), round(_STEP / _CELL))
        lines = cv2.morphologyEx(grid[rows], cv2.MORPH_CLOSE, gap)
        swept = cv2.morphologyEx(cv2.dilate(grid, band)[rows], cv2.MORPH_CLOSE, gap)
        for row in range(3, len(rows) - 3):
            for start, end in _runs(lines[row]):
                middle = (start + end) // 2
                before, after = _run_at(lines[row - 3], middle), _run_at(lines[row + 3], middle)
                if np.abs(after - before).max() * _CELL <= _PARALLEL * 6 * _STEP:
                    place = low + _CELL * np.array([middle - gap.size, rows[row]])
                    span = np.ptp(_run_at(swept[row], middle)) - 1
                    found.append((span * _CELL, float(np.linalg.norm(place))))
    return min(width for width, lever in found if lever <= near), min(found)[0]


def _runs(line: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(line)).reshape(-1, 2)


def _run_at(line: np.ndarray, at: int) -> Floats:
    """The ends of the stretch of set cells that holds this one; NaN if it is not set."""
    runs = _runs(line)
    return runs[runs[:, 1] >= at][0] if line[at] else np.full(2, np.nan)
