"""Grasp choice: which pinches hold, which have room, and which of those is best."""

import cmath
import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import Pinches, find_pinches
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.room import Room, reach
from graspnet_ros.grasping.settling import Swing
from graspnet_ros.grasping.shape import Shape

FRICTION_ANGLE = math.atan(0.4)
"""Half the friction cone, in radians, for a slippery object."""
THINNEST = 0.7
"""Share of the object's girth under which a part is a shaft or a cord, and is left alone."""
HANDLE = 0.72
"""A part that is this share of a finger's width is thick enough in any case."""
LEVER = 3.0
"""How much further from the centre of mass than the nearest a grasp may be, in finger widths."""
DIRECTIONS = 18
"""Closing directions tried in half a turn."""
WIDTH_COST = 3.0
"""Of an object that fills the jaw."""
FLAWLESS = 0.5
"""A grasp straight across the object that costs less than this, but for its width, comes first."""
MOST_GRASPS = 32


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
        others = ([Shape(other, pitch) for other in group] for group in (neighbours, tall))
        yield from _search(Shape(outline, pitch), jaw, *others)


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
    return [
        next(_search(shape, jaw, [shapes[other] for other in row.nonzero()[0]]), None)
        for shape, row in zip(shapes, near, strict=True)
    ]


def _pitch(extent: float, jaw: Jaw) -> float:
    return max(jaw.finger_thickness / 6, float(extent) / 500)


def _search(
    shape: Shape, jaw: Jaw, neighbours: Sequence[Shape], tall: Sequence[Shape] = ()
) -> Iterator[Grasp]:
    if shape.is_empty:
        return
    room, swing = Room(shape, neighbours, tall, jaw), Swing(shape, neighbours, jaw)

    def is_safe(grasp: Grasp) -> bool:
        return not room.is_covered(complex(*grasp.center)) and swing.is_clear(grasp)

    across = find_pinches(shape, jaw, 1)
    first = next(_by_cost(*_holding(across, shape, jaw, or_thin=False), room), None)
    if first and 1 / first.score - 1 - WIDTH_COST * first.width / jaw.opening >= FLAWLESS:
        first = None
    if first and is_safe(first):
        yield first
    for grasp in _by_cost(*_holding(find_pinches(shape, jaw, DIRECTIONS), shape, jaw), room):
        if grasp != first and is_safe(grasp):
            yield grasp


def _holding(
    pinches: Pinches, shape: Shape, jaw: Jaw, or_thin: bool = True
) -> tuple[Pinches, Floats]:
    """Those within the friction cone, on the body of the object and near its centre of mass.

    They come with their cost, in its order. It is least for flat, parallel faces, close by the
    centre of mass and across the long axis.
    """
    (center, girth), (_, closing, width, slant, hollow) = shape.bulk, pinches
    holds = (slant < FRICTION_ANGLE) & (hollow < 1 / 6)
    thickness = width - hollow * jaw.finger_width  # a slanted shaft is no handle
    on_body = holds & (thickness > min(THINNEST * girth, HANDLE * jaw.finger_width))
    if not or_thin or on_body.any():  # otherwise the body is too wide, and a handle is all there is
        holds = on_body
    lever = abs(pinches.center - center) / jaw.finger_width
    (rows,) = (holds & (lever < lever[holds].min(initial=np.inf) + LEVER)).nonzero()
    askew = (closing / shape.across).imag
    cost = 0.3 * lever + 0.7 * (slant / FRICTION_ANGLE) ** 2 + 0.5 * askew**2 + 6 * hollow
    cost += width * (WIDTH_COST / jaw.opening)
    rows = rows[cost[rows].argsort(kind="stable")]
    return pinches.only(rows), cost[rows]


def _by_cost(pinches: Pinches, costs: Floats, room: Room) -> Iterator[Grasp]:
    """Lack of room only adds to a cost, so it is measured for no more pinches than need be."""
    ready: list[tuple[float, int, float]] = []
    done = 0
    while done < len(costs) or ready:
        if done < len(costs) and (not ready or ready[0][0] > costs[done]):
            rows = np.arange(done, min(4 * done + 2, done + 64, len(costs)))
            openings, crowding = room.openings(pinches.only(rows))
            totals = (costs[rows] + crowding).tolist()
            for entry in zip(totals, rows.tolist(), openings.tolist(), strict=True):
                if entry[0] < math.inf:
                    heapq.heappush(ready, entry)
            done += len(rows)
        else:
            cost, row, opening = heapq.heappop(ready)
            at, width = complex(pinches.center[row]), float(pinches.width[row])
            angle = math.remainder(cmath.phase(pinches.closing[row]), math.pi)
            yield Grasp((at.real, at.imag), angle, width, opening, 1 / (1 + cost))
