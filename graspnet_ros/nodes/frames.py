"""The camera's pictures, each with its depth image if the camera gives them."""

import math
from collections import deque
from collections.abc import Callable

from sensor_msgs.msg import Image

from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.messages import to_seconds

SKEW = 0.02
"""Seconds by which the stamps of a picture and of its depth image may differ."""
LAPSE = 1.0
"""Seconds without a pair, after which pictures go on alone."""


class Frames:
    """Calls `use` once at most for a picture. It waits for depth only while depth keeps coming."""

    def __init__(self, node: BaseNode, use: Callable[[Image, Image | None], None]) -> None:
        self._node, self._use = node, use
        self._images: deque[Image] = deque(maxlen=5)
        self._depths: deque[Image] = deque(maxlen=5)
        self._paired = self._used = -math.inf
        subscribe, newest = node.create_subscription, topics.sensor_data()
        self.topic: str = subscribe(Image, topics.IMAGE, self._on_image, newest).topic_name
        subscribe(Image, topics.DEPTH, self._on_depth, newest)

    def _on_image(self, image: Image) -> None:
        self._images.append(image)
        if depth := _partner(image, self._depths):
            self._paired = _stamp(image)
        elif abs(_stamp(image) - self._paired) < LAPSE:
            return
        elif len(self._depths) == self._depths.maxlen:
            self._depths.clear()
            self._node.warn(f"no image on {topics.DEPTH} has a picture's stamp: going without")
        self._used = _stamp(image)
        self._use(image, depth)

    def _on_depth(self, depth: Image) -> None:
        self._depths.append(depth)
        if image := _partner(depth, self._images):
            self._paired = _stamp(image)
            if not 0 <= self._used - self._paired < LAPSE:
                self._used = self._paired
                self._use(image, depth)


def _stamp(message: Image) -> float:
    return to_seconds(message.header.stamp)


def _partner(message: Image, others: deque[Image]) -> Image | None:
    return next((m for m in reversed(others) if abs(_stamp(m) - _stamp(message)) <= SKEW), None)
