"""How much room the fingers and the palm have, and so how wide the jaw should open."""

import math
from collections.abc import Sequence

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import Pinches
from graspnet_ros.grasping.jaw import Jaw
from graspnet_ros.grasping.shape import Points, Shape

ROOM = 1.8
"""Room beside a finger that is enough, in finger thicknesses."""
UNSEEN_COST = 1.5
"""Of a finger on the line along which a long neighbour may go on unseen."""
OPENINGS = 6
"""Openings tried, from the tightest to one with enough room."""
_KINDS = 5
_ITSELF, _OWN_UNSEEN, _NEIGHBOURS, _UNSEEN, _TALL = range(_KINDS)
"""Of points. To its owner, an edge or an unseen line is of the kind two places earlier."""


def reach(jaw: Jaw) -> float:
    """No point further than this from a grasp's centre bears on its room."""
    half = max(jaw.opening / 2 + jaw.finger_thickness, jaw.palm_length / 2)
    sides = half, max(jaw.finger_width, jaw.palm_width) / 2
    return math.hypot(*sides) + max(ROOM * jaw.finger_thickness, 3 * jaw.clearance)


class Room:
    """Around each of some shapes, among the others. The palm must keep clear of what is `tall`."""

    def __init__(self, shapes: Sequence[Shape], tall: Sequence[Shape], jaw: Jaw) -> None:
        self._jaw, pitch = jaw, shapes[0].pitch
        self._least = math.hypot(jaw.clearance, pitch / 2)  # edges pass between samples
        self._enough = max(ROOM * jaw.finger_thickness, 2 * self._least)
        ratio = self._enough / (1.02 * self._least)
        self._margins = self._enough * ratio ** (np.arange(1 - OPENINGS, 1) / (OPENINGS - 1))
        steps = np.arange(0, jaw.unseen, 2 * pitch)
        parts: list[tuple[int, int, Points]] = [
            *((_NEIGHBOURS, owner, shape.edge) for owner, shape in enumerate(shapes)),
            *(
                (_UNSEEN, owner, tip + ahead * steps)
                for owner, shape in enumerate(shapes)
                for tip, ahead in shape.ends
            ),
            *((_TALL, -1, other.edge) for other in tall),
        ]
        self._points = np.concatenate([points for *_, points in parts])
        labels = np.array([part[:2] for part in parts]).T
        self._kinds, self._owners = labels.repeat([len(points) for *_, points in parts], axis=1)
        self._half_widths = np.array([jaw.finger_width] * _TALL + [jaw.palm_width]) / 2
        self._bands = (self._half_widths + self._enough)[self._kinds]

    def openings(self, pinches: Pinches) -> tuple[Floats, Floats]:
        """Each pinch's best opening, and a cost for its lack of room: infinite if too little."""
        inner = np.minimum(pinches.width[:, None] / 2 + self._margins, self._jaw.opening / 2)
        lack = self._enough - self._distances(pinches, inner)
        solid = lack[[_ITSELF, _NEIGHBOURS, _TALL]] / (self._enough - self._least)
        solid[solid > 1] = np.inf
        cost = 4 * (solid**3).sum(axis=0) + lack[_UNSEEN] * (UNSEEN_COST / self._enough)
        best = np.arange(len(inner)), cost.argmin(axis=1)
        return 2 * inner[best], cost[best]

    def _distances(self, pinches: Pinches, inner: Floats) -> Floats:
        """Kinds x K x S: from each kind of point to the gripper, at K x S half-openings.

        The object itself must clear the open fingers; what is tall, the palm; and the rest, the
        fingers' whole stroke.
        """
        seen = (self._points - pinches.center[:, None]) * pinches.closing.conj()[:, None]
        furthest = inner[:, -1:] + (self._jaw.finger_thickness + self._enough)
        within = (abs(seen.real) < furthest) | (self._kinds == _TALL)
        (flat,) = (within & (abs(seen.imag) < self._bands)).ravel().nonzero()
        rows, near = np.divmod(flat, len(self._points))
        own = self._owners[near] == pinches.owner[rows]
        kinds = self._kinds[near] - own * (_NEIGHBOURS - _ITSELF)
        seen, start = seen.take(flat), inner.T.take(rows, axis=1)
        u, v = abs(seen.real), np.maximum(abs(seen.imag) - self._half_widths[kinds], 0)
        end = np.where(
            kinds == _TALL, self._jaw.palm_length / 2, start + self._jaw.finger_thickness
        )
        beyond = np.maximum(np.maximum(start * (kinds == _ITSELF) - u, u - end), 0)
        keys = np.concatenate([[-1], kinds * len(inner) + rows])
        (starts,) = (keys[1:] != keys[:-1]).nonzero()
        squares = np.full((_KINDS * len(inner), OPENINGS), self._enough**2)
        runs = np.minimum.reduceat(beyond**2 + v**2, starts, axis=1)
        np.minimum.at(squares, keys[starts + 1], runs.T)
        return np.minimum(np.sqrt(squares), self._enough).reshape(_KINDS, -1, OPENINGS)
