"""Between the core's detections and vision_msgs, with outlines in an instance mask."""

from dataclasses import replace

import cv2
import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, ObjectHypothesis, ObjectHypothesisWithPose

from graspnet_ros.arrays import Mask
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply
from graspnet_ros.nodes.messages import to_vector
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection, axes
from graspnet_ros.task.sight import Sighting

MOST = 255
"""Objects in one frame: as many as the mask has values."""
CLIPPED = "clipped"
"""A last result of this class, with score 0, marks an object that is only partly seen."""
TOP = "top"
"""A result of this class, with score 0, is at the middle of the top that a depth image showed."""
_FINE = 7  # samples along a pixel's side; fillPoly errs outwards by half a sample


def to_message(number: int, detection: Detection, header: Header) -> Detection2D:
    """The box lies along the object's long axis."""
    message, turn = Detection2D(header=header, id=str(number)), axes(detection.angle)
    points, box = detection.outline @ turn.T, message.bbox
    middle = (points.min(axis=0) + points.max(axis=0)) / 2 @ turn
    box.center.position.x, box.center.position.y = middle.tolist()
    box.center.theta, box.size_x, box.size_y = detection.angle, detection.length, detection.width
    if detection.clipped:
        message.results = [ObjectHypothesisWithPose(hypothesis=ObjectHypothesis(class_id=CLIPPED))]
    return message


def instance_mask(detections: list[Detection], size: tuple[int, int]) -> Mask:
    """A pixel holds 1 + the index of the detection whose outline holds its centre, else 0."""
    mask = np.zeros(size[::-1], np.uint8)
    for index, detection in sorted(enumerate(detections), key=lambda pair: -pair[1].area):
        x0, y0, x1, y1 = np.ceil(detection.box).astype(int).clip(0, size * 2)
        fine = np.zeros(((y1 - y0) * _FINE, (x1 - x0) * _FINE), np.uint8)
        corners = np.rint((detection.outline - (x0, y0)) * _FINE).astype(np.int32)
        cv2.fillPoly(fine, [corners], (1,))
        mask[y0:y1, x0:x1][fine[::_FINE, ::_FINE] != 0] = index + 1
    return mask


def add_top(message: Detection2D, height: float, cell: Cell, camera: CameraModel) -> None:
    """Pass on a measured height."""
    add_name(message, ObjectHypothesis(class_id=TOP), height, cell, camera)


def add_name(
    message: Detection2D,
    name: ObjectHypothesis,
    height: float | None,
    cell: Cell,
    camera: CameraModel,
) -> None:
    """Make it the first result. A height goes as a position: the middle of the top.

    One that was measured goes in place of `height`.
    """
    result = ObjectHypothesisWithPose(hypothesis=name)
    if tops := [other for other in message.results if other.hypothesis.class_id == TOP]:
        result.pose = tops[0].pose
    elif height is not None:
        pixel = message.bbox.center.position
        camera_T_base = np.asarray(np.linalg.inv(camera.base_T_camera), float)
        top = [*camera.locate((pixel.x, pixel.y), height), cell.table.height + height]
        result.pose.pose.position = to_vector(apply(camera_T_base, top), Point)
    message.results = [result, *message.results]


def to_sighting(message: Detection2D, pixels: Mask, cell: Cell, camera: CameraModel) -> Sighting:
    """From a named detection, and its part of the instance mask."""
    if not (message.id.isdecimal() and message.results and pixels.any()):
        raise GraspnetError("a detection needs a number as its id, a result and pixels in the mask")
    first, *others = message.results
    marks = {result.hypothesis.class_id for result in others}
    top, name, height = first.pose.pose.position, first.hypothesis, None
    if top.z != 0:
        height = float(apply(camera.base_T_camera, (top.x, top.y, top.z))[2] - cell.table.height)
        if not 0 < height < camera.base_T_camera[2, 3] - cell.table.height:
            raise GraspnetError(f"the top of #{message.id} is not between the table and the camera")
    measured = height if TOP in marks else None
    detection = replace(Detection.from_mask(pixels, CLIPPED in marks), height=measured)
    return Sighting(int(message.id), detection, name.class_id or None, name.score, height)
