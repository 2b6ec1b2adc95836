"""Publishes a device, a video file or a folder of pictures as the cell's camera."""

from collections.abc import Iterator

from pydantic import PositiveFloat

from graspnet_ros.arrays import Image
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.pictures import CameraPublisher
from graspnet_ros.perception.sources import pictures


class CameraNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("camera")
        self._source = self.parameter(
            "source", "0", "A camera's number or device, a video file, a picture or a folder."
        )
        rate = self.parameter("rate", 10.0, "Pictures a second.", PositiveFloat)
        self._loop = self.parameter("loop", True, "Open the source again when it ends or fails.")
        next(self._open())  # a bad source fails now
        self._pictures = self._open()
        self._camera = CameraPublisher(self)
        self.every(1 / rate, self._publish)

    def _open(self) -> Iterator[Image]:
        return pictures(self._source, self.cell.camera.size)

    def _publish(self) -> None:
        if not self._camera.watched:
            return
        image = next(self._pictures, None)
        if image is None and self._loop:
            self._pictures = self._open()
            image = next(self._pictures)
        if image is not None:
            self._camera.publish(image, self.now())
