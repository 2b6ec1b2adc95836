"""The task's `Eyes`, over the topics of the detector and the recognizer."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2DArray, LabelInfo

from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.detections import to_sighting
from graspnet_ros.nodes.messages import subscribe_together, to_seconds
from graspnet_ros.nodes.pictures import decode
from graspnet_ros.nodes.waiting import Patience
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.task.executor import STALE
from graspnet_ros.task.sentry import GLANCE
from graspnet_ros.task.sight import Observation

FRESH = 0.8 * STALE
"""An older picture is not worth handing to the task while a better one may come."""


class RosEyes:
    def __init__(
        self, node: BaseNode, patience: Patience, on_sight: Callable[[Observation], None]
    ) -> None:
        self._node, self._patience, self._on_sight = node, patience, on_sight
        self._camera = CameraModel(node.cell)
        self._names: list[str] = []
        self._newest: Observation | None = None
        self._problem = ""
        self._types = Detection2DArray()
        node.create_subscription(
            Detection2DArray, topics.GRASP_TYPES, self._on_types, topics.PAIRED
        )
        latched = topics.latched()
        node.create_subscription(LabelInfo, topics.LABEL_INFO, self._on_names, latched)
        node.create_subscription(DiagnosticStatus, topics.DETECTOR_STATUS, self._on_status, latched)
        subscribe_together(node, {topics.LABELS: Detection2DArray, topics.MASK: Image}, self._see)

    def names(self) -> Collection[str]:
        if not self._patience.until(lambda: self._names):
            topic = self._node.resolve_topic_name(topics.LABEL_INFO)
            raise GraspnetError(f"no recognizer has published its names on {topic}")
        return self._names

    def look(self, after: float) -> Observation:
        before = self._newest

        def good() -> bool:
            seen = self._newest
            return bool(seen and seen.stamp > after and abs(self._node.now() - seen.stamp) < FRESH)

        came, seen = self._patience.until(good), self._newest
        # Of pictures that keep coming but are stale, the task itself says what is wrong.
        coming = seen is not before and not self._problem
        if seen and (came or (coming and abs(self._node.now() - seen.stamp) > STALE)):
            return self._typed(seen)
        image, labels = map(self._node.resolve_topic_name, (topics.IMAGE, topics.LABELS))
        raise GraspnetError(
            self._problem
            or f"nothing new came on {labels} in {self._patience.seconds:g} s: check {image}, "
            "and that the detector and the recognizer are running"
        )

    def glance(self, after: float) -> Observation | None:
        seen = self._newest
        if self._problem and (seen is None or seen.stamp < after - GLANCE):  # not for one bad frame
            raise GraspnetError(self._problem)
        return seen

    def _typed(self, seen: Observation) -> Observation:
        """Grasp types are never waited for: an id outlasts a frame, so the last frame's serve."""
        types = self._types
        if abs(to_seconds(types.header.stamp) - seen.stamp) > STALE:
            return seen
        by_id = {d.id: d.results[0].hypothesis.class_id for d in types.detections if d.results}
        sightings = (
            replace(s, grasp_type=GraspType.named(by_id.get(str(s.number)))) for s in seen.sightings
        )
        return replace(seen, sightings=tuple(sightings))

    def _on_types(self, types: Detection2DArray) -> None:
        self._types = types

    def _on_names(self, info: LabelInfo) -> None:
        self._names = [each.class_name for each in info.class_map]

    def _on_status(self, status: DiagnosticStatus) -> None:
        self._problem = status.message

    def _see(self, labels: Detection2DArray, instances: Image) -> None:
        mask, cell = decode(instances, "mono8"), self._node.cell
        self._camera.require_size(mask)
        sightings = (
            to_sighting(detection, (mask == value).view(np.uint8), cell, self._camera)
            for value, detection in enumerate(labels.detections, 1)
        )
        self._newest = Observation(to_seconds(labels.header.stamp), tuple(sightings))
        self._on_sight(self._newest)
