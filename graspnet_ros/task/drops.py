"""Where to let go: over the inside of a bin, or on a free part of a spot."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import CollisionError, UnreachableError
from graspnet_ros.geometry import apply, corners, transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Mover, downward
from graspnet_ros.task.bodies import Body
from graspnet_ros.task.heap import Heap
from graspnet_ros.task.load import LONG, WALL_CLEARANCE, Load

OVER_RIM = 0.012
"""Between a held object and the bin's rim, as it is let go."""
APART = 0.01
"""Between what lies on a spot, and the next object with the gripper around it."""
_UNWIND = 0.8  # rad that the last joint may turn back on the way to the bin, at no cost in time
# Successive drops go to different parts of the bin, as shares of the room that the object has.
_PARTS = ((0, 0.8), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8), (0, -0.8), (0, 0))
_TOPPLES = 2.0  # times its height above the rim, by which a tall object keeps from the walls
_Fit = tuple[Floats, Floats, Floats]
_GRID = np.array([(x, y) for y in np.linspace(-1, 1, 15) for x in np.linspace(-1, 1, 15)])


class Drops:
    def __init__(self, cell: Cell, arm: ArmModel, mover: Mover) -> None:
        self._cell, self._arm, self._mover = cell, arm, mover
        self.count = 0
        """How many objects have been let go so far."""
        self.heaps = {name: Heap(at.rim) for name, at in cell.places.items() if not at.spot}

    def emptied(self) -> None:
        """Each bin that was called full has been emptied."""
        for name, heap in self.heaps.items():
            if heap.called_full:
                self.heaps[name] = Heap(self._cell.places[name].rim)

    def note(self, q: Floats, load: Load) -> None:
        """It has been let go, with the arm there."""
        self.count += 1
        if load.place in self.heaps:
            pose = self._arm.base_T_tool(q)
            center, tips = (pose @ load.box.pose)[:2, 3], pose[2, 3] - self._cell.table.height
            self.heaps[load.place].add(load.box.size, center, tips)

    def require_room(self, load: Load) -> None:
        if not self.heaps[load.place].takes(load.box.size):
            problem = f"{load.box.name} could topple out of {load.place}, on what lies there"
            raise CollisionError(f"{problem}: empty it, and reset")

    def over_bin(self, start: Floats, load: Load) -> Floats:
        """The configuration in which the object is over the inside of its bin."""
        place, heap = self._cell.places[load.place], self.heaps[load.place]
        z = heap.height + OVER_RIM + load.hang
        fits: Iterable[_Fit] = self._fits(start, load, z, WALL_CLEARANCE)
        if load.box.size[:2].max() > LONG:  # it may come to lean on a wall, so it keeps from all
            ranked = sorted(fits, key=lambda fit: -fit[2].min())
            fits = [(near, pose, 0 * room) for near, pose, room in ranked]
        for near, pose, room in fits:
            room = (room - np.abs(pose[:2, :3] @ load.unseen)).clip(0)
            room = (room - _TOPPLES * max(0, load.box.size[2] - place.rim)).clip(0)
            shifts = room * np.roll(_PARTS, -self.count, axis=0)
            pose[:2, 3] += shifts[heap.freest(shifts + place.center)]
            for answer in self._arm.solve(pose, near):
                return np.asarray(answer)
        raise self._misfit(load)

    def over_spot(self, start: Floats, load: Load, z: float, others: Sequence[Body]) -> Floats:
        """The configuration in which it is over a free part of its spot, the tool `z` high."""
        palm, taken = corners(self._cell.gripper.palm), False
        lows = np.reshape([body.outline.min(axis=0) for body in others], (-1, 2)) - APART
        highs = np.reshape([body.outline.max(axis=0) for body in others], (-1, 2)) + APART
        for near, pose, room in self._fits(start, load, z, APART / 2):
            footprint = apply(pose, np.vstack([load.corners, palm]))[:, :2]
            shifts = (room * _GRID)[:, None]
            low, high = footprint.min(axis=0) + shifts, footprint.max(axis=0) + shifts
            free = shifts[~((low < highs) & (lows < high)).all(axis=2).any(axis=1), 0]
            taken |= not len(free)
            if len(free):
                pose[:2, 3] += free[0]
                for answer in self._arm.solve(pose, near):
                    return np.asarray(answer)
        if taken:
            raise CollisionError(f"{load.place} has no room for {load.box.name}: clear it")
        raise self._misfit(load)

    def _fits(self, start: Floats, load: Load, z: float, clearance: float) -> Iterator[_Fit]:
        """Each heading at which the object fits its place, by rising turn of the wrist.

        Gives a configuration near by, the tool's pose with the object in the middle of the place,
        and how far it may shift from there along x and y.
        """
        place = self._cell.places[load.place]
        q = self._mover.goal(downward(*place.center, self._cell.table.height + z, 0), start)
        q[5] = np.clip(self._arm.home[5], start[5] - _UNWIND, start[5] + _UNWIND)
        easiest = self._arm.base_T_tool(q)
        for angle in sorted(np.radians(np.arange(-90, 90, 5)), key=abs):
            pose = easiest @ transform(rpy=(0, 0, angle))
            footprint = apply(pose, load.corners)[:, :2]
            low, high = footprint.min(axis=0), footprint.max(axis=0)
            room = (place.size - (high - low)) / 2 - clearance
            if (room >= 0).all():
                pose[:2, 3] += place.center - (low + high) / 2
                yield q, pose, room

    @staticmethod
    def _misfit(load: Load) -> UnreachableError:
        return UnreachableError(
            f"{load.box.name} does not fit in the reachable part of {load.place}"
        )
