"""Grasp choice: which pinches hold, which have room, and which of those is best."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.grasping.contacts import Pinches, find_pinches
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.room import distances, distances_to_outlines, prolongations
from graspnet_ros.grasping.settling import Swing
from graspnet_ros.grasping.shape import Shape, signed_area

FRICTION_ANGLE = math.atan(0.4)
"""Half the friction cone, in radians, for a slippery object."""
THINNEST = 0.7
"""Share of the object's girth under which a part is a shaft or a cord, and is left alone."""
HANDLE = 0.72
"""A part that is this share of a finger's width is thick enough in any case."""
LEVER = 3.0
"""How much further from the centre of mass than the nearest a grasp may be, in finger widths."""
ROOM = 1.8
"""Room beside a finger that is enough, in finger thicknesses."""
UNSEEN = 4.0
"""How far, in finger widths, a long neighbour may go on unseen: bare steel on a grey table."""
UNSEEN_COST = 1.5
OPENINGS = 6
"""Openings tried, from the tightest to one with enough room."""
MOST_GRASPS = 32


def rank_grasps(
    outline: Floats, neighbours: Sequence[Floats], jaw: Jaw, tall: Sequence[Floats] = ()
) -> list[Grasp]:
    """Varied grasps of a polygon, best first; none if it cannot be held or is hemmed in.

    The fingers keep `jaw.clearance` from `neighbours` over their whole stroke, and from the object
    itself while they descend. The palm keeps it from `tall`, and the object from `neighbours` as
    the pads turn it square. All lengths are in one unit.
    """
    if len(outline) < 3 or signed_area(outline) == 0:
        return []
    pitch = max(jaw.finger_thickness / 6, np.ptp(outline, axis=0).max() / 500)
    shape = Shape.from_outline(outline, pitch)
    pinches = _holding(find_pinches(shape, jaw), shape, jaw)
    if not len(pinches):
        return []
    swing = Swing(outline, neighbours, jaw, pitch)
    neighbours, tall = ([o - shape.center_of_mass for o in group] for group in (neighbours, tall))
    opening, crowding = _choose_openings(pinches, shape, neighbours, tall, jaw, pitch)
    cost = _unsteadiness(pinches, shape, jaw) + crowding
    grasps = (
        Grasp(
            center=tuple((pinches.center[row] + shape.center_of_mass).tolist()),
            angle=math.remainder(pinches.angle[row], math.pi),
            width=float(pinches.width[row]),
            opening=float(opening[row]),
            score=1 / (1 + float(cost[row])),
        )
        for row in np.argsort(cost, kind="stable")
        if np.isfinite(cost[row])
    )
    return list(islice(filter(swing.is_clear, grasps), MOST_GRASPS))


def _holding(pinches: Pinches, shape: Shape, jaw: Jaw) -> Pinches:
    """Those within the friction cone, on the body of the object and near its centre of mass."""
    pinches = pinches[(pinches.slant < FRICTION_ANGLE) & (pinches.hollow < 1 / 6)]
    thickness = pinches.width - pinches.hollow * jaw.finger_width  # a slanted shaft is no handle
    on_body = thickness > min(THINNEST * shape.girth, HANDLE * jaw.finger_width)
    if on_body.any():  # otherwise the body is too wide, and a handle is all there is
        pinches = pinches[on_body]
    lever = np.linalg.norm(pinches.center, axis=1)
    return pinches[lever < lever.min(initial=np.inf) + LEVER * jaw.finger_width]


def _unsteadiness(pinches: Pinches, shape: Shape, jaw: Jaw) -> Floats:
    """Least for flat, parallel faces, close by the centre of mass and across the long axis."""
    lever = np.linalg.norm(pinches.center, axis=1) / jaw.finger_width
    slant = pinches.slant / FRICTION_ANGLE
    askew, width = np.sin(pinches.angle - shape.axis), pinches.width / jaw.opening
    return 0.3 * lever + 0.7 * slant**2 + 0.5 * askew**2 + 6 * pinches.hollow + 3 * width


def _choose_openings(
    pinches: Pinches,
    shape: Shape,
    neighbours: Sequence[Floats],
    tall: Sequence[Floats],
    jaw: Jaw,
    pitch: float,
) -> tuple[Floats, Floats]:
    """Each pinch's best opening, and a cost for its lack of room: infinite if it has too little."""
    least = math.hypot(jaw.clearance, pitch / 2)  # an edge may pass closer than its samples
    enough = max(ROOM * jaw.finger_thickness, 2 * least)
    margins = np.geomspace(1.02 * least, enough, OPENINGS)
    inner = np.minimum(pinches.width[:, None] / 2 + margins, jaw.opening / 2)
    outer = inner + jaw.finger_thickness
    palm = np.full((len(pinches), 1), jaw.palm_length / 2)
    rooms = np.broadcast_arrays(
        distances(pinches, shape.points, inner, outer, jaw.finger_width, enough),
        distances_to_outlines(pinches, neighbours, outer, jaw.finger_width, enough, pitch),
        distances_to_outlines(pinches, tall, palm, jaw.palm_width, enough, pitch),
    )
    cost = sum(4 * ((enough - room) / (enough - least)) ** 3 for room in rooms)
    unseen = prolongations(neighbours, UNSEEN * jaw.finger_width, pitch)
    aside = distances(pinches, unseen, np.zeros_like(outer), outer, jaw.finger_width, enough)
    cost += UNSEEN_COST * (1 - aside / enough)
    cost = np.where(np.min(rooms, axis=0) >= least, cost, np.inf)
    best = np.arange(len(pinches)), cost.argmin(axis=1)
    return 2 * inner[best], cost[best]
