"""What the installation from wheels replaces, compared with a full ROS 2 Jazzy."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from build_types import TYPES, write_package

pytestmark = pytest.mark.fullros

# cv_bridge is built for NumPy 1, so it runs on ROS's own Python.
CV_BRIDGE = """
import sys, pathlib, cv_bridge, rclpy.serialization, sensor_msgs.msg
for file in pathlib.Path(sys.argv[1]).glob("*.cdr"):
    message = rclpy.serialization.deserialize_message(file.read_bytes(), sensor_msgs.msg.Image)
    pixels = cv_bridge.CvBridge().imgmsg_to_cv2(message, "rgb8")
    file.with_suffix(".rgb").write_bytes(pixels.tobytes())
"""


def test_decoded_images_equal_cv_bridge_s(tmp_path):
    from rclpy.serialization import serialize_message
    from ros_pictures import ENCODERS, as_message

    from graspnet_ros.nodes.pictures import decode

    rgb = np.random.default_rng(0).integers(0, 256, (308, 410, 3), np.uint8)
    messages = {f"{name}-{pad}": as_message(rgb, name, pad) for name in ENCODERS for pad in (0, 12)}
    for name, message in messages.items():
        (tmp_path / f"{name}.cdr").write_bytes(serialize_message(message))
    subprocess.run([Path(sys.base_prefix, "bin/python3"), "-c", CV_BRIDGE, tmp_path], check=True)
    theirs = {name: (tmp_path / f"{name}.rgb").read_bytes() for name in messages}
    assert [name for name in messages if decode(messages[name]).tobytes() != theirs[name]] == []


def hashes(file):
    return {
        row["type_name"]: row["hash_string"] for row in json.loads(file.read_text())["type_hashes"]
    }


@pytest.mark.parametrize("package", TYPES)
def test_generated_types_have_the_real_packages_hashes(package, tmp_path):
    from ament_index_python import get_package_share_path

    write_package(package, tmp_path)
    build, target = tmp_path / "build", f"{package}__rosidl_generator_type_description"
    python = f"-DPython3_EXECUTABLE={Path(sys.base_prefix, 'bin/python3')}"
    subprocess.run(
        ["cmake", "-S", tmp_path, "-B", build, python, "-DBUILD_TESTING=OFF"], check=True
    )
    subprocess.run(["cmake", "--build", build, "--target", target], check=True)
    ours, real = (
        build / "rosidl_generator_type_description" / package,
        get_package_share_path(package),
    )
    for name in TYPES[package]:
        assert hashes(ours / f"{name}.json") == hashes(real / f"{name}.json"), name
