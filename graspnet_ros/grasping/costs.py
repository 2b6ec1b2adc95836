"""Which pinches hold, and what each costs: for how it holds, and for its lack of room."""

import cmath
import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import Indices, Pinches
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.room import Room
from graspnet_ros.grasping.shape import Shape

FRICTION_ANGLE = math.atan(0.4)
"""Half the friction cone, in radians, for a slippery object."""
THINNEST = 0.7
"""Share of the object's girth under which a part is a shaft or a cord, and is left alone."""
HANDLE = 0.72
"""A part that is this share of a finger's width is thick enough in any case."""
LEVER = 3.0
"""How much further from the centre of mass than the nearest a grasp may be, in finger widths."""
WIDTH_COST = 3.0
"""Of an object that fills the jaw."""


def holding(
    pinches: Pinches, shapes: Sequence[Shape], jaw: Jaw, or_thin: bool = True
) -> tuple[Pinches, Floats]:
    """Those within the friction cone, on the body of their object and near its centre of mass.

    They come with their cost, in its order. It is least for flat, parallel faces, close by the
    centre of mass and across the long axis.
    """
    owner, _, closing, width, slant, hollow = pinches
    center, girth, across = np.array([(*shape.bulk, shape.across) for shape in shapes])[owner].T
    holds = (slant < FRICTION_ANGLE) & (hollow < 1 / 6)
    thickness = width - hollow * jaw.finger_width  # a slanted shaft is no handle
    on_body = holds & (thickness > np.minimum(THINNEST * girth.real, HANDLE * jaw.finger_width))
    # If the body is too wide, a handle is all there is.
    holds &= on_body | (or_thin & (np.bincount(owner, on_body)[owner] == 0))
    lever, nearest = abs(pinches.center - center) / jaw.finger_width, np.full(len(shapes), np.inf)
    np.minimum.at(nearest, owner[holds], lever[holds])
    (rows,) = (holds & (lever < nearest[owner] + LEVER)).nonzero()
    askew = (closing / across).imag
    cost = 0.3 * lever + 0.7 * (slant / FRICTION_ANGLE) ** 2 + 0.5 * askew**2 + 6 * hollow
    cost += width * (WIDTH_COST / jaw.opening)
    rows = rows[cost[rows].argsort(kind="stable")]
    return pinches.only(rows), cost[rows]


def by_cost(pinches: Pinches, costs: Floats, room: Room) -> Iterator[Grasp]:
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
            yield _grasp(pinches, row, opening, cost)


def cheapest(pinches: Pinches, costs: Floats, room: Room) -> dict[int, Grasp]:
    """By owner, the grasp that `by_cost` would give first."""
    owner, (openings, totals) = pinches.owner, np.full((2, len(costs)), np.inf)
    owners, firsts = np.unique(owner, return_index=True)

    def measure(rows: Indices) -> None:
        if len(rows):
            openings[rows], crowding = room.openings(pinches.only(rows))
            totals[rows] = costs[rows] + crowding

    measure(firsts)
    rivals = costs < totals[firsts][owners.searchsorted(owner)]
    rivals[firsts] = False
    measure(rivals.nonzero()[0])
    order = np.lexsort((totals, owner))
    return {
        int(owner[row]): _grasp(pinches, row, float(openings[row]), float(totals[row]))
        for row in order[owner[order].searchsorted(owners)].tolist()
        if totals[row] < math.inf
    }


def _grasp(pinches: Pinches, row: int, opening: float, cost: float) -> Grasp:
    at, width = complex(pinches.center[row]), float(pinches.width[row])
    angle = math.remainder(cmath.phase(pinches.closing[row]), math.pi)
    return Grasp((at.real, at.imag), angle, width, opening, 1 / (1 + cost))
