"""The MuJoCo node's actions, as any client of ros2_control's controllers would use them."""

import math

import pytest

pytest.importorskip("rclpy")

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from rclpy.action import ActionClient
from ros_probe import probing
from ros_processes import start_node
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from graspnet_ros.nodes.messages import to_seconds, to_stamp
from graspnet_ros.resources import shipped

pytestmark = pytest.mark.ros
ACTIONS = {
    FollowJointTrajectory: "arm_controller/follow_joint_trajectory",
    ParallelGripperCommand: "gripper_controller/gripper_cmd",
}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """The cell's pace is slow, which binds the planners, and not the arm: it must brake."""
    text = shipped("config/cell.yaml").read_text()
    assert "speed: 1.0 " in text
    slow = tmp_path_factory.mktemp("cell") / "cell.yaml"
    slow.write_text(text.replace("speed: 1.0 ", "speed: 0.1 "))
    with probing() as probe, start_node("mujoco", rate=1, cell=slow) as node:
        probe.processes.append(node)
        probe.actions = {kind.Goal: ActionClient(probe, kind, ACTIONS[kind]) for kind in ACTIONS}
        probe.until(lambda: all(client.server_is_ready() for client in probe.actions.values()))
        yield probe
        node.assert_ends_cleanly()


def send(probe, goal):
    return probe.answer(probe.actions[type(goal)].send_goal_async(goal))


def turn(arm, *steps, speed=None):
    """The last joint's offsets from home at these times, with the joints named in reverse."""
    points = [
        JointTrajectoryPoint(
            positions=[arm.home[5] + offset, *arm.home[4::-1]],
            velocities=[] if speed is None else [speed, *[0.0] * 5],
            time_from_start=to_stamp(seconds, Duration),
        )
        for seconds, offset in steps
    ]
    route = JointTrajectory(joint_names=list(arm.names[::-1]), points=points)
    return FollowJointTrajectory.Goal(trajectory=route)


def grip(**command):
    return ParallelGripperCommand.Goal(command=JointState(**command))


def test_illegal_goals_are_rejected(probe, arm):
    misnamed, short = turn(arm, (1, 0.1)), turn(arm, (1, 0.1))
    misnamed.trajectory.joint_names[0] = "elbow"
    short.trajectory.points[0].positions.pop()
    goals = {
        "empty": FollowJointTrajectory.Goal(),
        "no points": turn(arm),
        "misnamed": misnamed,
        "short": short,
        "repeated time": turn(arm, (1, 0.1), (1, 0.2)),
        "endless": turn(arm, (1e9, 0.1)),
        "not a number": turn(arm, (1, math.nan)),
        "past a limit": turn(arm, (9, 9.0)),
        "ends moving": turn(arm, (1, 0.1), speed=0.1),
        "starts elsewhere": turn(arm, (0, 1.0), (1, 1.1)),
        "a jump": turn(arm, (0.001, 1.0)),
        "no position": grip(),
        "another finger": grip(name=["thumb"], position=[0.01]),
        "no number": grip(position=[math.nan]),
        "pulling": grip(position=[0.01], effort=[-1.0]),
    }
    assert [name for name, goal in goals.items() if send(probe, goal).accepted] == []


def test_a_new_goal_replaces_the_old_and_is_followed_by_name(probe, arm):
    old = send(probe, turn(arm, (60, -0.5))).get_result_async()
    new = send(probe, turn(arm, (0.5, 0.3))).get_result_async()
    assert probe.answer(old).status == GoalStatus.STATUS_ABORTED
    assert probe.answer(new).status == GoalStatus.STATUS_SUCCEEDED
    joints = probe.joints()
    assert [joints[name] for name in arm.names] == pytest.approx(
        [*arm.home[:5], arm.home[5] + 0.3], abs=0.003
    )


def test_a_stamped_goal_is_taken_up_where_its_time_has_got_to(probe, arm):
    def stamped(age, *steps):
        goal = turn(arm, *steps)
        now = to_seconds(probe.next(JointState, "joint_states").header.stamp)
        goal.trajectory.header.stamp = to_stamp(now - age)
        return send(probe, goal)

    probe.next(JointState, "joint_states", lambda state: state.header.stamp.sec >= 3)
    here = probe.joints()[arm.names[5]] - arm.home[5]
    assert not stamped(2.5, (0, here), (1, here)).accepted
    handle = stamped(2.5, (0, here + 1), (2, here), (4, here), (4.5, 0.0))
    assert probe.answer(handle.get_result_async()).status == GoalStatus.STATUS_SUCCEEDED
    assert probe.joints()[arm.names[5]] == pytest.approx(arm.home[5], abs=0.003)


def test_the_gripper_s_position_is_that_of_one_finger(probe):
    goal = grip(name=["finger_left_joint"], position=[0.01])
    result = probe.answer(send(probe, goal).get_result_async()).result
    assert (result.reached_goal, result.stalled) == (True, False)
    joints = probe.joints()
    assert joints["finger_left_joint"] + joints["finger_right_joint"] == pytest.approx(0.02, 0.02)
