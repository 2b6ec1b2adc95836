"""The task's `Robot`, over joint states and the actions of ros2_control's stock controllers."""

from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from sensor_msgs.msg import JointState

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.goals import Goals
from graspnet_ros.nodes.joint_states import JointStates, stock_joint
from graspnet_ros.nodes.servers import Server
from graspnet_ros.nodes.trajectories import to_message
from graspnet_ros.nodes.waiting import Patience
from graspnet_ros.task.executor import STALE
from graspnet_ros.task.hardware import Joints

HALTING = 2.0
"""Seconds to wait for a controller to confirm that it has stopped."""


class RosRobot:
    """Only an `external` one uses the names that the cell file gives of the user's own drivers, so
    a simulation of that cell never reaches them."""

    def __init__(
        self, node: BaseNode, arm: ArmModel, patience: Patience, external: bool = False
    ) -> None:
        self._node, self._names, self._patience = node, arm.names, patience
        self._joints, spec = JointStates(node, arm.names), node.cell.gripper
        moves, grips, self._jaw = topics.ARM_ACTION, topics.GRIPPER_ACTION, stock_joint(spec)
        if external:
            moves, grips = node.cell.arm.action or moves, spec.action or grips
            self._jaw = spec.joint or self._jaw
        self._arm = Goals(node, Server(node, moves, FollowJointTrajectory, take_over=True))
        self._gripper = Goals(node, Server(node, grips, ParallelGripperCommand, GripperCommand))
        self._grip: object = None
        self._uncalibrated = node.cell.camera.calibration_problem if external else ""

    def connect(self) -> None:
        """Give drivers that are still starting their time, and name any that is missing."""

        def fresh() -> bool:
            try:
                return abs(self.joints().stamp - self.now()) <= STALE
            except GraspnetError:
                return False

        def unserved() -> str:
            return self._arm.server.problem() or self._gripper.server.problem()

        self._require_calibration()
        self.sleep(1e-6)
        self._patience.until(lambda: not unserved() and fresh())
        if problem := unserved():
            raise GraspnetError(problem)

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
        self._require_calibration()
        self._arm.send(FollowJointTrajectory.Goal(trajectory=to_message(trajectory, self._names)))

    def arm_done(self) -> bool:
        done = self._arm.done()
        if result := self._arm.failure():
            why = result.error_string or f"it gave no reason (error code {result.error_code})"
            raise GraspnetError(f"{self._arm.name} gave up the move: {why}")
        return done

    def halt(self) -> None:
        self._arm.cancel(HALTING)

    def grip(self, opening: float, force: float) -> None:
        self._require_calibration()
        spec, jaw, kind = self._node.cell.gripper, self._jaw, self._gripper.server.kind
        position, goal = jaw.position(opening / spec.opening), kind.Goal()
        if kind is GripperCommand:
            goal.command.position, goal.command.max_effort = position, float(force)
        else:
            speed = abs(jaw.open - jaw.closed) * 2 * spec.speed / spec.opening
            goal.command = JointState(
                name=[jaw.name], position=[position], velocity=[speed], effort=[float(force)]
            )
        self._grip = goal
        self._gripper.send(goal)

    def grip_done(self) -> bool:
        return self._gripper.done()

    def cancel_grip(self) -> None:
        # The stock controllers answer a cancel by holding where they are, which ends the squeeze.
        self._gripper.cancel(HALTING)
        if self._grip is not None:
            self._gripper.send(self._grip)

    def _require_calibration(self) -> None:
        if self._uncalibrated:
            raise GraspnetError(
                f"a real arm does not move, as {self._uncalibrated}. For a simulated one, set "
                "use_sim_time, or hardware:=simulated"
            )
