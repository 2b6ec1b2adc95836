"""How an object turns as flat pads square it up, and whether it then hits a neighbour."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.shape import sample_edge

TURNS = np.radians(np.arange(0, 76))
"""Those that are tried, each way."""
BUMP = 0.06
"""A bulge of this share of the pad's width may be an error of the outline, and stops no turn."""
SNUG = 0.01
"""An object stops turning this near to its narrowest, as a share of the pad's width."""


def _complex(points: Floats) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]


def settling_turn(edge: Floats, grasp: Grasp, jaw: Jaw) -> float:
    """The turn, in radians about the grasp's centre, that lets the pads close the furthest."""
    points = _complex(edge - grasp.center) * np.exp(-1j * grasp.angle)
    points = points[abs(points) < np.hypot(grasp.opening, jaw.finger_width) / 2]
    turns = np.array([TURNS, -TURNS])
    turned = np.exp(1j * turns)[..., None] * points
    between = abs(turned.imag) <= jaw.finger_width / 2
    widths = turned.real.max(-1, where=between, initial=0)
    widths -= turned.real.min(-1, where=between, initial=0)
    # Either way round, it goes on until the pads would have to open again.
    rise = widths - np.minimum.accumulate(widths, axis=1)
    widths[np.logical_or.accumulate(rise > BUMP * jaw.finger_width, axis=1)] = np.inf
    snug = turns[widths <= widths.min() + SNUG * jaw.finger_width]
    return float(snug[np.abs(snug).argmin()])


class Swing:
    """An object among its neighbours."""

    def __init__(
        self, outline: Floats, neighbours: Sequence[Floats], jaw: Jaw, pitch: float
    ) -> None:
        self._edge, self._jaw, self._pitch = sample_edge(outline, pitch), jaw, pitch
        others = [sample_edge(neighbour, pitch) for neighbour in neighbours]
        self._others = KDTree(np.vstack([np.empty((0, 2)), *others]))
        self._gaps = self._others.query(self._edge)[0]

    def is_clear(self, grasp: Grasp) -> bool:
        """Whether it keeps the jaw's clearance as it settles, or at least comes no nearer."""
        arms = _complex(self._edge - grasp.center)
        turn = settling_turn(self._edge, grasp, self._jaw)
        keep = min(self._jaw.clearance, self._gaps.min() - self._pitch)
        arms = arms[self._gaps - abs(arms * turn) < keep]
        if not len(arms):
            return True
        steps = int(abs(arms * turn).max() / self._pitch) + 2
        swept = np.outer(np.exp(1j * np.linspace(0, turn, steps)), arms)
        points = np.stack([swept.real, swept.imag], axis=-1) + grasp.center
        return bool(self._others.query(points, distance_upper_bound=keep)[0].min() >= keep)
