"""Judges a request from the simulator's ground truth."""

import time
from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import apply
from graspnet_ros.motion.surroundings import BIN_WALL
from graspnet_ros.sim.simulator import Simulator
from graspnet_ros.sim.world import Scene
from graspnet_ros.task.outcomes import Outcome, Result
from graspnet_ros.task.pick_place import PickPlace

DISTURBED = 0.005
"""Another object that any part of has moved further than this counts as a collision."""
RESTING = 0.002
"""An object that is this near to a floor stands on it."""
SETTLING = 0.5
"""Seconds for objects to come to rest: after they are laid out, and before each verdict."""


@dataclass(frozen=True)
class Verdict:
    result: Result
    seconds: float
    """Simulated time, plus the computing that the arm waited for."""
    in_bin: bool
    wrong_object: bool
    collisions: tuple[str, ...]
    expected: Outcome | None = Outcome.PLACED
    """None if the object may as well be placed as be refused."""

    @property
    def placed(self) -> bool:
        return self.in_bin and self.result.outcome == Outcome.PLACED

    @property
    def false_success(self) -> bool:
        return not self.in_bin and self.result.outcome == Outcome.PLACED

    @property
    def flaws(self) -> str:
        """What fell short of a clean pick at the first try; empty if nothing did."""
        result = self.result
        right = [self.expected] if self.expected else [Outcome.PLACED, Outcome.UNGRASPABLE]
        found = {
            f"{result.outcome} ({result.reason})": result.outcome not in right,
            f"{result.attempts} attempts": result.attempts > 1,
            "FALSE SUCCESS": self.false_success,
            "WRONG OBJECT": self.wrong_object,
            f"COLLISION with {', '.join(self.collisions)}": self.collisions,
        }
        return "; ".join(text for text, happened in found.items() if happened)


class Referee:
    """Watches one scene."""

    def __init__(self, cell: Cell, sim: Simulator, scene: Scene, task: PickPlace) -> None:
        self._cell, self._sim, self._task = cell, sim, task
        self._items = [placed.item for placed in scene.placements]

    def judge(self, name: str, expected: Outcome | None = Outcome.PLACED) -> Verdict:
        """Ask for an object and see what really happens."""
        sim, before = self._sim, self._points()
        sim.touched()
        began, simulating = time.perf_counter(), sim.busy
        result = self._task.fetch(name)
        computing = time.perf_counter() - began - (sim.busy - simulating)
        sim.sleep(SETTLING)
        after = self._points()
        was_in, is_in = self._in_bin(before), self._in_bin(after)
        on_table = [n for n in before if n != name and n not in was_in]
        moved = {
            n for n in on_table if np.linalg.norm(after[n] - before[n], axis=1).max() > DISTURBED
        }
        return Verdict(
            result,
            result.seconds + computing,
            name in is_in,
            any(n in is_in for n in on_table),
            tuple(sorted(moved | sim.touched() - {name})),
            expected,
        )

    def _points(self) -> dict[str, Floats]:
        poses = zip(self._items, self._sim.poses(), strict=True)
        return {item.name: apply(pose, item.points) for item, pose in poses}

    def _in_bin(self, items: dict[str, Floats]) -> set[str]:
        """Those wholly within the walls: below the rim, or resting on the floor or the heap."""
        place, table = next(iter(self._cell.places.values())), self._cell.table.height
        heap, found = BIN_WALL * (not place.spot), set()
        for name, points in sorted(items.items(), key=lambda item: item[1][:, 2].min()):
            inside = np.abs(points[:, :2] - place.center) <= np.divide(place.size, 2) + 0.001
            heights = points[:, 2] - table
            if inside.all() and (heights.mean() < place.rim or heights.min() < heap + RESTING):
                found.add(name)
                heap = max(heap, heights.max())
        return found
