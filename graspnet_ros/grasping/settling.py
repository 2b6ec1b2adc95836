"""How an object turns and slides as flat pads close on it, and whether it then hits a neighbour."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.shape import Points, Shape, to_rows

TURNS = np.radians([*range(12), *range(12, 76, 2)]) * [[1], [-1]]
"""Those that are tried, each way."""
BUMP = 0.06
"""A bulge of this share of the pad's width may be an error of the outline, and stops no turn."""
SNUG = 0.01
"""An object stops turning this near to its narrowest, as a share of the pad's width."""
SLIDES = np.array([0, 1, -1, 2, -2]) / 3
"""How far the pads may slide along a taper, in their widths."""
TAPER = 2 * math.tan(math.radians(10))
"""They may slide if the object narrows by this share of the way."""
_TURNED = np.exp(1j * TURNS)[..., None]


def _widths(points: Points, jaw: Jaw) -> np.ndarray:
    """Of each row of points, between pads that close along x."""
    between = points.real * (abs(points.imag) <= jaw.finger_width / 2)
    return between.max(axis=-1, initial=0) - between.min(axis=-1, initial=0)


def settling_turn(points: Points, opening: float, jaw: Jaw) -> float:
    """The turn, in radians, that lets the pads close the furthest. `points` are in their frame."""
    points = points[abs(points) < math.hypot(opening, jaw.finger_width) / 2]
    for count in (8, TURNS.shape[1]):  # flat faces stop it within the first few
        widths = _widths(_TURNED[:, :count] * points, jaw)
        # Either way round, it goes on until the pads would have to open again.
        rise = widths - np.minimum.accumulate(widths, axis=1)
        stopped = np.logical_or.accumulate(rise > BUMP * jaw.finger_width, axis=1)
        if stopped[0, -1] and stopped[1, -1]:
            break
    widths[stopped] = np.inf
    return min(TURNS[:, :count][widths <= widths.min() + SNUG * jaw.finger_width].tolist(), key=abs)


class Swing:
    """An object among its neighbours."""

    def __init__(self, shape: Shape, neighbours: Sequence[Shape], jaw: Jaw) -> None:
        self._shape, self._neighbours, self._jaw = shape, neighbours, jaw

    def is_clear(self, grasp: Grasp) -> bool:
        """Whether it keeps the jaw's clearance as it settles, or at least comes no nearer."""
        if not self._neighbours:
            return True
        jaw, center, closing = self._jaw, complex(*grasp.center), cmath.rect(1, grasp.angle)
        points, slides = (self._shape.edge - center) / closing, SLIDES * jaw.finger_width
        slid = points[abs(points.real) < grasp.opening / 2] - 1j * slides[:, None]
        widths = _widths(slid, jaw)
        for slide in slides[widths <= widths[0] - TAPER * abs(slides)].tolist():
            turn = settling_turn(points - 1j * slide, grasp.opening, jaw)
            if (turn or slide) and self._hits(center, turn, -1j * slide * closing):
                return False
        return True

    @cached_property
    def _others(self) -> Points:
        return np.concatenate([other.edge for other in self._neighbours])

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(to_rows(self._others), balanced_tree=False)

    @cached_property
    def _gaps(self) -> np.ndarray:
        return self._tree.query(to_rows(self._shape.edge))[0]

    def _hits(self, center: complex, turn: float, shift: complex) -> bool:
        """As it is shifted, and turned about `center`."""
        arms, pitch = self._shape.edge - center, self._shape.pitch
        travel = abs((arms + shift) * turn) + abs(shift)
        # Every eighth point bounds the gap well enough to pass most objects.
        rough = abs(self._others[::8, None] - self._shape.edge[::8]).min() - 14 * pitch
        if rough - travel.max() > self._jaw.clearance:
            return False
        keep = min(self._jaw.clearance, self._gaps.min() - pitch)
        near = self._gaps - travel < keep
        if not near.any():
            return False
        shares = np.linspace(0, 1, int(travel[near].max() / pitch) + 2)[:, None]
        swept = (arms[near] + shares * shift) * np.exp(1j * turn * shares) + center
        return bool(self._tree.query(to_rows(swept), distance_upper_bound=keep)[0].min() < keep)
