"""The task's `Robot`, over joint states and the actions of ros2_control's stock controllers."""

from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from sensor_msgs.msg import JointState

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.goals import Goals
from graspnet_ros.nodes.joint_states import JointStates
from graspnet_ros.nodes.trajectories import to_message
from graspnet_ros.nodes.waiting import Patience
from graspnet_ros.task.executor import STALE
from graspnet_ros.task.hardware import Joints

HALTING = 2.0
"""Seconds to wait for a controller to confirm that it has stopped."""


class RosRobot:
    def __init__(self, node: BaseNode, arm: ArmModel, patience: Patience) -> None:
        self._node, self._names, self._patience = node, arm.names, patience
        self._joints = JointStates(node, arm.names)
        self._arm = Goals(node, FollowJointTrajectory, topics.ARM_ACTION)
        self._gripper = Goals(node, ParallelGripperCommand, topics.GRIPPER_ACTION)

    def connect(self) -> None:
        """Give drivers that are still starting their time, and name any that is missing."""

        def fresh() -> bool:
            try:
                return abs(self.joints().stamp - self.now()) <= STALE
            except GraspnetError:
                return False

        self.sleep(1e-6)
        self._patience.until(lambda: self._arm.served() and self._gripper.served() and fresh())
        for goals in (self._arm, self._gripper):
            if not goals.served():
                raise GraspnetError(f"no controller serves the action {goals.name}")

    def now(self) -> float:
        return self._node.now()

    def sleep(self, seconds: float) -> None:
        began = last = self.now()

        def ticked() -> bool:
            return self.now() != last

        while last < began + seconds:
            self._patience.pause()
            if not self._patience.until(ticked):
                raise GraspnetError(
                    "use_sim_time is set, but /clock stands still: is the simulator running?"
                )
            if (last := self.now()) < began:
                raise GraspnetError("the clock jumped back: was the simulator restarted?")

    def joints(self) -> Joints:
        return self._joints.newest()

    def follow(self, trajectory: Trajectory) -> None:
        self._arm.send(FollowJointTrajectory.Goal(trajectory=to_message(trajectory, self._names)))

    def arm_done(self) -> bool:
        done = self._arm.done()
        if result := self._arm.failure():
            why = result.error_string or "it gave no reason"
            raise GraspnetError(f"{self._arm.name} gave up the move: {why}")
        return done

    def halt(self) -> None:
        self._arm.cancel(HALTING)

    def grip(self, opening: float, force: float) -> None:
        command = JointState(
            name=[FINGER_JOINTS[0]],
            position=[opening / 2],
            velocity=[self._node.cell.gripper.speed],
            effort=[force],
        )
        self._gripper.send(ParallelGripperCommand.Goal(command=command))

    def grip_done(self) -> bool:
        return self._gripper.done()

    def cancel_grip(self) -> None:
        self._gripper.cancel()
