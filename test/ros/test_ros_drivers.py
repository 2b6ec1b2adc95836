"""pick_place, the detector and the recognizer as processes, against drivers that misbehave."""

import time
from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

from quirky_robot import Quirks, QuirkyRobot
from ros_probe import probing
from ros_processes import start_node

pytestmark = pytest.mark.ros
PATIENCE = 5


@pytest.fixture(scope="module")
def stack():
    with probing() as probe, ExitStack() as processes:
        settings = {"use_sim_time": "true", "planner": "builtin", "patience": PATIENCE}
        for name in ("detector", "recognizer", "pick_place"):
            probe.processes.append(processes.enter_context(start_node(name, **settings)))
        robot = QuirkyRobot()
        robot.executor = probe.spinner
        probe.await_ready()
        yield probe, robot
        robot.close()


@pytest.fixture
def probe(stack):
    return stack[0]


@pytest.fixture
def robot(stack):
    robot = stack[1]
    robot.quirks, robot.arm_goals, robot.grips = Quirks(), 0, []
    return robot


def assert_placed(probe, cell, serial, name, attempts=1):
    result = probe.outcome(serial)
    assert (result["outcome"], result["attempts"]) == ("placed", str(attempts)), result
    assert name in probe.in_bin(cell)


def assert_fault(probe, *words):
    result = probe.fetch("yellow_screwdriver")
    assert result["outcome"] == "fault", result
    assert all(word in result["reason"] for word in words), result


@pytest.mark.parametrize(
    ("quirk", "words"),
    [("lies", "reported success"), ("aborts", "protective stop"), ("rejects", "rejected")],
)
def test_an_arm_that_does_not_move_is_a_fault_and_the_fingers_stay_open(probe, robot, quirk, words):
    robot.quirks.arm = quirk
    assert_fault(probe, words)
    assert robot.arm_goals == 1
    assert min(robot.grips) > 0


def test_a_grip_that_ends_aborted_and_stalled_is_holding(probe, robot, cell):
    robot.quirks.gripper = "aborts"
    assert_placed(probe, cell, probe.send("red_screwdriver"), "red_screwdriver")


def test_a_close_that_never_answers_is_cancelled_and_judged_by_width(probe, robot, cell):
    robot.quirks.gripper = "mute"
    assert_placed(probe, cell, probe.send("blue_screwdriver"), "blue_screwdriver")
    assert robot.cancelled_grips == 1
    assert robot.grips.count(0) == 2  # again, since a stock controller then stops squeezing


def test_a_close_that_succeeds_on_nothing_is_tried_again(probe, robot, cell):
    serial = probe.send("ball_caster")
    probe.phase(serial, "approach")
    free_joint = robot.sim.model.body("ball_caster").jntadr[0]
    position = robot.sim.data.joint(free_joint).qpos
    spot = position.copy()
    position[1] = cell.table.y[1] - 0.05  # someone takes it away, and puts it back too late
    probe.until(lambda: probe.statuses(serial=serial, phase="look", attempts=1), "another look")
    position[:] = spot
    assert_placed(probe, cell, serial, "ball_caster", attempts=2)


def test_a_joint_far_past_its_limit_is_refused_by_name(probe, robot, arm):
    past = arm.upper[3] + 0.2
    robot.quirks.offsets = {arm.names[3]: past - robot.sim.joints().positions[3]}
    probe.joints(lambda joints: np.isclose(joints.get(arm.names[3], 0), past, atol=0.01))
    assert_fault(probe, arm.names[3], "outside its limits")
    assert robot.arm_goals == 0


@pytest.mark.parametrize(
    ("quirks", "words"),
    [
        (Quirks(delay=5.0), ["picture is 5.", "s old", "use_sim_time"]),
        (Quirks(rows=0), ["/camera/image_raw"]),
        (Quirks(rows=360), ["640x360", "640x480"]),
        (Quirks(paused=True), ["/clock stands still"]),
    ],
    ids=["old frames", "no frames", "wrong size", "no clock"],
)
def test_without_a_sound_view_nothing_moves_and_the_cause_is_named(probe, robot, quirks, words):
    robot.quirks, later = quirks, robot.sim.now() + 0.5  # until its last good picture is old
    probe.until(lambda: quirks.paused or robot.sim.now() > later)
    assert_fault(probe, *words)
    assert (robot.arm_goals, robot.grips) == (0, [])


def test_a_stop_does_not_wait_for_what_the_task_waits_for(probe, robot):
    robot.quirks.rows = 0
    serial = probe.send("yellow_screwdriver")
    probe.phase(serial, "look")
    began = time.monotonic()
    assert probe.call("pick_place/stop").success
    assert probe.outcome(serial)["outcome"] == "stopped"
    assert time.monotonic() - began < PATIENCE / 2
    assert probe.call("pick_place/reset").success


def test_a_node_on_the_wall_s_clock_among_simulated_ones_names_the_cause(probe, robot):
    probe.processes.pop().assert_ends_cleanly()
    probe.forget_statuses()
    with start_node("pick_place", planner="builtin", patience=PATIENCE / 2):
        assert_fault(probe, "use_sim_time")
    assert robot.arm_goals == 0
