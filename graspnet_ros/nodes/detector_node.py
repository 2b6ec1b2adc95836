"""From the camera's pictures to numbered detections, their crops and an instance mask."""

import math
import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from pydantic import PositiveFloat
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.detections import MOST, add_top, instance_mask, to_message
from graspnet_ros.nodes.frames import Frames
from graspnet_ros.nodes.joint_states import JointStates
from graspnet_ros.nodes.messages import to_seconds
from graspnet_ros.nodes.pacer import Pacer
from graspnet_ros.nodes.pictures import decode, decode_depth, encode
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.images import read_image
from graspnet_ros.task.watcher import Watcher

SILENCE = 3.0
"""Seconds without a picture before that is reported."""


class DetectorNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("detector")
        about = f"A picture of the empty table; empty for {topics.BACKGROUND}, or the cell's."
        background = self.path_parameter("background", about)
        about = "Most pictures looked at in a second; the rest are skipped."
        self._pacer = Pacer(self.parameter("max_rate", 30.0, about, PositiveFloat))
        self._arm = ArmModel(self.cell)
        empty = background or self.cell.camera.background
        still = self.parameter("still", False, "Whether the pictures are known not to be live.")
        self._watcher = Watcher(self.cell, self._arm, read_image(empty) if empty else None, still)
        self._joints = JointStates(self, self._arm.names)
        self._came = time.monotonic()
        self._problem: str | None = None

        publisher, subscribe = self.create_publisher, self.create_subscription
        self._detections = publisher(Detection2DArray, topics.DETECTIONS, topics.PAIRED)
        self._crops = {
            side: publisher(Image, topic, topics.PAIRED)
            for side, topic in topics.CROP_TOPICS.items()
        }
        self._masks = publisher(Image, topics.MASK, topics.PAIRED)
        self._views = publisher(Image, topics.RECTIFIED, topics.PAIRED)
        self._status = publisher(DiagnosticStatus, topics.DETECTOR_STATUS, topics.latched())
        if background is None:
            subscribe(Image, topics.BACKGROUND, self._on_background, topics.latched())
        newest = topics.sensor_data()
        self.on_demand(subscribe(CameraInfo, topics.CAMERA_INFO, self._on_info, newest))
        self._topic = Frames(self, self._on_image).topic
        self.every(1.0, self._check_silence)

    def _on_background(self, message: Image) -> None:
        self._watcher.use_background(decode(message))

    def _on_info(self, info: CameraInfo) -> None:
        """The cell file is the calibration; a driver that has another one is worth a warning."""
        theirs, ours = info.k[0], self.cell.camera.focal[0]
        if theirs > 0 and not math.isclose(theirs, ours, rel_tol=0.02):
            self.warn(
                f"the focal length is {theirs:.0f} in camera_info, but {ours:.0f} in the cell"
            )

    def _on_image(self, message: Image, depth: Image | None) -> None:
        header, self._came = message.header, time.monotonic()
        try:
            raw = decode(message)
            if raw.size and not self._pacer.admits(raw):
                return
            joints = self._joints.nearest(to_seconds(header.stamp))
            watched = self._watcher.watch(raw, joints, depth and decode_depth(depth))
            if len(watched) > MOST:
                raise GraspnetError(f"it shows {len(watched)} objects, and {MOST} is the most")
        except GraspnetError as error:
            self._report(f"a frame on {self._topic} is refused: {error}")
            return
        self._report("")
        found, image, camera = list(watched.values()), self._watcher.view, self._watcher.camera
        detections = [to_message(*numbered, header) for numbered in watched.items()]
        for detection, sent in zip(found, detections, strict=True):
            if detection.height is not None:
                add_top(sent, detection.height, self.cell, camera)
        if self._views.get_subscription_count():
            self._views.publish(encode(image, header))
        self._masks.publish(encode(instance_mask(found, camera.size), header))
        for side, publisher in self._crops.items():
            if not publisher.get_subscription_count():
                continue
            crops = np.array([crop(image, detection, side) for detection in found], np.uint8)
            publisher.publish(encode(crops.reshape(-1, side, 3), header))
        self._detections.publish(Detection2DArray(header=header, detections=detections))

    def _check_silence(self) -> None:
        if time.monotonic() > self._came + SILENCE:
            self._report(f"no picture is coming on {self._topic}")

    def _report(self, problem: str) -> None:
        """Publish each change, so that pick_place can say why it sees nothing."""
        if problem != self._problem:
            self._problem = problem
            level = DiagnosticStatus.ERROR if problem else DiagnosticStatus.OK
            name = self.get_name()
            self._status.publish(DiagnosticStatus(level=level, name=name, message=problem))
            if problem:
                self.warn(problem)
