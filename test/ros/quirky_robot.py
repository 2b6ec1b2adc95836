"""The MuJoCo node in the test's own process, with the faults that real drivers have."""

import math
from dataclasses import dataclass, field

from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from sensor_msgs.msg import JointState

from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.messages import to_header
from graspnet_ros.nodes.mujoco_node import MujocoNode


@dataclass
class Quirks:
    arm: str = "sound"
    """Or it "rejects" a goal, "aborts" it, or "lies" that it has arrived."""
    gripper: str = "sound"
    """Or it "aborts" when it stalls, or is "mute" about closing until it is cancelled."""
    offsets: dict[str, float] = field(default_factory=dict)
    """Added to the reported positions."""
    delay: float = 0.0
    """How long ago each picture is said to have been taken."""
    rows: int | None = None
    """How many of a picture's rows are sent; with 0, no picture is."""
    paused: bool = False


class QuirkyRobot(MujocoNode):
    """Its joint states always come reversed, padded, with NaN speeds, and the gripper's apart."""

    def __init__(self):
        super().__init__()
        self.sim, self.quirks = self._sim, Quirks()
        self.arm_goals, self.grips, self.cancelled_grips = 0, [], 0
        self._corrupt_arm(self._controllers[0])
        self._corrupt_gripper(self._controllers[1])

    def _tick(self):
        if not self.quirks.paused:
            super()._tick()

    def _publish_joints(self):
        joints, header = self.sim.joints(), to_header(self.sim.now())
        arm = dict(zip(self._arm.names, joints.positions, strict=True)) | {"conveyor": 7.0}
        for part in (arm, {"finger_left_joint": joints.opening / 2}):
            names = list(part)[::-1]
            position = [part[name] + self.quirks.offsets.get(name, 0) for name in names]
            speed = [math.nan] * len(names)
            state = JointState(header=header, name=names, position=position, velocity=speed)
            self._states.publish(state)

    def _publish_picture(self):
        if self.quirks.rows != 0:
            image = self.sim.frame().image[: self.quirks.rows]
            self._camera.publish(image, self.sim.now() - self.quirks.delay)

    def _corrupt_arm(self, controller):
        start, update = controller._start, controller.update

        def quirky_start(goal):
            self.arm_goals += 1
            if self.quirks.arm == "rejects":
                raise GraspnetError("the controller is not active")
            if self.quirks.arm == "sound":
                start(goal)

        def quirky_update():
            if self.quirks.arm == "aborts":
                result = FollowJointTrajectory.Result(error_code=-4, error_string="protective stop")
                controller.abort(result)
            update()

        controller._start, controller.update = quirky_start, quirky_update

    def _corrupt_gripper(self, controller):
        start, update = controller._start, controller.update

        def quirky_start(goal):
            self.grips.append(goal.command.position[0])
            start(goal)

        def quirky_update():
            handle = controller._handle
            closing = handle is not None and handle.request.command.position[0] == 0
            if closing and handle.is_cancel_requested:
                self.cancelled_grips += 1
            elif closing and self.quirks.gripper == "mute":
                return
            elif closing and self.quirks.gripper == "aborts" and self.sim.grip_done():
                controller.abort(ParallelGripperCommand.Result(stalled=True))
            update()

        controller._start, controller.update = quirky_start, quirky_update
