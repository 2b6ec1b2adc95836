"""The robot as ROS sees it: with its camera, and with ros2_control's hardware and controllers."""

from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

import yaml

from graspnet_ros.cell import Cell
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.description import FINGER_JOINTS
from graspnet_ros.nodes.topics import CAMERA_FRAME
from graspnet_ros.resources import shipped
from graspnet_ros.sim.gazebo_xml import leaf, only, tag

PLUGINS = {"mock": "mock_components/GenericSystem", "gazebo": "gz_ros2_control/GazeboSimSystem"}


def ros_description(cell: Cell, arm: ArmModel, hardware: str) -> str:
    """The URDF for robot_state_publisher, from which ros2_control takes it too."""
    robot, (left, right) = fromstring(arm.urdf), FINGER_JOINTS
    only(robot, f"joint[@name='{right}']").append(tag("mimic", joint_=left))
    mount = (
        tag("parent", link_=arm.base),
        tag("child", link_=CAMERA_FRAME),
        tag("origin", xyz_=cell.camera.position, rpy_=cell.camera.rpy),
    )
    robot.append(tag("link", name_=CAMERA_FRAME))
    robot.append(tag("joint", *mount, name_="camera_mount", type_="fixed"))
    if hardware in PLUGINS:
        systems = {
            "arm": dict(zip(arm.names, cell.arm.home, strict=True)),
            "gripper": dict.fromkeys(FINGER_JOINTS, cell.gripper.opening / 2),
        }
        for system, starts in systems.items():
            joints = (_joint(name, start, name != right) for name, start in starts.items())
            driver = tag("hardware", plugin=PLUGINS[hardware])
            robot.append(tag("ros2_control", driver, *joints, name_=system, type_="system"))
    return tostring(robot, encoding="unicode")


def _joint(name: str, start: float, commanded: bool) -> Element:
    initial = leaf("param", start, name="initial_value")
    interfaces = [
        tag("state_interface", initial, name_="position"),
        tag("state_interface", name_="velocity"),
        *[tag("command_interface", name_="position")] * commanded,
    ]
    return tag("joint", *interfaces, name_=name)


def controller_settings(arm: ArmModel) -> dict[str, Any]:
    """config/controllers.yaml, with the arm's joints filled in."""
    settings: dict[str, Any] = yaml.safe_load(shipped("config/controllers.yaml").read_bytes())
    settings["/**/arm_controller"]["ros__parameters"]["joints"] = list(arm.names)
    return settings
