"""Grasp choice: the safe grasps of an outline among its neighbours, best first."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import find_pinches
from graspnet_ros.grasping.costs import WIDTH_COST, by_cost, cheapest, holding
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.room import Room, reach
from graspnet_ros.grasping.settling import Swing
from graspnet_ros.grasping.shape import Shape

DIRECTIONS = 18
"""Closing directions tried in half a turn."""
FLAWLESS = 0.5
"""A grasp straight across the object that costs less than this, but for its width, comes first."""
MOST_GRASPS = 32
TOGETHER = 8
"""Objects whose grasps are sought in one pass. The work grows with its square."""


def rank_grasps(
    outline: Floats, neighbours: Sequence[Floats], jaw: Jaw, tall: Sequence[Floats] = ()
) -> list[Grasp]:
    """Varied grasps of a polygon, best first; none if it cannot be held or is hemmed in.

    The fingers keep `jaw.clearance` from `neighbours` over their whole stroke, and from the object
    itself while they descend. The palm keeps it from `tall`, and the object from `neighbours` as
    the pads settle it. All lengths are in one unit.
    """
    return list(islice(find_grasps(outline, neighbours, jaw, tall), MOST_GRASPS))


def find_grasps(
    outline: Floats, neighbours: Sequence[Floats], jaw: Jaw, tall: Sequence[Floats] = ()
) -> Iterator[Grasp]:
    """As `rank_grasps`, but each is worked out only when it is asked for."""
    if len(outline) >= 3:
        pitch = _pitch(np.ptp(outline, axis=0).max(), jaw)
        shape = Shape(outline, pitch)
        others, high = ([Shape(other, pitch) for other in group] for group in (neighbours, tall))
        if not shape.is_empty:
            (first,) = _flawless([shape], jaw, Room([shape, *others], high, jaw))
            yield from _search(shape, first, jaw, others, high)


def best_grasps(outlines: Sequence[Floats], jaw: Jaw) -> list[Grasp | None]:
    """The best grasp of each polygon among the others."""
    if not outlines:
        return []
    corners, starts = np.concatenate(outlines), np.cumsum([0, *map(len, outlines[:-1])])
    low, high = np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
    pitch = _pitch((high - low).max(), jaw)
    shapes = [Shape(outline, pitch) for outline in outlines]
    apart = np.linalg.norm(np.maximum(low - high[:, None], low[:, None] - high).clip(0), axis=2)
    near = apart < np.maximum(reach(jaw) + jaw.unseen, (high - low).max(axis=1, keepdims=True))
    np.fill_diagonal(near, False)
    solid = [index for index in low[:, 0].argsort().tolist() if not shapes[index].is_empty]
    best: list[Grasp | None] = [None] * len(shapes)
    for start in range(0, len(solid), TOGETHER):
        some = solid[start : start + TOGETHER]
        around = dict.fromkeys(some + near[some].any(axis=0).nonzero()[0].tolist())
        room = Room([shapes[index] for index in around], (), jaw)
        for index, first in zip(some, _flawless([shapes[i] for i in some], jaw, room), strict=True):
            neighbours = [shapes[other] for other in near[index].nonzero()[0]]
            best[index] = next(_search(shapes[index], first, jaw, neighbours), None)
    return best


def _pitch(extent: float, jaw: Jaw) -> float:
    return max(jaw.finger_thickness / 6, float(extent) / 500)


def _search(
    shape: Shape,
    first: Grasp | None,
    jaw: Jaw,
    neighbours: Sequence[Shape],
    tall: Sequence[Shape] = (),
) -> Iterator[Grasp]:
    """The safe grasps: `first`, and then those of all directions."""
    swing = Swing(shape, neighbours, jaw)

    def is_safe(grasp: Grasp) -> bool:
        center = complex(*grasp.center)  # distances to edges do not show that it is covered
        covered = any(other.contains(center) for other in (*neighbours, *tall))
        return not covered and swing.is_clear(grasp)

    if first and is_safe(first):
        yield first
    pinches, costs = holding(find_pinches([shape], jaw, DIRECTIONS), [shape], jaw)
    for grasp in by_cost(pinches, costs, Room([shape, *neighbours], tall, jaw)):
        if grasp != first and is_safe(grasp):
            yield grasp


def _flawless(shapes: Sequence[Shape], jaw: Jaw, room: Room) -> list[Grasp | None]:
    """Each shape's best grasp straight across it, if nothing is wrong with that."""
    pinches, costs = holding(find_pinches(shapes, jaw, 1), shapes, jaw, or_thin=False)
    best: list[Grasp | None] = [None] * len(shapes)
    for owner, grasp in cheapest(pinches, costs, room).items():
        if 1 / grasp.score - 1 - WIDTH_COST * grasp.width / jaw.opening < FLAWLESS:
            best[owner] = grasp
    return best
