"""Camera, detector and recognizer in one process."""

from collections.abc import Collection

from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.task.hardware import Arm, Camera
from graspnet_ros.task.sight import Observation, Sighting
from graspnet_ros.task.watcher import Watcher


class CameraEyes:
    """`Eyes` that take a picture when asked. `typer` is a recognizer of grasp types."""

    def __init__(
        self,
        camera: Camera,
        arm: Arm,
        watcher: Watcher,
        recognizer: Recognizer,
        typer: Recognizer | None = None,
    ) -> None:
        self._camera, self._arm, self._watcher, self._recognizer = camera, arm, watcher, recognizer
        self._typer = typer
        self._newest: Observation | None = None

    def names(self) -> Collection[str]:
        return self._recognizer.labels

    def look(self, after: float) -> Observation:
        frame, self._newest = self._camera.capture(), None
        found = self._watcher.watch(frame.image, self._arm.joints(), frame.depth)
        scale, heights = self._watcher.camera.scale, self._recognizer.heights
        view = self._watcher.view, list(found.values()), scale
        namings = self._recognizer.name(*view)
        typings = self._typer.name(*view) if self._typer else []
        kinds = [GraspType.named(typing.label) for typing in typings] or [None] * len(found)
        sightings = []
        for (number, detection), name, kind in zip(found.items(), namings, kinds, strict=True):
            height = detection.height or heights.get(name.label or "")
            sightings.append(Sighting(number, detection, name.label, name.score, height, kind))
        self._newest = Observation(frame.stamp, tuple(sightings))
        return self._newest

    def glance(self, after: float) -> Observation:
        if self._newest is None or self._newest.stamp <= after:
            frame, self._newest = self._camera.capture(), None
            found = self._watcher.find(frame.image, self._arm.joints(), frame.depth)
            sightings = (Sighting(0, each, None, 0.0, each.height) for each in found)
            self._newest = Observation(frame.stamp, tuple(sightings))
        return self._newest
