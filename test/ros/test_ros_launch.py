"""Both launch files through `ros2 launch`, on a full installation that has built this package."""

import json
import os
import re
import subprocess
import uuid
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

pytest.importorskip("rclpy")

from rcl_interfaces.srv import GetParameters
from ros_probe import LATCHED, probing
from ros_processes import Process, own_domain
from std_msgs.msg import String

from graspnet_ros.cell import load_cell
from graspnet_ros.geometry import quaternion, transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.resources import shipped
from graspnet_ros.sim.catalogue import CATALOGUE

pytestmark = pytest.mark.fullros
NAMES = {item.name for item in CATALOGUE}
UR5E = shipped("config/ur5e.yaml")


@contextmanager
def launch(*words):
    """At a terminal: without one, launch passes on a Ctrl-C that its processes have had already."""
    keyboard, terminal = os.openpty()
    try:
        with Process("ros2", "launch", "graspnet_ros", *words, stdin=terminal) as process:
            yield process
    finally:
        os.close(keyboard)
        os.close(terminal)


@contextmanager
def launched(*words):
    """Afterwards, Ctrl-C must end every process cleanly."""
    with probing() as probe, launch(*words) as process:
        probe.processes.append(process)
        probe.await_ready()
        yield probe
        process.assert_ends_cleanly()
        assert "process has died" not in process.output and "escalating" not in process.output
        for pid in re.findall(r"process started with pid \[(\d+)\]", process.output):
            with pytest.raises(ProcessLookupError):
                os.kill(int(pid), 0)


def assert_arm_and_camera_are_on_tf(probe, cell, arm):
    import tf2_ros

    frames = tf2_ros.Buffer()
    listener, newest = tf2_ros.TransformListener(frames, probe), tf2_ros.Time()
    expected = {
        "camera_optical_frame": transform(cell.camera.position, cell.camera.rpy),
        "tool": arm.base_T_tool(arm.home),
    }
    probe.until(lambda: all(frames.can_transform(arm.base, name, newest) for name in expected))
    probe.until(lambda: frames.can_transform(arm.base, "finger_right", newest))
    for name, pose in expected.items():
        found = frames.lookup_transform(arm.base, name, newest).transform
        at, turn = found.translation, found.rotation
        assert (at.x, at.y, at.z) == pytest.approx(pose[:3, 3], abs=0.002)
        assert abs(quaternion(pose) @ (turn.x, turn.y, turn.z, turn.w)) > 0.9999
    listener.unregister()


def fetch_all(probe):
    for name in sorted(NAMES):
        result = probe.fetch(name)
        assert result["outcome"] == "placed", result


def test_bringup_places_all_six_with_moveit(cell, arm):
    with launched("bringup.launch.py") as probe:
        assert_arm_and_camera_are_on_tf(probe, cell, arm)
        fetch_all(probe)
        assert probe.in_bin(cell) == NAMES
        assert "with the moveit planner" in probe.processes[0].output


@pytest.mark.parametrize("file", [["bringup.launch.py"], ["gazebo.launch.py", "headless:=true"]])
def test_a_ur5e_needs_only_its_cell_file_and_the_page_is_served(file, monkeypatch):
    monkeypatch.setenv("GZ_PARTITION", uuid.uuid4().hex)
    arm = ArmModel(cell := load_cell(UR5E))
    with launched(*file, f"cell:={UR5E}", "gui:=true", "gui_port:=0") as probe:
        probe.joints(lambda joints: abs(joints[arm.names[0]] - arm.home[0]) < 0.001)
        assert_arm_and_camera_are_on_tf(probe, cell, arm)
        result = probe.fetch("battery")
        assert result["outcome"] == "placed", result
        page = probe.until(lambda: re.search(r"page is at (\S+)", probe.processes[0].output))
        with build_opener(ProxyHandler({})).open(page[1], timeout=60) as answer:
            assert b"<html" in answer.read().lower()


def test_gazebo_places_all_six_with_moveit(cell, arm, monkeypatch):
    monkeypatch.setenv("GZ_PARTITION", uuid.uuid4().hex)
    with launched("gazebo.launch.py", "headless:=true") as probe:
        probe.joints(lambda joints: abs(joints[arm.names[0]] - arm.home[0]) < 0.001)
        assert_arm_and_camera_are_on_tf(probe, cell, arm)
        fetch_all(probe)
        echo = ["gz", "topic", "-e", "-n", "1", "--json-output", "-t", "/world/cell/pose/info"]
        poses = json.JSONDecoder().raw_decode(subprocess.check_output(echo, text=True, timeout=60))
        found = {pose["name"]: pose["position"] for pose in poses[0]["pose"]}
        place = cell.places["bin"]
        for at in (found[name] for name in NAMES):
            offset = np.subtract((at["x"], at["y"]), place.center)
            assert (np.abs(offset) < np.divide(place.size, 2)).all() and at["z"] < place.rim


def test_mock_hardware_follows_a_planned_trajectory(cell, arm):
    """It has nothing to grip, so the arm goes down to the pictured object and finds nothing."""
    with launched("bringup.launch.py", "hardware:=mock") as probe:
        assert_arm_and_camera_are_on_tf(probe, cell, arm)
        serial = probe.send("battery")

        def at_the_table(joints):
            x, y, z = arm.base_T_tool([joints[name] for name in arm.names])[:3, 3]
            return cell.work_area.contains(x, y) and z < 0.004

        probe.joints(lambda now: at_the_table(now) or probe.statuses(serial=serial, phase="done"))
        result = probe.outcome(serial)
        assert result["outcome"] == "missed" and "closed on nothing" in result["reason"]


def test_external_is_slow_and_leaves_the_driver_its_description(tmp_path):
    (file := tmp_path / "cell.yaml").write_text(
        UR5E.read_text().replace("\ncamera:", "\ncamera:\n  calibration: {error: 0.001}")
    )
    with (
        probing() as probe,
        launch("bringup.launch.py", "hardware:=external", f"cell:={file}") as it,
    ):
        probe.processes.append(it)
        assert "ur5e" in probe.next(String, "cell_description", qos=LATCHED).data
        result = probe.fetch("battery")
        assert "no controller serves the action /scaled_joint_traj" in result["reason"], result
        asked = GetParameters.Request(names=["speed"])
        (speed,) = probe.call("pick_place/get_parameters", GetParameters, asked).values
        assert speed.double_value == 0.1 and not probe.count_publishers("robot_description")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["planner:=ompl"], "moveit.*builtin"),
        (["cell:=nowhere.yaml"], "cell file nowhere.yaml: No such file"),
        (["hardware:=external"], "moves a real arm: give its cell file"),
        (["hardware:=external", f"cell:={UR5E}"], "no calibration: run `graspnet calibrate`"),
    ],
)
def test_a_wrong_argument_starts_nothing(words, message):
    with own_domain(), launch("bringup.launch.py", *words) as process:
        assert process.wait() != 0
        assert re.search(message, process.output) and "process started" not in process.output
