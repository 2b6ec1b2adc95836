"""The best grasp of an object in a photo, in pixels."""

from collections.abc import Sequence

from graspnet_ros.arrays import Image
from graspnet_ros.cell import Cell
from graspnet_ros.grasping.jaw import Grasp, Jaw
from graspnet_ros.grasping.ranking import best_grasps, find_grasps
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection

OTHER_SIZES = (1.5, 2.25, 3.4, 0.6)
"""Of the jaw, tried in turn when no grasp fits and the scale is only a guess."""


class PhotoGrasper:
    """The cell's gripper over photos whose `scale`, in metres a pixel, may be unknown."""

    def __init__(self, cell: Cell, scale: float | None = None) -> None:
        camera = CameraModel(cell)
        self._jaw, self._scale, self._view = Jaw.of(cell), scale, camera.scale * max(camera.size)

    def scale(self, image: Image) -> float:
        """The given one; else the photo is taken to be as wide as the view of the cell's camera."""
        return self._scale or self._view / max(image.shape[:2])

    def best(self, image: Image, target: Detection, objects: Sequence[Detection]) -> Grasp | None:
        """None if `target` cannot be held, or the other `objects` leave no room."""
        neighbours = [other.outline for other in objects if other is not target]
        for size in (1,) if self._scale else (1, *OTHER_SIZES):
            jaw = self._jaw.scaled(size / self.scale(image))
            if grasp := next(find_grasps(target.outline, neighbours, jaw), None):
                return grasp
        return None

    def each(self, image: Image, objects: Sequence[Detection]) -> list[Grasp | None]:
        """`best` for every object, in much less time."""
        jaw = self._jaw.scaled(1 / self.scale(image))
        grasps = best_grasps([found.outline for found in objects], jaw)
        if self._scale:
            return grasps
        pairs = zip(grasps, objects, strict=True)
        return [grasp or self.best(image, found, objects) for grasp, found in pairs]
