"""The detector, set up for a cell."""

from graspnet_ros.arrays import Image
from graspnet_ros.cell import Cell
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.tracker import Tracker
from graspnet_ros.task.arm_mask import ArmMask
from graspnet_ros.task.hardware import Joints


class Watcher:
    """Finds and numbers the objects in the cell's work area, leaving out the robot."""

    def __init__(self, cell: Cell, arm: ArmModel, background: Image | None) -> None:
        self.camera = CameraModel(cell)
        if background is not None:
            self.camera.require_size(background)
        self._detector = Detector(background, self.camera.work_area)
        self._arm_mask, self._tracker = ArmMask(self.camera, arm), Tracker()

    def watch(self, image: Image, joints: Joints | None) -> dict[int, Detection]:
        """Each object by its number. `joints` is the robot as the picture was taken, if known."""
        self.camera.require_size(image)
        hidden = None if joints is None else self._arm_mask(joints.positions, joints.opening)
        found = self._detector.detect(image, hidden)
        return dict(zip(self._tracker.follow(found, hidden), found, strict=True))
