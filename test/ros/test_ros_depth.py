"""Depth images and a tilted camera with distortion, through messages and nodes."""

from array import array
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import yaml

pytest.importorskip("rclpy")

from ros_probe import probing
from ros_processes import start_node
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.detections import to_sighting
from graspnet_ros.nodes.pictures import decode, decode_depth
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.catalogue import CATALOGUE

pytestmark = pytest.mark.ros


def message(values, kind, encoding):
    data = np.array([*values, 77], kind)  # the last one pads the row
    return Image(
        height=1,
        width=len(values),
        encoding=encoding,
        is_bigendian=kind[0] == ">",
        step=data.nbytes,
        data=array("B", data.tobytes()),
    )


@pytest.mark.parametrize("order", "<>")
def test_millimetres_and_metres_are_the_same_depth(order):
    expected = [[0.6, np.nan, np.nan, np.nan]]
    millimetres = message([600, 0, 0, 0], f"{order}u2", "16UC1")
    metres = message([0.6, 0, np.nan, np.inf], f"{order}f4", "32FC1")
    for each in (millimetres, metres):
        np.testing.assert_allclose(decode_depth(each), expected, rtol=1e-6)


def test_a_picture_is_not_a_depth_image():
    with pytest.raises(GraspnetError, match="'mono8', not 16UC1"):
        decode_depth(message([1], "u1", "mono8"))


def test_the_nodes_measure_and_pick_through_a_tilted_camera(tmp_path):
    given = yaml.safe_load((Path(__file__).parents[1] / "calibration/calibrated1.yaml").read_text())
    given["simulation"]["depth_noise"] = 0.002
    del given["camera"]["background"]
    path = tmp_path / "cell.yaml"
    path.write_text(yaml.safe_dump(given))
    cell = load_cell(path)
    with probing() as probe, ExitStack() as stack:
        extras = {"pick_place": {"planner": "builtin"}, "mujoco": {"scene": "hard", "rate": 4}}
        for name in ("mujoco", "detector", "recognizer", "pick_place"):
            node = start_node(name, use_sim_time="true", cell=path, **extras.get(name, {}))
            probe.processes.append(stack.enter_context(node))
        probe.await_ready()
        assert tuple(probe.next(CameraInfo, "camera/camera_info").d) == cell.camera.distortion
        camera, mask = CameraModel(cell), decode(probe.next(Image, "mask"), "mono8")
        assert decode(probe.next(Image, "detector/image")).shape[:2] == mask.shape
        labels = probe.next(Detection2DArray, "labels").detections
        seen = [to_sighting(each, mask, cell, camera) for each in labels]
        assert any(s.label is None and s.height for s in seen)
        true = {item.name: item.height for item in CATALOGUE}
        measured = [s for s in seen if s.label and s.detection.height]
        assert len(measured) >= 4
        assert all(s.height == pytest.approx(true[s.label], abs=0.004) for s in measured)
        assert probe.fetch("red_screwdriver")["outcome"] == "placed"
        assert probe.in_bin(cell) == {"red_screwdriver"}
