"""The moves of a pick, planned and checked before the arm leaves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import PlanningError, UnreachableError
from graspnet_ros.geometry import apply, corners, transform
from graspnet_ros.grasping.grasp_types import Grip
from graspnet_ros.grasping.jaw import Grasp
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Move, Mover, downward
from graspnet_ros.motion.planner import Planner
from graspnet_ros.motion.surroundings import Box, Surroundings, fixtures
from graspnet_ros.task.bodies import Body

TIP_CLEARANCE = 0.0025
"""Between the fingertips and the table."""
PALM_CLEARANCE = 0.003
"""Between the palm and the top of what it passes over."""
OVERHEAD = 0.025
"""Between the fingertips, or what they hold, and the top of anything that they cross."""
OVER_RIM = 0.012
"""Between a held object and the bin's rim, as it is let go."""
RELEASE = 0.012
"""How much wider than the object the fingers open."""
FEELING_SPEED = 0.025
"""Of a descent that may meet something, in m/s."""
_WALL_CLEARANCE = 0.015
_UNSEEN = 0.06  # of a steel shaft on a grey table
_UNWIND = 0.8  # rad that the last joint may turn back on the way to the bin, at no cost in time
# Successive drops go to different parts of the bin, as shares of the room that the object has.
_SPOTS = ((0, 0.8), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8), (0, -0.8), (0, 0))


@dataclass(frozen=True)
class Load:
    """What the fingers hold, and where it is bound."""

    box: Box
    """In the tool frame."""
    width: float
    place: str

    @property
    def corners(self) -> Floats:
        return apply(self.box.pose, corners(self.box.size))

    @property
    def unseen(self) -> Floats:
        """How far, and which way, a long object may go on beyond its outline at either end."""
        sides = self.box.size[:2]
        return self.box.pose[:3, sides.argmax()] * _UNSEEN * (sides.max() > 1.5 * sides.min())

    @property
    def hang(self) -> float:
        """How far it reaches below the fingertips."""
        return max(0.0, float(self.corners[:, 2].max()))


@dataclass(frozen=True)
class Route:
    grasp: Grasp
    among: float
    """The height, in the base frame, below which the fingers are among the objects."""
    approach: Move
    feel: Move | None
    """The rest of the way down, slowly, if something of unknown height may be in the way."""
    carry: Move
    load: Load
    force: float
    """With which the fingers close, in newtons."""


class Router:
    def __init__(self, cell: Cell, arm: ArmModel, planner: Planner) -> None:
        self._cell, self._arm, self._planner, self._mover = cell, arm, planner, Mover(arm)
        self._fixtures, self._table = fixtures(cell), cell.table.height
        self._rim = max(place.rim for place in cell.places.values())
        self.drops = 0
        """How many objects have been let go so far."""
        # While the table is unseen, all of the work area counts as full to the tallest height.
        area = cell.work_area
        full = Body("the work area", np.array(area.corners), area.tallest, area.tallest)
        self._unseen = [full.box(self._table, self._table + area.tallest)]
        self._over_unseen = max(area.tallest, self._rim) + OVERHEAD

    def tip_height(self, height: float) -> float:
        """How low the fingertips go, above the table, beside something this tall."""
        return max(TIP_CLEARANCE, height + PALM_CLEARANCE - self._cell.gripper.finger_depth)

    def pick(
        self,
        start: Floats,
        target: Body,
        grasp: Grasp,
        others: Sequence[Body],
        place: str,
        grip: Grip,
    ) -> Route:
        """Over the object, straight down, straight up, and over the bin."""
        gripper, table, bodies = self._cell.gripper, self._table, [target, *others]
        tips = self.tip_height(target.likely_height)
        if target.height_known:  # what is only guessed may be flat, and needs the deepest reach
            tips = max(tips, (1 - grip.depth) * target.height)
        over = max(self._rim, *(body.height for body in bodies)) + OVERHEAD
        hover = self._mover.goal(downward(*grasp.center, table + over, grasp.angle), start)
        bottom = _at_height(self._arm.base_T_tool(hover), table + tips)
        cuts = np.array([gripper.finger_width, gripper.palm[1]]) / 2 + 0.002
        cuts = np.sort([*cuts, *-cuts])

        def around(heights: Sequence[float]) -> Surroundings:
            solids = zip(bodies, heights, strict=True)
            boxes = [b for body, h in solids for b in body.slices(bottom, cuts, table, table + h)]
            return Surroundings((*self._fixtures, *boxes), grasp.opening)

        cautious = around([body.height for body in bodies])
        above = self._planner.free(start, hover, cautious)
        feel, beside = None, cautious
        try:
            down = self._planner.straight(hover, bottom, cautious)
        except PlanningError:
            beside = around([body.likely_height for body in bodies])
            safe = self.tip_height(max(body.height for body in bodies))
            down = self._planner.straight(hover, _at_height(bottom, table + safe), cautious)
            rest = self._planner.straight(down[-1], bottom, beside)
            seconds = (np.abs(rest[-1] - rest[0]) / self._arm.velocity).max()
            pace = min(1, seconds * FEELING_SPEED / max(safe - tips, 1e-6))
            feel = self._mover.certify(rest, beside, pace=pace)
        approach = self._mover.certify(np.vstack([above, down]), cautious)

        held = target.box(table, table + target.likely_height)
        load = Load(replace(held, pose=np.linalg.inv(bottom) @ held.pose), grasp.width, place)
        passed = [body.box(table, table + body.height) for body in others]
        carry = self._carry((feel or approach).end, load, passed, over + load.hang)
        among = table + max(body.height for body in bodies) + OVERHEAD / 4
        force = grip.newtons(gripper.force, target.outline, target.height)
        return Route(grasp, among, approach, feel, carry, load, force)

    def deliver(self, start: Floats, load: Load) -> Move:
        """Take a held object to its place from wherever the arm was left."""
        return self._carry(start, load, self._unseen, self._over_unseen + load.hang)

    def go_home(self, start: Floats, opening: float) -> Move:
        around = Surroundings((*self._fixtures, *self._unseen), opening)
        return self._leave(start, self._over_unseen, lambda _: self._arm.home, around)

    def _carry(self, start: Floats, load: Load, passed: Sequence[Box], height: float) -> Move:
        opening = min(load.width + RELEASE, self._cell.gripper.opening)
        around = Surroundings((*self._fixtures, *passed), opening, load.box)
        return self._leave(start, height, lambda top: self._drop(top, load), around)

    def _leave(
        self, start: Floats, height: float, goal: Callable[[Floats], Floats], around: Surroundings
    ) -> Move:
        """Straight up if the tool is low over the table's objects, then to `goal` from there."""
        # A straight lift retraces the way down, so what lies on the table cannot be in its way.
        lifting, pose = Surroundings(self._fixtures, around.opening), self._arm.base_T_tool(start)
        up = start[None]
        if pose[2, 3] < self._table + height:
            up = self._planner.straight(start, _at_height(pose, self._table + height), lifting)
        across = self._planner.free(up[-1], goal(up[-1]), around)
        return self._mover.certify(np.vstack([up, across]), around, lifting)

    def _drop(self, start: Floats, load: Load) -> Floats:
        """Where to let go: the object over the inside of the bin, with little turn of the wrist."""
        place = self._cell.places[load.place]
        z = self._table + place.rim + OVER_RIM + load.hang
        q = self._mover.goal(downward(*place.center, z, 0), start)
        q[5] = np.clip(self._arm.home[5], start[5] - _UNWIND, start[5] + _UNWIND)
        easiest = self._arm.base_T_tool(q)
        for angle in sorted(np.radians(np.arange(-90, 90, 5)), key=abs):
            pose = easiest @ transform(rpy=(0, 0, angle))
            footprint = apply(pose, load.corners)[:, :2]
            low, high = footprint.min(axis=0), footprint.max(axis=0)
            room = (place.size - (high - low)) / 2 - _WALL_CLEARANCE
            if (room >= 0).all():
                room = (room - np.abs(pose[:2, :3] @ load.unseen)).clip(0)
                spot = place.center + room * _SPOTS[self.drops % len(_SPOTS)]
                pose[:2, 3] += spot - (low + high) / 2
                answers = self._arm.solve(pose, q)
                if len(answers):
                    return np.asarray(answers[0])
        raise UnreachableError(
            f"{load.box.name} does not fit in the reachable part of {load.place}"
        )


def _at_height(pose: Floats, z: float) -> Floats:
    moved = pose.copy()
    moved[2, 3] = z
    return moved
