"""Camera, detector and recognizer in one process."""

from collections.abc import Collection

from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.crops import crop
from graspnet_ros.task.hardware import Arm, Camera
from graspnet_ros.task.sight import Observation, Sighting
from graspnet_ros.task.watcher import Watcher


class CameraEyes:
    """`Eyes` that take a picture when asked."""

    def __init__(self, camera: Camera, arm: Arm, watcher: Watcher, recognizer: Recognizer) -> None:
        self._camera, self._arm, self._watcher, self._recognizer = camera, arm, watcher, recognizer

    def names(self) -> Collection[str]:
        return self._recognizer.labels

    def look(self, after: float) -> Observation:
        frame = self._camera.capture()
        found = self._watcher.watch(frame.image, self._arm.joints())
        scale, heights = self._watcher.camera.scale, self._recognizer.heights
        namings = self._recognizer.recognize(
            [crop(frame.image, detection) for detection in found.values()],
            [(detection.length * scale, detection.width * scale) for detection in found.values()],
        )
        sightings = (
            Sighting(number, detection, name.label, name.score, heights.get(name.label or ""))
            for (number, detection), name in zip(found.items(), namings, strict=True)
        )
        return Observation(frame.stamp, tuple(sightings))
