"""Gazebo behind the task's hardware protocols, without ROS."""

import base64
import time
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.cell import Cell
from graspnet_ros.geometry import quaternion, transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.sim.braking import braking
from graspnet_ros.sim.gazebo_cameras import BYSTANDER, IMAGE_TOPICS, OVERHEAD, overhead_pose
from graspnet_ros.sim.gazebo_fingers import ROCKERS, finger_effort
from graspnet_ros.sim.gazebo_look import lights
from graspnet_ros.sim.gazebo_process import GazeboProcess
from graspnet_ros.sim.gazebo_robot import CONTACT_TOPIC
from graspnet_ros.sim.gazebo_things import furniture_models, item_model
from graspnet_ros.sim.gazebo_world import ROBOT, TIMESTEP, WORLD, write_stage
from graspnet_ros.sim.gazebo_xml import document
from graspnet_ros.sim.optics import optics_of
from graspnet_ros.sim.world import FRAME_PERIOD, Scene
from graspnet_ros.task.hardware import Frame, Joints

_ARM, _JAW = slice(0, 6), slice(6, 8)
_STILL_STEPS = 15  # the fingers are done when they have been still for this long
_STILL_SPEED = 0.003
_FINGER_PACE = 0.98  # DART switches a drive off for each step that starts at its speed limit


def _matrix(position: list[float], xyzw: list[float]) -> Floats:
    pose = transform(position)
    pose[:3, :3] = Rotation.from_quat(xyzw).as_matrix()
    return pose


class GazeboSim:
    """A `Simulator` with real contact physics: only friction holds an object.

    One server serves every scene, in lockstep, so the machine's load changes no result.
    """

    def __init__(self, cell: Cell) -> None:
        self._cell, self._arm = cell, ArmModel(cell)
        self._spawned: list[Element] = []
        self._still = 0
        self.busy = 0.0
        self.process = GazeboProcess()

    def load(self, scene: Scene) -> Image:
        cell, folder = self._cell, self.process.folder
        if not self._spawned:
            speeds = dict(zip(self._arm.names, self._arm.velocity.tolist(), strict=True))
            speeds |= dict.fromkeys(FINGER_JOINTS, _FINGER_PACE * cell.gripper.speed)
            file, cameras = str(write_stage(cell, scene, folder)), list(IMAGE_TOPICS.values())
            self._call("start", file, WORLD, ROBOT, speeds, CONTACT_TOPIC, cameras)
        self._scene, self._rng, self._steps = scene, np.random.default_rng(scene.seed), 0
        self._positions = np.r_[self._arm.home, [cell.gripper.opening / 2] * 2]
        self._velocities = np.zeros(8)
        self._plan, self._moving = self._arm.home[None], 0
        self.grip(cell.gripper.opening, cell.gripper.force)
        camera = overhead_pose(cell, scene)
        self._call("move", OVERHEAD, camera[:3, 3].tolist(), quaternion(camera).tolist())
        start = dict(zip((*self._arm.names, *FINGER_JOINTS), self._positions.tolist(), strict=True))
        self._call("reset", start | dict.fromkeys(ROCKERS, 0))
        earlier = lights(cell, scene.earlier_lighting)
        empty = self._exchange(self._spawned, [*earlier, *furniture_models(cell, scene, folder)])
        self._exchange(earlier, [*lights(cell, scene.lighting), *map(item_model, scene.placements)])
        self.touched()
        self._steps = 0
        return scene.add_noise(empty, self._rng)

    def now(self) -> float:
        return self._steps * TIMESTEP

    def sleep(self, seconds: float) -> None:
        steps = max(1, round(seconds / TIMESTEP))
        arm = self._plan[np.minimum(np.arange(steps), len(self._plan) - 1)]
        self._plan = self._plan[min(steps, len(self._plan) - 1) :]
        self._moving -= steps
        targets = np.column_stack([arm, np.full((steps, 2), self._finger)])
        trail = np.array(self._call("step", targets.tolist()))
        velocities = np.diff(trail, axis=0) / TIMESTEP
        self._positions, self._velocities = trail[-1], velocities[-1]
        self._steps += steps
        for speed in np.abs(velocities[:, _JAW]).max(axis=1):
            self._still = self._still + 1 if speed < _STILL_SPEED else 0

    def capture(self) -> Frame:
        self.sleep(FRAME_PERIOD - TIMESTEP)
        image = self._scene.add_noise(self._render(OVERHEAD), self._rng)
        return Frame(self.now(), image)

    def view(self) -> Image:
        """Gazebo renders only while it steps, so this takes one step of simulated time."""
        return self._render(BYSTANDER)

    def joints(self) -> Joints:
        return Joints(self.now(), self._positions[_ARM].copy(), float(self._positions[_JAW].sum()))

    def follow(self, trajectory: Trajectory) -> None:
        times = np.r_[np.arange(TIMESTEP, trajectory.duration, TIMESTEP), trajectory.duration]
        self._plan, self._moving = trajectory.spline(times), len(times)

    def arm_done(self) -> bool:
        return self._moving <= 0

    def halt(self) -> None:
        limit = self._cell.arm.acceleration
        self.follow(braking(self._positions[_ARM], self._velocities[_ARM], limit))

    def grip(self, opening: float, force: float) -> None:
        spec = self._cell.gripper
        self._finger, self._still = float(np.clip(opening, 0, spec.opening)) / 2, 0
        self._call("limit_effort", FINGER_JOINTS, finger_effort(force, spec))

    def grip_done(self) -> bool:
        return self._still >= _STILL_STEPS

    def cancel_grip(self) -> None:
        self._still = _STILL_STEPS

    def poses(self) -> list[Floats]:
        rows = self._call("poses", [placed.item.name for placed in self._scene.placements])
        return [_matrix(row[:3], row[3:]) for row in rows]

    def touched(self) -> set[str]:
        pairs = ({shape.split("::")[0] for shape in pair} for pair in self._call("contacts"))
        return {name for models in pairs for name in models - {ROBOT} or {"robot"}}

    def close(self) -> None:
        self.process.close()

    def _call(self, method: str, *arguments: object) -> Any:
        began = time.perf_counter()
        answer = self.process.call(method, *arguments)
        self.busy += time.perf_counter() - began
        return answer

    def _exchange(self, old: list[Element], new: list[Element]) -> Image:
        """Returns a picture of the result. The renderer crashes if it misses one exchange."""
        gone = [(thing.tag, thing.get("name")) for thing in old]
        self._call("exchange", gone, [document(thing) for thing in new])
        self._spawned = [thing for thing in self._spawned if thing not in old] + new
        return self._render(OVERHEAD)

    def _render(self, camera: str) -> Image:
        self._call("trigger", IMAGE_TOPICS[camera])
        self.sleep(TIMESTEP)
        height, width, pixels = self._call("picture")
        picture = np.frombuffer(base64.b64decode(pixels), np.uint8).reshape(height, width, 3).copy()
        return optics_of(self._cell).bend(picture) if camera == OVERHEAD else picture
