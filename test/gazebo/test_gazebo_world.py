"""The generated world and robot. These need no Gazebo."""

import subprocess
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, parse

import numpy as np
import pinocchio as pin
import pytest

from graspnet_ros.cell import load_cell
from graspnet_ros.motion.description import FINGER_JOINTS, FINGERS, TOOL, robot_description
from graspnet_ros.sim.braking import braking
from graspnet_ros.sim.gazebo_cameras import Stream
from graspnet_ros.sim.gazebo_robot import gazebo_description
from graspnet_ros.sim.gazebo_world import write_stage, write_world
from graspnet_ros.sim.gazebo_xml import only, tag
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

CELL = load_cell()
SCENE = random_scene(CELL, DIFFICULTIES["hard"], np.random.default_rng(0))


def numbers(text: str | None) -> np.ndarray:
    return np.array(str(text).split(), float)


@pytest.fixture
def world(tmp_path: Path) -> Element:
    extra = [tag("ros2_control", name_="arm")]
    file = write_world(CELL, SCENE, tmp_path, Stream(5, "optical"), extra)
    return only(parse(file).getroot(), "world")


def test_the_world_holds_the_scene(world: Element) -> None:
    for placed in SCENE.placements:
        model = only(world, f"model[@name='{placed.item.name}']")
        assert numbers(model.findtext("pose"))[:3] == pytest.approx(placed.pose[:3, 3])
        assert [float(str(mu.text)) for mu in model.iter("mu")] == pytest.approx(
            [placed.friction] * len(model.findall("link/collision"))
        )
        assert len(model.findall("link/visual")) == len(placed.item.parts)
    fixed = {model.get("name") for model in world.findall("model[static='true']")}
    assert fixed == {"table", "camera", "overhead_camera", *CELL.places}
    assert Path(str(world.findtext(".//albedo_map"))).is_file()


def test_the_camera_streams_with_the_cells_calibration(world: Element) -> None:
    sensor = only(world, ".//sensor")
    expected = {
        "topic": "/camera/image_raw",
        "update_rate": "5",
        "camera/triggered": "false",
        "camera/optical_frame_id": "optical",
        "camera/lens/intrinsics/fx": str(CELL.camera.focal[0]),
        "camera/lens/intrinsics/cy": str(CELL.camera.principal_point[1]),
    }
    assert {path: sensor.findtext(path) for path in expected} == expected


def test_the_robot_has_only_the_controller_that_it_is_given(world: Element) -> None:
    robot = parse(str(world.findtext("include/uri"))).getroot()
    assert only(robot, "ros2_control").get("name") == "arm"
    assert not robot.findall(".//plugin") + robot.findall(".//mimic") + robot.findall(".//sensor")


def test_the_stage_senses_every_solid_that_moves(tmp_path: Path) -> None:
    stage = parse(write_stage(CELL, SCENE, tmp_path))
    robot = parse(str(stage.findtext("world/include/uri"))).getroot()
    moving = [len(link.findall("collision")) for link in robot.findall("link[collision]")][1:]
    assert len(robot.findall(".//sensor/contact/collision")) == sum(moving)


def test_the_robot_moves_as_the_planners_model_does() -> None:
    models = [pin.buildModelFromXML(f(CELL)) for f in (robot_description, gazebo_description)]
    values = dict(zip(list(models[0].names)[1:], np.linspace(0.5, 0.01, 8), strict=True))
    poses = []
    for model in models:
        data, q = model.createData(), pin.neutral(model)
        for name, value in values.items():
            q[model.joints[model.getJointId(name)].idx_q] = value
        pin.framesForwardKinematics(model, data, q)
        poses.append([data.oMf[model.getFrameId(name)].homogeneous for name in (TOOL, *FINGERS)])
    assert np.allclose(*poses)


def test_the_fingers_keep_their_outline_and_limits() -> None:
    robot, spec = fromstring(gazebo_description(CELL)), CELL.gripper
    for finger, joint, side in zip(FINGERS, FINGER_JOINTS, (1, -1), strict=True):
        solids = robot.findall(f"link[@name='{finger}']/collision")
        centers = np.array([numbers(only(s, "origin").get("xyz")) for s in solids]) * (side, 1, 1)
        halves = np.array([numbers(only(s, "geometry/box").get("size")) / 2 for s in solids])
        far = (spec.finger_thickness, spec.finger_width / 2, spec.finger_depth)
        assert (centers - halves).min(axis=0) == pytest.approx((0, -far[1], 0))
        assert (centers + halves).max(axis=0) == pytest.approx(far)
        drive = only(robot, f"joint[@name='{joint}']")
        limit, dynamics = only(drive, "limit").attrib, only(drive, "dynamics").attrib
        assert float(limit["velocity"]) == spec.speed
        assert float(limit["effort"]) + float(dynamics["friction"]) == pytest.approx(spec.force)


def test_nothing_here_imports_gazebo() -> None:
    code = "import sys; sys.modules['gz'] = None; import graspnet_ros.sim.gazebo_sim"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("velocity", [(0, 0, 0), (2, -0.5, 0)])
def test_braking_ends_at_rest_within_the_limit(velocity: tuple[float, ...]) -> None:
    stop = braking(np.ones(3), np.array(velocity, float), 12)
    assert stop.spline(0, 1) == pytest.approx(velocity)
    assert stop.spline(stop.duration, 1) == pytest.approx(0)
    hardest = np.abs(stop.spline(np.linspace(0, stop.duration), 2)).max()
    assert hardest == pytest.approx(12 * any(velocity))
