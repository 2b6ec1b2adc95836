"""pick_place against drivers with names of their own, and a gripper that counts in radians."""

from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionClient, ActionServer
from ros_probe import probing
from ros_processes import start_node
from sensor_msgs.msg import JointState

from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.nodes import mujoco_node, topics
from graspnet_ros.nodes.messages import to_header
from graspnet_ros.nodes.sim_controllers import Controller
from graspnet_ros.nodes.trajectories import to_message
from graspnet_ros.resources import shipped

pytestmark = pytest.mark.ros
MOVES, GRIPS, CLOSED = "scaled/follow_joint_trajectory", "robotiq/gripper_cmd", 0.8
UNCALIBRATED = (
    shipped("config/cell.yaml")
    .read_text()
    .replace("\narm:", f"\narm:\n  action: {MOVES}")
    .replace("\ngripper:", f"\ngripper:\n  action: {GRIPS}")
    .replace("\ngripper:", f"\ngripper:\n  joint: {{name: knuckle, open: 0, closed: {CLOSED}}}")
)
CALIBRATED = UNCALIBRATED.replace("\ncamera:", "\ncamera:\n  calibration: {error: 0.001}")


class Knuckle(Controller):
    def __init__(self, node, robot):
        super().__init__(node, robot, GripperCommand, GRIPS)
        self.commands = []

    def _start(self, goal):
        self.commands.append(command := goal.command)
        opening = self._node.cell.gripper.opening * (1 - command.position / CLOSED)
        self._robot.grip(opening, command.max_effort)

    def _stop(self):
        self._robot.cancel_grip()

    def _finished(self):
        return GripperCommand.Result() if self._robot.grip_done() else None


class OwnDrivers(mujoco_node.MujocoNode):
    def __init__(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(topics, "ARM_ACTION", MOVES)
            patch.setattr(mujoco_node, "GripperController", Knuckle)
            super().__init__()
        self.sim, self.grips = self._sim, self._controllers[1].commands

    def _publish_joints(self):
        joints, names = self.sim.joints(), [*self._arm.names, "knuckle"]
        angles = [*joints.positions, CLOSED * (1 - joints.opening / self.cell.gripper.opening)]
        self._states.publish(
            JointState(header=to_header(joints.stamp), name=names, position=angles)
        )


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    (file := tmp_path_factory.mktemp("cell") / "cell.yaml").write_text(CALIBRATED)
    with probing() as probe, ExitStack() as processes:
        for name in ("detector", "recognizer"):
            node = start_node(name, use_sim_time="true", cell=file)
            probe.processes.append(processes.enter_context(node))
        robot = OwnDrivers()
        robot.executor = probe.spinner
        yield probe, robot
        robot.close()


def pick_place(probe, folder, text, **parameters):
    probe.forget_statuses()
    (folder / "cell.yaml").write_text(text)
    usual = {"use_sim_time": "true", "planner": "builtin", "cell": folder / "cell.yaml"}
    return start_node("pick_place", **usual, **parameters)


@pytest.mark.parametrize(
    ("text", "hardware", "words"),
    [
        (UNCALIBRATED, "external", ["graspnet calibrate"]),
        (CALIBRATED, "simulated", ["no controller serves", topics.ARM_ACTION, MOVES]),
    ],
    ids=["no calibration", "a simulation of this cell"],
)
def test_the_real_arm_does_not_move(stack, tmp_path, arm, text, hardware, words):
    probe, robot = stack
    with pick_place(probe, tmp_path, text, hardware=hardware, patience=3):
        result = probe.fetch("battery")
    assert result["outcome"] == "fault" and all(word in result["reason"] for word in words), result
    assert robot.grips == []
    np.testing.assert_allclose(robot.sim.joints().positions, arm.home, atol=1e-3)


def test_it_ends_a_dead_node_s_move_and_picks_but_not_beside_a_twin(stack, tmp_path, cell, arm):
    probe, robot = stack
    client = ActionClient(probe, FollowJointTrajectory, MOVES)
    probe.until(client.server_is_ready)
    crawl = Trajectory(np.array([0, 290.0]), np.add(arm.home, [[0], [0.01]]), np.zeros((2, 6)))
    goal = FollowJointTrajectory.Goal(trajectory=to_message(crawl, arm.names))
    left_over = probe.answer(client.send_goal_async(goal)).get_result_async()
    with pick_place(probe, tmp_path, CALIBRATED, hardware="external", speed=1, patience=5):
        assert probe.answer(left_over).status == GoalStatus.STATUS_CANCELED
        probe.await_ready()
        result = probe.fetch("battery")
        assert result["outcome"] == "placed" and probe.in_bin(cell) == {"battery"}, result
        assert max(command.position for command in robot.grips) == CLOSED
        assert all(0 < command.max_effort <= cell.gripper.force for command in robot.grips)

        twin = ActionServer(probe, FollowJointTrajectory, MOVES, lambda _: None)
        probe.until(lambda: "several controllers" in probe.fetch("no such thing")["reason"])
        twin.destroy()
