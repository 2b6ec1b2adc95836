"""The camera's pictures, with what the other nodes found in them, for the page."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.picture import STALE, Picture
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_seconds
from graspnet_ros.nodes.pictures import decode
from graspnet_ros.nodes.ros_eyes import RosEyes
from graspnet_ros.nodes.waiting import Patience
from graspnet_ros.task.sight import Observation, Sighting

KEPT = 30
"""Frames that wait for their names."""


class RosPictures:
    """Outlines are shown only on the very frame that they were found in."""

    def __init__(self, node: BaseNode, board: Board) -> None:
        self._node, self._board = node, board
        self._eyes = RosEyes(node, Patience(0), self._on_sight)
        self._frames: deque[tuple[float, Image]] = deque(maxlen=KEPT)
        """Each with the time of its coming."""
        self._seen: Observation | None = None
        self._named = self._came = time.monotonic()
        self._refusal = self._problem = ""
        self._subscriptions: dict[str, Any] = {}
        node.create_subscription(
            DiagnosticStatus, topics.DETECTOR_STATUS, self._on_status, topics.latched()
        )

    def check(self) -> None:
        """Pictures cost whoever sends them too, so they are taken only while they are wanted."""
        board, now = self._board, time.monotonic()
        self._take(topics.IMAGE, self._on_frame, board.watched)
        self._take(topics.VIEW, lambda view: board.show_view(decode(view)), board.pages > 0)
        with suppress(GraspnetError):
            board.update(names=tuple(self._eyes.names()))
        image, labels = map(self._node.resolve_topic_name, (topics.IMAGE, topics.LABELS))
        trouble = self._refusal or self._problem
        if not board.watched:
            self._frames.clear()
            self._named = self._came = now
            self._refusal = ""
        elif now > self._came + STALE - 0.5:
            trouble = f"no picture is coming on {image}"
        elif now > self._named + STALE - 1 and self._frames:
            self._show(*self._frames[-1], ())
            trouble = trouble or f"nothing comes on {labels}: check the detector and the recognizer"
        board.update(trouble=trouble)

    def _take(self, topic: str, use: Callable[[Image], None], wanted: bool) -> None:
        if wanted and topic not in self._subscriptions:
            qos = topics.sensor_data(2)
            self._subscriptions[topic] = self._node.create_subscription(Image, topic, use, qos)
        elif not wanted and topic in self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop(topic))

    def _on_status(self, status: DiagnosticStatus) -> None:
        self._problem = status.message

    def _on_frame(self, frame: Image) -> None:
        self._came = time.monotonic()
        self._frames.append((self._came, frame))
        self._pair()

    def _on_sight(self, seen: Observation) -> None:
        self._seen = seen
        self._pair()

    def _pair(self) -> None:
        for came, frame in self._frames:
            if self._seen and self._seen.stamp == to_seconds(frame.header.stamp):
                self._show(came, frame, self._seen.sightings)
                self._seen, self._named = None, time.monotonic()

    def _show(self, came: float, frame: Image, sightings: tuple[Sighting, ...]) -> None:
        age, self._refusal = self._node.now() - to_seconds(frame.header.stamp), ""
        taken, shown = min(came, time.monotonic() - age), self._board.picture
        try:
            if abs(age) > STALE:
                raise GraspnetError(
                    "the pictures are not stamped with the present time: give every node the same "
                    "use_sim_time, and check the camera's clock"
                )
            image = self._board.camera.rectify(decode(frame))
        except GraspnetError as error:
            self._refusal = str(error)
        else:
            self._board.show(Picture(image, sightings, max(taken, shown.taken if shown else 0)))
