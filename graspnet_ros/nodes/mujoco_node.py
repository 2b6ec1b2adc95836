"""MuJoCo in place of the camera, the arm and the gripper, and as the source of simulated time."""

import math

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat
from rclpy.time_source import CLOCK_TOPIC
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import Trigger
from vision_msgs.msg import BoundingBox3D, Detection3D, Detection3DArray

from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_header, to_pose, to_stamp, to_vector
from graspnet_ros.nodes.pictures import CameraPublisher, encode
from graspnet_ros.nodes.sim_controllers import ArmController, GripperController
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.shuffling import shuffler
from graspnet_ros.sim.world import Scene

TICK = 0.02
"""Seconds simulated at a time. Late ticks are not made up for: a starved clock just runs slow."""
VIEW_PERIODS = (0.2, 2.0)
"""Seconds between the bystander's pictures, while the robot moves and while it is still."""


class MujocoNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("mujoco")
        choices = " or ".join(DIFFICULTIES)
        kind = self.parameter("scene", "standard", f"The kind of random scene: {choices}.")
        if kind not in DIFFICULTIES:
            raise GraspnetError(f"parameter scene is {kind!r}: it must be {choices}")
        seed = self.parameter("seed", 0, "Which random scene.", NonNegativeInt)
        rate = self.parameter("rate", 10.0, "Pictures a simulated second.", PositiveFloat)
        self._next_scene = shuffler(self.cell, DIFFICULTIES[kind], seed)
        rated = self.cell.arm.model_copy(update={"speed": 1.0})  # a slowed arm brakes as hard
        self._arm = ArmModel(self.cell.model_copy(update={"arm": rated}))
        self._sim = MujocoSim(self.cell)
        self._period, self._due = 1 / rate, 0.0

        publisher = self.create_publisher
        self._backgrounds = publisher(Image, topics.BACKGROUND, topics.latched())
        self._lay_out(random_scene(self.cell, DIFFICULTIES[kind], np.random.default_rng(seed)), 0.0)
        self._views = publisher(Image, topics.VIEW, topics.NEWEST)
        self._camera = CameraPublisher(self)
        self._clocks = publisher(Clock, CLOCK_TOPIC, topics.NEWEST)
        self._states = publisher(JointState, topics.JOINT_STATES, 10)
        self._truths = publisher(Detection3DArray, topics.GROUND_TRUTH, topics.NEWEST)
        self._controllers = (
            ArmController(self, self._sim, self._arm),
            GripperController(self, self._sim),
        )
        self.create_service(Trigger, topics.SHUFFLE, self._on_shuffle)
        self.every(TICK, self._tick)

    def close(self) -> None:
        self._sim.close()

    def _lay_out(self, scene: Scene, now: float) -> None:
        self._scene, empty = scene, self._sim.load(scene)
        self._sim.data.time, self._viewed, self._stirred = now, -math.inf, True
        self._backgrounds.publish(encode(empty, to_header(now, topics.CAMERA_FRAME)))

    def _on_shuffle(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        """The next random scene, with some untaught objects. The arm starts again from home."""
        if not self._still():
            response.message = "the robot is moving: shuffle when it has stopped"
            return response
        try:
            self._lay_out(self._next_scene(), self._sim.now())
            response.success = True
        except GraspnetError as error:
            response.message = str(error)
        return response

    def _still(self) -> bool:
        return self._sim.arm_done() and self._sim.grip_done()

    def _tick(self) -> None:
        sim = self._sim
        sim.sleep(TICK)
        self._publish_joints()
        self._clocks.publish(Clock(clock=to_stamp(sim.now())))
        self.catch_up()  # the node's own clock stamps its goals, and expires them
        for controller in self._controllers:
            controller.update()
        if sim.now() >= self._due:
            self._due = sim.now() + self._period - TICK / 2
            self._publish_picture()
            self._publish_view()
            self._publish_truth()

    def _publish_joints(self) -> None:
        sim, header = self._sim, to_header(self._sim.now())
        names = [*self._arm.names, *FINGER_JOINTS]
        joints = [sim.data.joint(name) for name in names]
        position, velocity = [j.qpos.item() for j in joints], [j.qvel.item() for j in joints]
        self._states.publish(
            JointState(header=header, name=names, position=position, velocity=velocity)
        )

    def _publish_picture(self) -> None:
        if self._camera.watched:
            frame = self._sim.frame()
            self._camera.publish(frame.image, frame.stamp, frame.depth)

    def _publish_view(self) -> None:
        self._stirred |= not self._still()
        now, period = self._sim.now(), VIEW_PERIODS[not self._stirred]
        if self._views.get_subscription_count() and now > self._viewed + period - TICK:
            self._viewed, self._stirred = now, not self._still()
            self._views.publish(encode(self._sim.view(shadows=False), to_header(now)))

    def _publish_truth(self) -> None:
        """For scoring only: no node of the product subscribes."""
        if not self._truths.get_subscription_count():
            return
        header, boxes = to_header(self._sim.now(), self._arm.base), []
        for placed, pose in zip(self._scene.placements, self._sim.poses(), strict=True):
            low, high = placed.item.points.min(axis=0), placed.item.points.max(axis=0)
            center = to_pose(pose @ transform((low + high) / 2))
            box = BoundingBox3D(center=center, size=to_vector(high - low))
            boxes.append(Detection3D(header=header, id=placed.item.name, bbox=box))
        self._truths.publish(Detection3DArray(header=header, detections=boxes))
