"""The detector, set up for a cell."""

from functools import cached_property

import numpy as np

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.newcomers import Newcomers
from graspnet_ros.perception.raised import with_depth
from graspnet_ros.perception.relief import Surveyor
from graspnet_ros.perception.robot_shadow import is_robot_shadow
from graspnet_ros.perception.tracker import Tracker
from graspnet_ros.task.arm_mask import ArmMask
from graspnet_ros.task.hardware import Joints
from graspnet_ros.task.landmarks import Landmarks
from graspnet_ros.task.liveness import Liveness


class Watcher:
    """Finds and numbers the objects in the cell's work area, leaving out the robot.

    It takes the camera's raw pictures, and its detections are in the pixels of `view`.
    """

    view: Image
    """The picture that was watched last, rectified."""

    def __init__(
        self, cell: Cell, arm: ArmModel, background: Image | None, still: bool = False
    ) -> None:
        """`still` if the pictures are known not to be live."""
        self.camera, self._table, self._still = CameraModel(cell), cell.table.height, still
        self._robot: Mask | None = None
        self._arm_mask, self._tracker = ArmMask(self.camera, arm), Tracker()
        self.use_background(background)

    def use_background(self, background: Image | None) -> None:
        """Take another picture of the empty table. No number is ever given out again."""
        empty = None if background is None else self.camera.rectify(background)
        self._detector = Detector(empty, self.camera.work_area)
        self._newcomers = Newcomers(self.camera.work_area, self.camera.scale)
        self._liveness = Liveness(empty, self._still)
        self._landmarks = None if empty is None else Landmarks(empty, self.camera.scale)
        self._tracker.follow([])

    def watch(
        self, image: Image, joints: Joints | None, depth: Floats | None = None
    ) -> dict[int, Detection]:
        """Each object by its number. `joints` is the robot as the picture was taken, if known.

        `depth` is aligned to the picture, in metres along the optical axis.
        """
        found = self.find(image, joints, depth)
        if self._landmarks is not None:
            self._landmarks.require(self.view)
        return dict(zip(self._tracker.follow(found, self._robot), found, strict=True))

    def find(self, image: Image, joints: Joints | None, depth: Floats | None) -> list[Detection]:
        """The objects, without numbers. Raises if the picture is dark or frozen."""
        self.view = self.camera.rectify(image)
        robot = None if joints is None else self._arm_mask(joints.positions, joints.opening)
        self._robot = robot
        self._liveness.require(self.view, robot)
        hidden = _either(robot, self.camera.view.unseen)
        found, area = self._detector.detect(self.view, hidden), self.camera.work_area
        if robot is not None:
            found = [each for each in found if not is_robot_shadow(each, self.view, robot, area)]
        if depth is not None:
            hidden = np.zeros_like(area) if hidden is None else hidden
            if relief := self._surveyor.relief(depth, hidden):
                found = with_depth(found, relief, self.camera, hidden)
        return found if self._still else found + self._newcomers.find(self.view, found, hidden)

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor(self.camera, self._table)


def _either(one: Mask | None, other: Mask | None) -> Mask | None:
    return one if other is None else other if one is None else one | other
