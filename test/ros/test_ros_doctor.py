"""The doctor's ROS checks, against drivers and nodes that the test serves over real DDS."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest

pytest.importorskip("rclpy")

from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.action import ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from ros_pictures import as_message
from ros_probe import LATCHED, probing
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Bool
from vision_msgs.msg import Detection2DArray

from graspnet_ros.doctor.node import DoctorNode

pytestmark = pytest.mark.ros
ARM, GRIPPER = "arm_controller/follow_joint_trajectory", "gripper_controller/gripper_cmd"
GREY = np.full((480, 640, 3), 120, np.uint8)


@pytest.fixture(autouse=True)
def domain():
    with probing():
        yield


@contextmanager
def serving(messages, actions=(), delay=0, namespace="/"):
    """A node that keeps publishing `messages`, by topic. Afterwards, it has been sent no goal."""
    node, spinner, goals = Node("pick_place", namespace=namespace), SingleThreadedExecutor(), []
    publishers = {
        topic: node.create_publisher(type(m), topic, LATCHED) for topic, m in messages.items()
    }
    servers = [ActionServer(node, kind, name, goals.append) for name, kind in actions]

    def publish():
        for topic, message in messages.items():
            if hasattr(message, "header"):
                message.header.stamp = node.get_clock().now().to_msg()
                message.header.stamp.sec -= delay
            publishers[topic].publish(message)

    node.create_timer(0.1, publish)
    spinner.add_node(node)
    ending = threading.Event()
    thread = threading.Thread(
        target=lambda: [spinner.spin_once(0.05) for _ in iter(ending.is_set, True)]
    )
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join()
        for server in servers:
            server.destroy()
        node.destroy_node()
    assert not goals


def findings(cell, real=False, seconds=1.5):
    node = DoctorNode(cell, real)
    try:
        return {f.check: f"{f.status}: {f.detail}; {f.fix}" for f in node.examine(seconds)}
    finally:
        node.destroy_node()


def assert_says(found, **wanted):
    for check, parts in wanted.items():
        text = found[check if check in found else check.replace("_", " ")]
        assert all(part in text for part in parts.split("|")), found


@pytest.fixture
def drivers(arm):
    joints = JointState(name=[*arm.names, "finger_left_joint"], position=[*arm.home, 0.03])
    return {"camera/image_raw": as_message(GREY, "bgr8"), "joint_states": joints}


@pytest.mark.parametrize("kind", [ParallelGripperCommand, GripperCommand])
def test_sound_drivers_pass_with_either_gripper_action(cell, drivers, kind):
    with serving(drivers, [(ARM, FollowJointTrajectory), (GRIPPER, kind)]):
        found = findings(cell, True, 6)
    assert_says(found, camera_topic="ok", joint_states="ok", arm_action="ok")
    assert_says(found, gripper_action=f"ok|as {kind.__name__}", detector="skipped|ros2 launch")


def test_nothing_running_fails_only_a_real_cell(cell):
    with serving({}, namespace="/cell_c"):
        assert_says(findings(cell), ROS_topics="skipped|--namespace /cell_c")
    assert_says(
        findings(cell, True, 0.2),
        camera_topic="failed|/camera/image_raw|remap",
        joint_states="failed|joint_state_broadcaster",
        arm_action=f"failed|{ARM}|list_controllers",
        gripper_action=f"failed|{GRIPPER}|gripper.action",
    )


def test_wrong_sizes_joints_and_action_names(cell, drivers):
    drivers["camera/image_raw"] = as_message(GREY[:240, :320])
    drivers["joint_states"].name[-1] = "knuckle"
    twice = [(GRIPPER, GripperCommand)] * 2
    with serving(drivers, [("ur/follow", FollowJointTrajectory), *twice]):
        assert_says(
            findings(cell),
            camera_topic="failed|320x240|640x480",
            joint_states="failed|finger_left_joint|knuckle|gripper.joint",
            arm_action="failed|/ur/follow",
            gripper_action="failed|several controllers",
        )


def test_old_stamps_a_refusing_detector_and_a_stopped_task(cell, drivers):
    nodes = {
        "detections": Detection2DArray(),
        "detector/status": DiagnosticStatus(message="a frame is refused"),
        "pick_place/status": DiagnosticStatus(),
        "pick_place/stopped": Bool(data=True),
    }
    with serving(drivers | nodes, delay=5):
        assert_says(
            findings(cell),
            camera_topic="failed|s old|use_sim_time",
            joint_states="failed|s old",
            detector="failed|a frame is refused",
            recognizer="failed|not running",
            pick_place="failed|stopped|pick_place/reset",
        )


def test_an_unknown_encoding_and_a_task_on_the_wrong_clock(cell):
    image = Image(height=480, width=640, encoding="h264")
    messages = {
        "/clock": Clock(),
        "camera/image_raw": image,
        "pick_place/status": DiagnosticStatus(),
    }
    with serving(messages):
        assert_says(
            findings(cell), camera_topic="failed|h264|rgb8", pick_place="failed|use_sim_time:=true"
        )


def test_a_joint_past_its_limit(cell, arm, drivers):
    drivers["joint_states"].position[1] = 3.0
    with serving(drivers):
        assert_says(findings(cell), joint_states=f"failed|{arm.names[1]}|jog")
