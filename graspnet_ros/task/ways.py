"""The pieces that a route is made of: lifting, crossing and creeping, each timed and checked."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import PlanningError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import ROUNDINGS, Move, Mover
from graspnet_ros.motion.planner import Planner
from graspnet_ros.motion.surroundings import Surroundings, fixtures
from graspnet_ros.motion.swoop import swoop
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.heap import Heap
from graspnet_ros.task.load import Load

TIP_CLEARANCE = 0.0025
"""Between the fingertips and the table."""
OVERHEAD = 0.025
"""Between the fingertips, or what they hold, and the top of anything that they cross. From half
as high, a lift curves into the move across."""
RELEASE = 0.012
"""How much wider than the object the fingers open."""
FEELING_SPEED = 0.025
"""Of a descent that may meet something, in m/s."""
_SWOOPS = (0.5, 0.25)
_BIN_CLEARANCE = 0.005


class Ways:
    """Heights are in the base frame. Call `furnish` first."""

    def __init__(self, cell: Cell, arm: ArmModel, planner: Planner, mover: Mover) -> None:
        self._cell, self._arm, self._planner, self._mover = cell, arm, planner, mover
        self._table = cell.table.height

    def furnish(self, heaps: Mapping[str, Heap]) -> None:
        """Each bin counts as reaching as high as what lies in it may."""
        places = {
            name: self._cell.places[name].model_copy(update={"rim": heap.height})
            for name, heap in heaps.items()
        }
        cell = self._cell.model_copy(update={"places": self._cell.places | places})
        self.fixtures, self.rim = fixtures(cell), max(p.rim for p in cell.places.values())
        self._roomy_bins = [
            replace(box, size=box.size + 2 * _BIN_CLEARANCE)
            for box in self.fixtures
            if box.name in heaps
        ]

    def around(
        self, bodies: Sequence[Body], width: float, load: Load | None
    ) -> tuple[Surroundings, float]:
        """Also the height of the tool at which all that it holds just clears the bodies."""
        boxes = [body.box(self._table, self._table + body.height) for body in bodies]
        top = self._table + max((body.height for body in bodies), default=0)
        if load is None:
            return Surroundings((*self.fixtures, *boxes), width), top
        opening = min(width + RELEASE, self._cell.gripper.opening)
        return Surroundings((*self.fixtures, *boxes), opening, load.box), top + load.hang

    def hover(self, top: float, around: Surroundings) -> float:
        return float(max(top, self._table + self.rim + around.hang) + OVERHEAD)

    def leave(
        self, start: Floats, top: float, goal: Callable[[Floats], Floats], around: Surroundings
    ) -> Move:
        """Straight up if the tool is low over the table's objects, then to `goal` from there."""
        # A straight lift retraces the way down, so what lies on the table cannot be in its way.
        # Nor is the table, though a mishap may have left the fingertips on it.
        table, *others = self.fixtures
        sunk = replace(table, pose=transform((0, 0, -TIP_CLEARANCE)) @ table.pose)
        lifting, pose = Surroundings((sunk, *others), around.opening), self._arm.base_T_tool(start)
        up, hover = start[None], self.hover(top, around)
        if pose[2, 3] < hover:
            up = self._planner.straight(start, at_height(pose, hover), lifting)
        across = self._planner.free(up[-1], goal(up[-1]), around)
        return self.blend(up, across, top, around, lifting)

    def blend(
        self,
        up: Floats,
        across: Floats,
        top: float,
        around: Surroundings,
        lifting: Surroundings | None = None,
        backwards: bool = False,
    ) -> Move:
        """One move of the two, curved as widely as the bins allow."""
        order = -1 if backwards else 1
        roomy = replace(around, obstacles=(*around.obstacles, *self._roomy_bins))
        for share in _SWOOPS if len(up) > 1 else ():
            path = swoop(self._arm, up, across, top + OVERHEAD / 2, share)[::order]
            with suppress(PlanningError):
                return self._mover.certify(path, roomy, lifting, roundings=ROUNDINGS[:1])
        return self._mover.certify(np.vstack([up, across])[::order], around, lifting)

    def creep(self, start: Floats, pose: Floats, around: Surroundings) -> Move:
        """Straight down at `FEELING_SPEED`."""
        path = self._planner.straight(start, pose, around)
        fastest = (np.abs(path[-1] - path[0]) / self._arm.velocity).max()
        drop = self._arm.base_T_tool(start)[2, 3] - pose[2, 3]
        pace = min(1, fastest * FEELING_SPEED / max(drop, 1e-6))
        return self._mover.certify(path, around, pace=pace)


def at_height(pose: Floats, z: float) -> Floats:
    moved = pose.copy()
    moved[2, 3] = z
    return moved
