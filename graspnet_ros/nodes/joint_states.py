"""The robot's state, gathered by name from whatever publishes `joint_states`."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from sensor_msgs.msg import JointState

from graspnet_ros.cell.robot import DriverJoint, GripperSpec
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_seconds
from graspnet_ros.task.executor import STALE
from graspnet_ros.task.hardware import Joints

KEPT = 200
"""Messages: enough that a slow gripper driver's are not crowded out by a fast arm's."""


def stock_joint(spec: GripperSpec) -> DriverJoint:
    """The gripper's joint in the simulators, and in a real driver unless the cell names another."""
    return DriverJoint(name=FINGER_JOINTS[0], closed=0, open=spec.opening / 2)


class JointStates:
    """Order, other joints and the split into messages do not matter. One thread reads it."""

    def __init__(self, node: BaseNode, names: Sequence[str]) -> None:
        self._node, self._names = node, names
        self._positions: dict[str, float] = {}
        self._stamps: dict[str, float] = {}
        self._history: deque[Joints] = deque(maxlen=KEPT)
        qos = topics.sensor_data(KEPT)
        states = node.create_subscription(JointState, topics.JOINT_STATES, self._add, qos)
        node.on_demand(states)
        self._topic = states.topic_name

    def newest(self) -> Joints:
        self._node.catch_up()
        if not self._history:
            missing = ", ".join(name for name in self._needed() if name not in self._positions)
            given = f" (it has {', '.join(self._positions)})" if self._positions else ""
            raise GraspnetError(f"{self._topic} has given no position of {missing}{given}")
        return self._history[-1]

    def nearest(self, stamp: float) -> Joints | None:
        """The robot at about that time, if it is known."""
        self._node.catch_up()
        joints = min(self._history, key=lambda joints: abs(joints.stamp - stamp), default=None)
        return joints if joints and np.isfinite([*joints.positions, joints.opening]).all() else None

    def _add(self, message: JointState) -> None:
        if len(message.name) != len(message.position):
            self._node.warn(f"{self._topic}: a message without one position a name is ignored")
            return
        positions, stamps = self._positions, self._stamps
        positions.update(zip(message.name, message.position, strict=True))
        stamps.update(dict.fromkeys(message.name, to_seconds(message.header.stamp)))
        *_, jaw = needed = self._needed()
        if all(name in positions for name in needed):
            arm = min(stamps[name] for name in self._names)
            # The arm's speed is judged by this stamp, so the gripper's counts only when stale.
            stamp = arm if abs(arm - stamps[jaw]) <= STALE else stamps[jaw]
            angles = np.array([positions[name] for name in self._names])
            self._history.append(Joints(stamp, angles, self._opening(jaw)))

    def _needed(self) -> list[str]:
        """The gripper's joint comes last: the user's driver's, unless a simulator's is heard."""
        own, left = self._node.cell.gripper.joint, FINGER_JOINTS[0]
        if own is None or (own.name not in self._positions and left in self._positions):
            return [*self._names, left]
        return [*self._names, own.name]

    def _opening(self, jaw: str) -> float:
        spec, positions = self._node.cell.gripper, self._positions
        if spec.joint is not None and jaw == spec.joint.name:
            return spec.opening * spec.joint.share(positions[jaw])
        return positions[jaw] + positions.get(FINGER_JOINTS[1], positions[jaw])
