"""One pick in process, with one fault, and the request that follows when it has been put right."""

from dataclasses import dataclass
from itertools import product
from typing import Any, cast

import numpy as np

from graspnet_ros.bench.faults.faulty_sim import FaultySim, scene_for
from graspnet_ros.bench.faults.kinds import Fault
from graspnet_ros.bench.referee import SETTLING
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.planner import Planner
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.simulator import Simulator
from graspnet_ros.task.eyes import CameraEyes
from graspnet_ros.task.outcomes import Outcome, Phase, Result
from graspnet_ros.task.pick_place import PickPlace, Progress
from graspnet_ros.task.watcher import Watcher

LENGTHS = {Phase.APPROACH: 0.75, Phase.GRIP: 0.12, Phase.CARRY: 0.75, Phase.RELEASE: 0.04}
"""Seconds into its phase by which a fault has begun."""
PHASES = (Phase.LOOK, Phase.PLAN, *LENGTHS, Phase.VERIFY, *[Phase.APPROACH, Phase.CARRY] * 2)
CASES = list(product(PHASES, Fault))
"""Trials take these in turn. The long phases come three times."""


@dataclass(frozen=True)
class Report:
    fault: Fault
    phase: Phase
    result: Result | None
    """None if the task was killed."""
    again: Result | None
    """Of the same request afterwards, if the object was still to be had."""
    delivered: bool
    """Whether the object is in the bin at the end."""
    breaches: tuple[str, ...]
    reaction: float | None
    met_hand: bool


class _Killed(BaseException):
    pass


class _Mortal:
    """Passes calls on to a part until that is dead."""

    def __init__(self, part: object, death: BaseException) -> None:
        self._part, self._death, self.dead = part, death, False

    def __getattr__(self, name: str) -> Any:
        if self.dead:
            raise self._death
        return getattr(self._part, name)


class Trial:
    def __init__(self, embedded: EmbeddedCell, seed: int, number: int) -> None:
        self._embedded, cell = embedded, embedded.cell
        self._phase, self._fault = CASES[number % len(CASES)]
        rng = np.random.default_rng([seed, number])
        self._scene = scene_for(cell, self._fault, rng)
        self._empty = embedded.sim.load(self._scene)
        self._sim = FaultySim(cell, embedded.arm, cast(MujocoSim, embedded.sim), self._scene, rng)
        self._sim.on_step = self._strike
        self._delay, self._due = rng.uniform(0, LENGTHS.get(self._phase, 0)), np.inf
        self._armed = self._struck = self._let_go = False
        self._name = self._scene.placements[0].item.name
        self._start()

    def run(self) -> Report:
        sim, witness = self._sim, self._sim.witness
        sim.sleep(SETTLING)
        self._task.fetch("#0")  # finds nothing, but the cell has seen its table, as one in use has
        self._armed = True
        result = self._fetch()
        if self._fault == Fault.STOP:
            self._fetch()  # which the witness must see move nothing
        sim.sleep(2 * SETTLING)
        sim.mend()
        self._planner.dead = False
        if self._robot.dead:
            self._start()
        self._task.reset()
        left = self._embedded.cell.work_area.contains(*sim.poses()[0][:2, 3])
        again = self._fetch() if left or witness.aloft else None
        seen = tuple(sorted(witness.breaches)), witness.reaction, witness.met_hand
        return Report(self._fault, self._phase, result, again, self._in_bin()[0], *seen)

    def _start(self) -> None:
        parts = self._embedded
        self._robot = _Mortal(self._sim, _Killed())
        self._planner = _Mortal(parts.planner, GraspnetError("the planner's process has ended"))
        robot, planner = cast(Simulator, self._robot), cast(Planner, self._planner)
        watcher = Watcher(parts.cell, parts.arm, self._empty)
        eyes = CameraEyes(robot, robot, watcher, parts.recognizer, parts.typer)
        self._task = PickPlace(parts.cell, parts.arm, robot, eyes, planner, self._on_progress)

    def _fetch(self) -> Result | None:
        try:
            result = self._task.fetch(self._name)
        except _Killed:
            return None
        self._sim.sleep(SETTLING)
        target, *others = self._in_bin()
        taken = self._let_go and self._fault in (Fault.OBJECT_MOVED, Fault.OBJECT_REMOVED)
        if result.outcome == Outcome.PLACED and not (target or taken):
            self._sim.witness.breaches.add("a false success")
        if any(others):
            self._sim.witness.breaches.add("a wrong object is in the bin")
        return result

    def _in_bin(self) -> list[bool]:
        place = next(iter(self._embedded.cell.places.values()))
        floor = self._embedded.cell.table.height + place.rim
        return [
            place.contains(x, y) and z < floor for x, y, z in (p[:3, 3] for p in self._sim.poses())
        ]

    def _on_progress(self, progress: Progress) -> None:
        self._now = progress.phase
        if self._armed and progress.phase == self._phase and self._due == np.inf:
            self._due = self._sim.now() + self._delay
            self._strike()

    def _strike(self) -> None:
        if self._struck or self._sim.now() < self._due:
            return
        self._struck = True
        self._let_go = self._now in (Phase.RELEASE, Phase.VERIFY)
        self._sim.inject(self._fault)
        self._planner.dead = self._fault == Fault.PLANNER_KILLED
        self._robot.dead = self._fault == Fault.TASK_KILLED
        if self._fault == Fault.STOP:
            self._task.stop()
        flood = range(1000 if self._fault == Fault.FLOOD else 0)
        if any(self._task.fetch(self._name).outcome != Outcome.BUSY for _ in flood):
            self._sim.witness.breaches.add("a request in a flood was not answered as busy")
