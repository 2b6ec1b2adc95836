"""Gives each detection a name or a grasp type, by its crop and its size."""

from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2DArray, LabelInfo, ObjectHypothesis, VisionClass

from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.learning.taught_file import is_shipped, own_model
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.detections import add_name
from graspnet_ros.nodes.messages import subscribe_together
from graspnet_ros.nodes.pictures import decode
from graspnet_ros.perception.camera import CameraModel

FOLLOW = 0.25
"""Seconds between looks at the model file."""


class RecognizerNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        about = (
            "The model file; empty for the shipped one. A shipped one gains your taught objects."
        )
        model, self._camera = self.path_parameter("model", about), CameraModel(self.cell)
        self._recognizer = Recognizer(model)
        namer, side = self._recognizer.current(), self._recognizer.side
        if side not in topics.CROP_TOPICS:
            sides = " or ".join(map(str, topics.CROP_TOPICS))
            raise GraspnetError(f"{model} takes crops of {side} pixels, not of {sides}")
        topic = (
            topics.GRASP_TYPES if all(map(GraspType.named, namer.model.labels)) else topics.LABELS
        )
        self._labels = self.create_publisher(Detection2DArray, topic, topics.PAIRED)
        if topic == topics.LABELS:
            if model is None or is_shipped(model):
                self._recognizer = Recognizer(own_model(), base=model)
            self._info = self.create_publisher(LabelInfo, topics.LABEL_INFO, topics.latched())
            self._told: tuple[tuple[str, ...] | None, str] = (None, "")
            self._follow()
            self.every(FOLLOW, self._follow)
        kinds = {topics.DETECTIONS: Detection2DArray, topics.CROP_TOPICS[side]: Image}
        subscribe_together(self, kinds, self._name)

    def _follow(self) -> None:
        """Tell of each change to the model file: the new names, or what is wrong with it."""
        labels, problem = self._recognizer.labels, self._recognizer.problem
        if labels != self._told[0]:
            names = [VisionClass(class_id=n, class_name=name) for n, name in enumerate(labels)]
            self._info.publish(LabelInfo(class_map=names))
        if problem and problem != self._told[1]:
            self.warn(problem)
        self._told = labels, problem

    def _name(self, message: Detection2DArray, stack: Image) -> None:
        found, side, scale = message.detections, stack.width, self._camera.scale
        if stack.height != len(found) * side:
            raise GraspnetError(f"{side}x{stack.height} pixels are not {len(found)} square crops")
        crops = list(decode(stack).reshape(len(found), side, side, 3))
        sizes = [(each.bbox.size_x * scale, each.bbox.size_y * scale) for each in found]
        for detection, naming in zip(found, self._recognizer.recognize(crops, sizes), strict=True):
            name = ObjectHypothesis(class_id=naming.label or "", score=naming.score)
            height = self._recognizer.heights.get(name.class_id)
            add_name(detection, name, height, self.cell, self._camera)
        self._labels.publish(message)
