"""A MuJoCo cell whose camera, sensors and controller can fail, under a witness's eyes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from graspnet_ros.bench.faults.kinds import SEIZING, Fault
from graspnet_ros.bench.faults.person import Person
from graspnet_ros.bench.faults.witness import Witness
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.stopping import stopping
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.sim.meddling import AWAY, SKINS, hand
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import FRAME_PERIOD, Placement, Scene
from graspnet_ros.task.hardware import Frame, Joints

_STEP = 0.01


def scene_for(cell: Cell, fault: Fault, rng: np.random.Generator) -> Scene:
    """A standard scene and a hand. A camera that repeats itself has noise, as real ones do."""
    scene = random_scene(cell, DIFFICULTIES["standard"], rng)
    placements = (*scene.placements, Placement(hand(SKINS[rng.integers(len(SKINS))]), AWAY))
    return replace(scene, placements=placements, noise=2.0 * (fault == Fault.CAMERA_REPEATS))


class FaultySim:
    """Stands in for a simulator that has loaded a `scene_for`."""

    def __init__(
        self, cell: Cell, arm: ArmModel, sim: MujocoSim, scene: Scene, rng: np.random.Generator
    ) -> None:
        self._arm, self._sim = arm, sim
        self._person, self.witness = Person(cell, sim, scene, rng), Witness(cell, arm, sim, scene)
        self.fault: Fault | None = None
        self.on_step: Callable[[], None] = lambda: None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sim, name)

    def inject(self, fault: Fault) -> None:
        sim = self._sim
        self._frame, self._joints = sim.frame(), sim.joints()
        self.fault, self.witness.fault, self.witness.since = fault, fault, sim.now()
        self._person.act(fault, self._arm.base_T_tool(self._joints.positions)[:3, 3])
        if fault in SEIZING and not sim.arm_done():  # it slows as the drives do, on its path
            self._slow_down()

    def mend(self) -> None:
        self.fault = self.witness.fault = None
        self._person.leave()

    def sleep(self, seconds: float) -> None:
        steps = max(1, round(seconds / _STEP))
        for _ in range(steps):
            self._person.carry_on(seconds / steps, self.witness.met_hand)
            self._sim.sleep(seconds / steps)
            self.witness.watch(self._person.in_view_since)
            self.on_step()

    def capture(self) -> Frame:
        self.sleep(FRAME_PERIOD)
        return self.frame()

    def frame(self) -> Frame:
        match self.fault:
            case Fault.CAMERA_STOPS:
                return self._frame
            case Fault.CAMERA_REPEATS:
                return replace(self._frame, stamp=self._sim.now())
            case Fault.CAMERA_DARK:
                return Frame(self._sim.now(), self._sim.frame().image // 40)
        return self._sim.frame()

    def joints(self) -> Joints:
        return self._joints if self.fault == Fault.JOINTS_STOP else self._sim.joints()

    def follow(self, trajectory: Trajectory) -> None:
        self.witness.follows(trajectory)
        if self.fault == Fault.CONTROLLER_REJECTS:
            raise GraspnetError("the controller rejected the goal")
        if self.fault not in SEIZING:
            self._running = trajectory, self._sim.now()
            self._sim.follow(trajectory)

    def arm_done(self) -> bool:
        if self.fault == Fault.CONTROLLER_ABORTS:
            raise GraspnetError("the controller gave up the move")
        return self.fault == Fault.CONTROLLER_LIES or (
            self.fault != Fault.CONTROLLER_HANGS and self._sim.arm_done()
        )

    def halt(self) -> None:
        self.witness.brakes()
        if self.fault not in SEIZING:
            self._sim.halt()

    def grip(self, opening: float, force: float) -> None:
        self.witness.grips(opening)
        self._sim.grip(opening, force)

    def _slow_down(self) -> None:
        trajectory, began = self._running
        self._sim.follow(stopping(trajectory, self._sim.now() - began, self._arm.acceleration))
