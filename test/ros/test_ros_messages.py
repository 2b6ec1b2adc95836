"""What a detection keeps on its way through messages."""

import numpy as np
import pytest

pytest.importorskip("rclpy")

from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, ObjectHypothesis

from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.detections import add_name, instance_mask, to_message, to_sighting
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection, axes

pytestmark = pytest.mark.ros
WEDGE = np.array([(-60, -14), (70, -5), (70, 5), (-60, 14)], float)


def wedge(angle, center=(300.3, 200.6), clipped=False):
    return Detection.from_outline(WEDGE @ axes(angle) + center, clipped)


def sent(detection, cell, label="pen", height=None):
    camera, message = CameraModel(cell), to_message(7, detection, Header())
    add_name(message, ObjectHypothesis(class_id=label, score=0.9), height, cell, camera)
    received = deserialize_message(serialize_message(message), Detection2D)
    return to_sighting(received, instance_mask([detection], camera.size), cell, camera)


@pytest.mark.parametrize("angle", np.linspace(0.1, 6, 8))
def test_an_outline_survives_the_mask_to_within_a_pixel(cell, angle):
    before = wedge(angle)
    after = sent(before, cell).detection
    assert after.center == pytest.approx(before.center, abs=0.5)
    assert (after.length, after.width) == pytest.approx((before.length, before.width), abs=1)
    assert after.area == pytest.approx(before.area, rel=0.02)


@pytest.mark.parametrize(("label", "height", "clipped"), [("pen", 0.021, True), ("", None, False)])
def test_number_name_height_and_clipping_survive(cell, label, height, clipped):
    after = sent(wedge(1.0, clipped=clipped), cell, label, height)
    assert (after.number, after.label, after.score) == (7, label or None, 0.9)
    assert (after.height, after.detection.clipped) == (pytest.approx(height), clipped)


@pytest.mark.parametrize("height", [-0.01, float("nan"), 5.0])
def test_an_impossible_height_is_refused(cell, height):
    with pytest.raises(GraspnetError, match="#7"):
        sent(wedge(0), cell, height=height)


def test_the_mask_keeps_an_object_that_lies_within_another_or_over_the_edge():
    small = Detection.from_outline(WEDGE / 10 + (300, 200))
    mask = instance_mask([small, wedge(0), wedge(0, (0, 479))], (640, 480))
    assert (mask[200, 300], mask[200, 260], mask[479, 0]) == (1, 2, 3)
