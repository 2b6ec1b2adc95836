"""Listens to a running cell for `graspnet doctor`. It sends no request, goal or cancel."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.time_source import CLOCK_TOPIC
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Bool
from vision_msgs.msg import Detection2DArray

from graspnet_ros.cell import Cell
from graspnet_ros.doctor.findings import Failed, Finding, Skipped, examine
from graspnet_ros.doctor.workplace import require_usable
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.joint_states import JointStates
from graspnet_ros.nodes.messages import to_seconds
from graspnet_ros.nodes.pictures import decode
from graspnet_ros.nodes.servers import Server
from graspnet_ros.task.executor import STALE

DISCOVERY = 2.0
"""Seconds in which any running node is heard of."""
LAUNCH = "`ros2 launch graspnet_ros bringup.launch.py`"
_OURS = (topics.DETECTIONS, topics.LABELS, topics.STATUS)


class DoctorNode(BaseNode):
    def __init__(self, cell: Cell, real: bool) -> None:
        super().__init__("doctor")
        self.cell, self._real, self._born = cell, real, time.monotonic()
        self._arm = ArmModel(cell)
        self._joints = JointStates(self, self._arm.names)
        self._last: dict[str, Any] = {}
        for kind, topic, qos in (
            (Clock, CLOCK_TOPIC, topics.sensor_data()),
            (Image, topics.IMAGE, topics.sensor_data()),
            (Detection2DArray, topics.DETECTIONS, topics.sensor_data()),
            (Detection2DArray, topics.LABELS, topics.sensor_data()),
            (DiagnosticStatus, topics.DETECTOR_STATUS, topics.latched()),
            (Bool, topics.STOPPED, topics.latched()),
        ):
            keep = partial(self._last.__setitem__, topic)
            self.on_demand(self.create_subscription(kind, topic, keep, qos))
        self._servers: dict[tuple[str, tuple[type, ...]], Server] = {}

    def examine(self, seconds: float) -> list[Finding]:
        """It waits at most `seconds` for everything to be well."""
        heard = self._born + max(DISCOVERY, seconds / 3)
        self.spin_until(lambda: self._any(*_OURS) or time.monotonic() > heard)
        if not (self._real or self._any(topics.IMAGE, topics.JOINT_STATES, *_OURS)):
            return [Finding("ROS topics", "skipped", f"no cell is running here{self._elsewhere()}")]
        deadline = time.monotonic() + seconds
        while True:
            self._listen(0.2)
            findings = [examine(name, *check) for name, check in self._checks().items()]
            if time.monotonic() > deadline or not any(finding.fix for finding in findings):
                return findings

    def destroy_node(self) -> None:
        for server in self._servers.values():
            if server.client is not None:
                server.client.destroy()
        super().destroy_node()

    def _listen(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        self.spin_until(lambda: time.monotonic() > until)
        self.catch_up()

    def _checks(self) -> dict[str, tuple[Callable[[], str], str]]:
        cell, own = self.cell, not self._any(CLOCK_TOPIC)  # a simulator has only the stock names
        moves = (own and cell.arm.action) or topics.ARM_ACTION
        grips = (own and cell.gripper.action) or topics.GRIPPER_ACTION
        start = "start the {} (`ros2 control list_controllers` must show it active), or name its "
        start += "action under {}.action in the cell file"
        remap = f"start the camera's driver, and remap its colour picture to {topics.IMAGE}"
        joints = "start the drivers' joint_state_broadcaster, and check the joints' names in the "
        joints += "URDF and under gripper.joint in the cell file"
        return {
            "camera topic": (self._camera, remap),
            "joint states": (self._joint_states, joints),
            "arm action": (
                partial(self._action, moves, FollowJointTrajectory),
                start.format("one trajectory controller", "arm"),
            ),
            "gripper action": (
                partial(self._action, grips, ParallelGripperCommand, GripperCommand),
                start.format("one gripper controller", "gripper"),
            ),
            "detector": (self._detector, "mend the camera topic; else see the detector's log"),
            "recognizer": (self._recognizer, "mend the detector; else see the recognizer's log"),
            "pick_place": (self._pick_place, "see its log, and start it again"),
        }

    def _any(self, *names: str) -> bool:
        return any(self.count_publishers(self.resolve_topic_name(name)) for name in names)

    def _elsewhere(self) -> str:
        spaces = [s for name, s in self.get_node_names_and_namespaces() if name == "pick_place"]
        return f": give --namespace {spaces[0]}" if spaces else f": start one with {LAUNCH}"

    def _message(self, topic: str) -> Any:
        if topic not in self._last:
            why = "nothing comes" if self._any(topic) else "nothing publishes"
            raise GraspnetError(f"{why} on {self.resolve_topic_name(topic)}")
        return self._last[topic]

    def _require_fresh(self, stamp: float) -> None:
        simulated = self._any(CLOCK_TOPIC)
        now = to_seconds(self._message(CLOCK_TOPIC).clock) if simulated else self.now()
        if abs(now - stamp) > STALE:
            fix = "give every node the same use_sim_time, and synchronise the machines' clocks"
            how = "old" if now > stamp else "in the future"
            raise Failed(f"its stamp is {abs(now - stamp):.1f} s {how}", fix)

    def _require_ours(self, topic: str) -> None:
        if not self._any(*_OURS):
            raise Skipped(f"none of graspnet's nodes is running: start them with {LAUNCH}")
        if not self._any(topic):
            raise Failed("it is not running", f"see why in the log of {LAUNCH}, and start it again")

    def _camera(self) -> str:
        image = self._message(topics.IMAGE)
        try:
            pixels = decode(image)
        except GraspnetError as error:
            raise Failed(str(error), "have the driver send rgb8, bgr8, mono8 or YUYV") from None
        kind = require_usable(pixels, self.cell)
        self._require_fresh(to_seconds(image.header.stamp))
        return f"{self.resolve_topic_name(topics.IMAGE)} gives {kind}, {image.encoding}"

    def _joint_states(self) -> str:
        joints = self._joints.newest()
        self._require_fresh(joints.stamp)
        try:
            self._arm.admit(joints.positions)
        except GraspnetError as error:
            raise Failed(str(error), "jog it within its limits, or correct the URDF") from None
        return "the arm's six joints and the gripper's are fresh"

    def _action(self, name: str, *kinds: type) -> str:
        if (name, kinds) not in self._servers:
            self._servers[name, kinds] = Server(self, name, *kinds)
        if problem := (server := self._servers[name, kinds]).problem():
            raise GraspnetError(problem)
        return f"{server.name} is served as {server.kind.__name__}"

    def _detector(self) -> str:
        self._require_ours(topics.DETECTIONS)
        if problem := self._message(topics.DETECTOR_STATUS).message:
            raise GraspnetError(problem)
        return f"objects in view: {len(self._message(topics.DETECTIONS).detections)}"

    def _recognizer(self) -> str:
        self._require_ours(topics.LABELS)
        found = self._message(topics.LABELS).detections
        return f"objects named: {sum(bool(each.results[0].hypothesis.class_id) for each in found)}"

    def _pick_place(self) -> str:
        self._require_ours(topics.STATUS)
        listeners = self.get_subscriptions_info_by_topic(CLOCK_TOPIC)
        own = ("pick_place", self.get_namespace())
        follows = any((each.node_name, each.node_namespace) == own for each in listeners)
        if follows != (simulated := self._any(CLOCK_TOPIC)):
            fix = f"give it use_sim_time:={str(simulated).lower()}"
            raise Failed(f"it is {'not ' * simulated}on simulated time, unlike the cell", fix)
        if self._message(topics.STOPPED).data:
            call = (
                f"ros2 service call {self.resolve_service_name(topics.RESET)} std_srvs/srv/Trigger"
            )
            raise Failed("it has been stopped", f"when all is clear, press Reset or run `{call}`")
        return f"it takes requests on {self.resolve_topic_name(topics.REQUEST)}"
