"""A simulated robot behind the actions that ros2_control's stock controllers serve."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future
from sensor_msgs.msg import JointState

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.trajectories import from_message
from graspnet_ros.task.executor import OPEN_ENOUGH
from graspnet_ros.task.hardware import Robot


class Controller(ABC):
    """A new goal replaces the one before. Call `update` as the simulator advances."""

    def __init__(self, node: BaseNode, robot: Robot, kind: Any, name: str) -> None:
        self._node, self._robot, self._kind, self._name = node, robot, kind, name
        self._handle: ServerGoalHandle | None = None
        self._result = Future()
        ActionServer(
            node,
            kind,
            name,
            _awaited,  # each goal brings its own, with its own result
            goal_callback=self._on_goal,
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
        )

    def update(self) -> None:
        if (handle := self._handle) is not None and (result := self._finished()) is not None:
            (handle.canceled if handle.is_cancel_requested else handle.succeed)()
            self._handle = None
            self._result.set_result(result)

    def abort(self, result: Any) -> None:
        """End the goal that is under way, if there is one, as a failure."""
        if self._handle is not None:
            self._handle.abort()
            self._handle = None
            self._result.set_result(result)

    @abstractmethod
    def _start(self, goal: Any) -> None:
        """Raises `GraspnetError`, before it changes anything, to reject the goal."""

    @abstractmethod
    def _stop(self) -> None: ...

    @abstractmethod
    def _finished(self) -> Any:
        """The action's result, or None while it goes on."""

    def _on_goal(self, goal: Any) -> GoalResponse:
        try:
            self._start(goal)
        except GraspnetError as error:
            self._node.warn(f"{self._name} rejects a goal: {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _on_accepted(self, handle: ServerGoalHandle) -> None:
        self.abort(self._kind.Result())
        self._handle, self._result = handle, Future()
        handle.execute(partial(_awaited, self._result))

    def _on_cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        self._stop()
        return CancelResponse.ACCEPT


async def _awaited(result: Future, _: ServerGoalHandle) -> Any:
    return await result


class ArmController(Controller):
    def __init__(self, node: BaseNode, robot: Robot, arm: ArmModel) -> None:
        super().__init__(node, robot, FollowJointTrajectory, topics.ARM_ACTION)
        self._arm = arm

    def _start(self, goal: FollowJointTrajectory.Goal) -> None:
        robot = self._robot
        robot.follow(
            from_message(goal.trajectory, self._arm, robot.joints().positions, robot.now())
        )

    def _stop(self) -> None:
        self._robot.halt()

    def _finished(self) -> FollowJointTrajectory.Result | None:
        return FollowJointTrajectory.Result() if self._robot.arm_done() else None


class GripperController(Controller):
    """A stall is a success, as with the stock controller's `allow_stalling`."""

    def __init__(self, node: BaseNode, robot: Robot) -> None:
        super().__init__(node, robot, ParallelGripperCommand, topics.GRIPPER_ACTION)

    def _start(self, goal: ParallelGripperCommand.Goal) -> None:
        command, left = goal.command, FINGER_JOINTS[0]
        if list(command.name) not in ([], [left]) or len(command.position) != 1:
            raise GraspnetError(f"it must give one position, of {left}")
        force = next(iter(command.effort), 0.0) or self._node.cell.gripper.force
        if not (np.isfinite(command.position[0]) and force > 0):
            raise GraspnetError("its position must be a number, and its effort not negative")
        self._opening = 2 * command.position[0]
        self._robot.grip(self._opening, force)

    def _stop(self) -> None:
        self._robot.cancel_grip()

    def _finished(self) -> ParallelGripperCommand.Result | None:
        if not self._robot.grip_done():
            return None
        opening = self._robot.joints().opening
        reached = abs(opening - self._opening) < OPEN_ENOUGH
        state = JointState(name=[FINGER_JOINTS[0]], position=[opening / 2])
        return ParallelGripperCommand.Result(state=state, reached_goal=reached, stalled=not reached)
