"""The embedded simulator: MuJoCo behind the task's hardware protocols."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import mujoco
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.cell import Cell
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.sim.braking import braking
from graspnet_ros.sim.mujoco_camera import MujocoCamera
from graspnet_ros.sim.mujoco_model import build_model
from graspnet_ros.sim.mujoco_parts import HIDDEN, TIMESTEP
from graspnet_ros.sim.optics import sensed_depth
from graspnet_ros.sim.world import FRAME_PERIOD, Scene
from graspnet_ros.task.hardware import Frame, Joints

_ARM, _JAW = slice(0, 6), slice(6, 8)  # in qpos, qvel and ctrl: the robot is built first
_STILL_STEPS = 15  # the fingers are done when they have been still for this long


class MujocoSim:
    """A `Simulator` with real contact physics: only friction holds an object."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._camera = MujocoCamera(cell)
        self.busy = 0.0

    def load(self, scene: Scene) -> Image:
        self._scene, self._rng = scene, np.random.default_rng(scene.seed)
        self.model = model = build_model(self._cell, scene)
        self.data = mujoco.MjData(model)
        self._items = [model.body(placed.item.name).id for placed in scene.placements]
        base = model.body_rootid[model.joint(FINGER_JOINTS[0]).bodyid[0]]
        self._of_robot = (model.body_rootid[model.geom_bodyid] == base) & (
            model.geom_group == HIDDEN
        )
        self._contacts: list[NDArray[np.int32]] = []
        self.data.qpos[_ARM] = self._cell.arm.home
        self.data.qpos[_JAW] = self._cell.gripper.opening / 2
        self._set_plan(self.data.qpos[None, _ARM], np.zeros((1, 6)))
        self.grip(self._cell.gripper.opening, self._cell.gripper.force)
        mujoco.mj_forward(model, self.data)
        self._camera.load(model)
        empty = self._camera.render(self.data, scene.earlier_lighting, items=False)
        return scene.add_noise(empty, self._rng)

    def now(self) -> float:
        return float(self.data.time)

    def sleep(self, seconds: float) -> None:
        with self._simulating():
            for _ in range(max(1, round(seconds / TIMESTEP))):
                self._step()

    def capture(self) -> Frame:
        self.sleep(FRAME_PERIOD)
        return self.frame()

    def frame(self) -> Frame:
        """What the overhead camera sees at this instant."""
        with self._simulating():
            image = self._camera.render(self.data, self._scene.lighting)
            noise = self._cell.simulation.depth_noise
            depth = None if noise is None else sensed_depth(self._camera.depth(), noise, self._rng)
            return Frame(self.now(), self._scene.add_noise(image, self._rng), depth)

    def view(self, shadows: bool = True) -> Image:
        with self._simulating():
            lighting = replace(self._scene.lighting, shadows=shadows)
            return self._camera.render(self.data, lighting, "view")

    def joints(self) -> Joints:
        return Joints(self.now(), self.data.qpos[_ARM].copy(), float(self.data.qpos[_JAW].sum()))

    def follow(self, trajectory: Trajectory) -> None:
        with self._simulating():
            times = np.r_[np.arange(0, trajectory.duration, TIMESTEP), trajectory.duration]
            positions = trajectory.spline(np.r_[times, trajectory.duration])
            self._set_plan(positions, np.diff(positions, axis=0, prepend=positions[:1]) / TIMESTEP)

    def arm_done(self) -> bool:
        return self._tick == len(self._targets) - 1

    def halt(self) -> None:
        self.follow(
            braking(self.data.qpos[_ARM], self.data.qvel[_ARM], self._cell.arm.acceleration)
        )

    def grip(self, opening: float, force: float) -> None:
        spec = self._cell.gripper
        force = min(force, spec.force)
        self.data.ctrl[_JAW] = np.clip(opening, 0, spec.opening) / 2
        self.model.actuator_forcelimited[_JAW] = True
        self.model.actuator_forcerange[_JAW] = (-force, force)
        self.model.dof_damping[_JAW] = 1.02 * force / spec.speed  # which sets the top speed
        self._still = 0

    def grip_done(self) -> bool:
        return self._still >= _STILL_STEPS

    def cancel_grip(self) -> None:
        self._still = _STILL_STEPS

    def poses(self) -> list[Floats]:
        poses = np.tile(np.eye(4), (len(self._items), 1, 1))
        poses[:, :3, :3] = self.data.xmat[self._items].reshape(-1, 3, 3)
        poses[:, :3, 3] = self.data.xpos[self._items]
        return list(poses)

    def masks(self) -> NDArray[np.int32]:
        """Ground truth: 1 + the index of the placement that each pixel shows, else 0."""
        number = np.zeros(self.model.nbody, np.int32)
        number[self._items] = 1 + np.arange(len(self._items))
        return number[self._camera.bodies(self.data)]

    def touched(self) -> set[str]:
        pairs = np.vstack([np.empty((0, 2), int), *self._contacts])
        self._contacts = []
        others = np.unique(pairs[:, ::-1][self._of_robot[pairs]])
        return {
            "robot" if self._of_robot[geom] else self.model.body(self.model.geom_bodyid[geom]).name
            for geom in others
        }

    def close(self) -> None:
        self._camera.close()

    def _set_plan(self, positions: Floats, velocities: Floats) -> None:
        """Each step's targets, as MuJoCo integrates: velocity first, and implicitly."""
        gains, ahead = self.model.actuator_biasprm[_ARM], np.vstack([velocities[1:], np.zeros(6)])
        self._targets = positions + ahead * gains[:, 2] / gains[:, 1]
        self._accelerations = np.zeros((len(ahead), self.model.nv))
        self._accelerations[:, _ARM] = (ahead - velocities) / TIMESTEP
        self._tick = 0

    def _step(self) -> None:
        """A joint servo with feed-forward of inertia and gravity, as industrial arms have."""
        model, data = self.model, self.data
        mujoco.mj_step1(model, data)
        mujoco.mj_mulM(model, data, data.qfrc_applied, self._accelerations[self._tick])
        data.qfrc_applied[_ARM] += data.qfrc_bias[_ARM]
        data.qfrc_applied[_JAW] = 0
        data.ctrl[_ARM] = self._targets[self._tick]
        mujoco.mj_step2(model, data)
        self._tick = min(self._tick + 1, len(self._targets) - 1)
        self._still = self._still + 1 if abs(data.qvel[_JAW.start]) < 0.003 else 0
        pairs = data.contact.geom
        if self._of_robot[pairs].any() and not (
            self._contacts and np.array_equal(pairs, self._contacts[-1])
        ):
            self._contacts.append(pairs.copy())

    @contextmanager
    def _simulating(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.busy += time.perf_counter() - began
