"""The moves of a pick, planned and checked before the arm leaves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import PlanningError
from graspnet_ros.geometry import transform
from graspnet_ros.grasping.grasp_types import Grip
from graspnet_ros.grasping.jaw import Grasp
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Move, Mover, downward
from graspnet_ros.motion.planner import Planner
from graspnet_ros.motion.surroundings import Box, Surroundings
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.drops import Drops
from graspnet_ros.task.load import Load
from graspnet_ros.task.ways import OVERHEAD, TIP_CLEARANCE, Ways, at_height

PALM_CLEARANCE = 0.003
"""Between the palm and the top of what it passes over."""
GENTLY = 0.008
"""The last of the way down to a spot, which is made at `FEELING_SPEED`."""


@dataclass(frozen=True)
class Delivery:
    load: Load
    moves: tuple[Move, ...]
    """They end where the fingers let go."""


@dataclass(frozen=True)
class Route:
    grasp: Grasp
    among: float
    """The height, in the base frame, below which the fingers are among the objects."""
    approach: Move
    feel: Move | None
    """The rest of the way down, slowly, if something of unknown height may be in the way."""
    delivery: Delivery
    force: float
    """With which the fingers close, in newtons."""


class Router:
    def __init__(self, cell: Cell, arm: ArmModel, planner: Planner) -> None:
        self._cell, self._arm, self._planner, self._mover = cell, arm, planner, Mover(arm)
        self._table = cell.table.height
        self._ways = Ways(cell, arm, planner, self._mover)
        self.drops = Drops(cell, arm, self._mover)
        # While the table is unseen, all of the work area counts as full to the tallest height.
        area = cell.work_area
        self._full = Body("the work area", np.array(area.corners), area.tallest, area.tallest)
        self._ways.furnish(self.drops.heaps)

    def let_go(self, delivery: Delivery) -> None:
        self.drops.note(delivery.moves[-1].end, delivery.load)
        self._ways.furnish(self.drops.heaps)

    def reset(self) -> None:
        self.drops.emptied()
        self._ways.furnish(self.drops.heaps)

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
        """Over the object, straight down, straight up, and to its place."""
        gripper, table, bodies = self._cell.gripper, self._table, [target, *others]
        tips, top = self.tip_height(target.likely_height), max(body.height for body in bodies)
        if target.height_known:  # what is only guessed may be flat, and needs the deepest reach
            tips = max(tips, (1 - grip.depth) * target.height)
        over = table + max(self._ways.rim, top) + OVERHEAD
        hover = self._mover.goal(downward(*grasp.center, over, grasp.angle), start)
        bottom = at_height(self._arm.base_T_tool(hover), table + tips)
        cuts = np.array([gripper.finger_width, gripper.palm[1]]) / 2 + 0.002
        cuts = np.sort([*cuts, *-cuts])

        def around(heights: Sequence[float]) -> Surroundings:
            solids = zip(bodies, heights, strict=True)
            boxes = [b for body, h in solids for b in body.slices(bottom, cuts, table, table + h)]
            return Surroundings((*self._ways.fixtures, *boxes), grasp.opening)

        cautious, feel = around([body.height for body in bodies]), None
        above = self._planner.free(start, hover, cautious)
        down, safe = None, self.tip_height(top)
        if target.footprint is None:
            with suppress(PlanningError):
                down = self._planner.straight(hover, bottom, cautious)
        else:  # its width is a guess, so the fingers may meet its top
            safe = max(safe, target.height + PALM_CLEARANCE)
        if down is None:
            down = self._planner.straight(hover, at_height(bottom, table + safe), cautious)
            feel = self._ways.creep(
                down[-1], bottom, around([body.likely_height for body in bodies])
            )
        approach = self._ways.blend(down[::-1], above[::-1], table + top, cautious, backwards=True)

        held = target.box(table, table + target.likely_height)
        load = Load(replace(held, pose=np.linalg.inv(bottom) @ held.pose), grasp.width, place)
        delivery = self.deliver((feel or approach).end, load, others)
        force = grip.newtons(gripper.force, target.outline, target.height)
        return Route(grasp, table + top + OVERHEAD / 4, approach, feel, delivery, force)

    def deliver(self, start: Floats, load: Load, others: Sequence[Body] | None = None) -> Delivery:
        """Take a held object to its place, past `others`; None if the table has not been seen."""
        bodies = [self._full] if others is None else others
        if not self._cell.places[load.place].spot:
            low = load.sagging()  # a long object tips on what it lands on, too
            self.drops.require_room(low)
            around, top = self._ways.around(bodies, load.width, low)
            carry = self._ways.leave(start, top, lambda q: self.drops.over_bin(q, low), around)
            if (sag := low.hang - load.hang) < 0.001:
                return Delivery(load, (carry,))
            # Within the walls it comes down again, so as to fall no further than any other.
            pose = self._arm.base_T_tool(carry.end)
            around = replace(around, payload=load.box)
            down = self._planner.straight(carry.end, at_height(pose, pose[2, 3] - sag), around)
            return Delivery(load, (carry, self._mover.certify(down, around)))
        around, top = self._ways.around(bodies, load.width, load)
        z = self._ways.hover(top, around) - self._table
        carry = self._ways.leave(
            start, top, lambda q: self.drops.over_spot(q, load, z, bodies), around
        )
        # It ends as high as it was gripped. The check lets nothing touch, so its underside goes.
        size, trim = load.box.size, min(TIP_CLEARANCE, load.box.size[2] / 2)
        raised = transform((0, 0, -trim / 2)) @ load.box.pose
        around = replace(around, payload=Box(load.box.name, size - (0, 0, trim), raised))
        pose, rest = self._arm.base_T_tool(carry.end), self._table + load.hang + 0.0003
        down = self._planner.straight(carry.end, at_height(pose, rest + GENTLY), around)
        last = self._ways.creep(down[-1], at_height(pose, rest), around)
        return Delivery(load, (carry, self._mover.certify(down, around), last))

    def go_home(self, start: Floats, opening: float, load: Load | None) -> Move:
        around, top = self._ways.around([self._full], opening, load)
        return self._ways.leave(start, top, lambda _: self._arm.home, around)
