"""The robot's state, gathered by name from whatever publishes `joint_states`."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from sensor_msgs.msg import JointState

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_seconds
from graspnet_ros.task.executor import STALE
from graspnet_ros.task.hardware import Joints

KEPT = 200
"""Messages: enough that a slow gripper driver's are not crowded out by a fast arm's."""


class JointStates:
    """Order, other joints and the split into messages do not matter. One thread reads it."""

    def __init__(self, node: BaseNode, names: Sequence[str]) -> None:
        self._node, self._names = node, names
        self._needed = [*names, FINGER_JOINTS[0]]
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
            missing = ", ".join(name for name in self._needed if name not in self._positions)
            raise GraspnetError(f"{self._topic} has given no position of {missing}")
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
        if all(name in positions for name in self._needed):
            left, right = FINGER_JOINTS
            arm = min(stamps[name] for name in self._names)
            # The arm's speed is judged by this stamp, so the gripper's counts only when stale.
            stamp = arm if abs(arm - stamps[left]) <= STALE else stamps[left]
            opening = positions[left] + positions.get(right, positions[left])
            self._history.append(
                Joints(stamp, np.array([positions[name] for name in self._names]), opening)
            )
