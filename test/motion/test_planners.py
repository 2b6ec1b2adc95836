"""The contract that both planners keep."""

import importlib.util
import os
import re
import signal
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from other_arms import VS060, cell_with

from graspnet_ros.errors import CollisionError, GraspnetError, PlanningError, UnreachableError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.moves import Mover, downward
from graspnet_ros.motion.planners import make_planner
from graspnet_ros.motion.surroundings import Box, Surroundings, fixtures


@pytest.fixture(
    scope="module", params=["builtin", pytest.param("moveit", marks=pytest.mark.fullros)]
)
def planner(request, arm):
    with closing(make_planner(request.param, arm)) as planner:
        yield planner


@pytest.fixture(scope="module")
def ends(arm, mover):
    start = mover.goal(downward(0.35, -0.16, 0.08, 0), arm.home)
    return start, mover.goal(downward(0.35, 0.16, 0.08, 0), start)


def with_wall(cell, height):
    wall = Box("wall", np.array([0.25, 0.004, height]), transform((0.38, 0, height / 2)))
    return Surroundings((*fixtures(cell), wall), 0.04)


def test_a_free_move_goes_round_a_thin_wall(cell, arm, planner, mover, ends):
    around = with_wall(cell, 0.16)
    assert CollisionModel(arm).hit(np.array(ends), around)
    trajectory = mover.certify(planner.free(*ends, around), around).trajectory
    np.testing.assert_allclose(trajectory.positions[[0, -1]], ends, atol=1e-9)


def test_a_free_move_lifts_what_is_held_over_a_wall(cell, arm, planner, mover, ends):
    rod = Box("rod", np.array([0.02, 0.02, 0.08]), transform((0, 0, 0.01)))
    empty = with_wall(cell, 0.05)
    loaded = replace(empty, payload=rod)
    assert CollisionModel(arm).hit(np.array(ends), loaded)
    assert mover.certify(planner.free(*ends, loaded), loaded).trajectory


def test_nothing_is_left_over_from_an_earlier_plan(cell, arm, planner, ends):
    planner.free(*ends, with_wall(cell, 0.16))
    path = planner.straight(ends[0], arm.base_T_tool(ends[1]), Surroundings((), 0.04))
    np.testing.assert_allclose(path[-1], ends[1], atol=1e-3)


def test_a_goal_inside_an_obstacle_is_refused_by_its_name(cell, planner, mover, ends):
    goal = mover.goal(downward(0.35, 0, 0.08, 0), ends[0])
    with pytest.raises(CollisionError, match="would hit wall"):
        planner.free(ends[0], goal, with_wall(cell, 0.16))


def test_a_move_to_where_the_arm_is_goes_nowhere(cell, arm, planner, mover):
    around, here = Surroundings(fixtures(cell), 0.04), arm.home
    for path in (
        planner.free(here, here, around),
        planner.straight(here, arm.base_T_tool(here), around),
    ):
        assert mover.certify(path, around).trajectory is None


def test_a_start_on_a_joint_limit_is_planned_from(cell, arm, planner, mover):
    around, start = Surroundings(fixtures(cell), 0.04), np.r_[arm.home[:5], arm.upper[5] + 1e-6]
    assert mover.certify(planner.free(arm.admit(start), arm.home, around), around).trajectory


@pytest.mark.parametrize("seed", range(5))
def test_a_straight_move_keeps_to_its_line(cell, arm, planner, mover, seed):
    x, y, angle = np.random.default_rng(seed).uniform([0.2, -0.2, -3], [0.5, 0.2, 3])
    start = mover.goal(downward(x, y, 0.11, angle), arm.home)
    around, goal = Surroundings(fixtures(cell), 0.04), arm.base_T_tool(start)
    goal[2, 3] = 0.0025
    trajectory = mover.certify(planner.straight(start, goal, around), around).trajectory
    poses = arm.base_T_tool(trajectory.positions)
    assert np.abs(poses[:, :2, 3] - (x, y)).max() < 0.0005
    np.testing.assert_allclose(poses[-1], goal, atol=1e-4)


def test_a_straight_move_that_is_only_partly_possible_is_refused(cell, arm, planner, ends):
    beyond, across = arm.base_T_tool(ends)
    beyond[0, 3] = 0.9
    with pytest.raises(UnreachableError):
        planner.straight(ends[0], beyond, Surroundings(fixtures(cell), 0.04))
    with pytest.raises(CollisionError):
        planner.straight(ends[0], across, with_wall(cell, 0.16))


def test_a_straight_move_may_not_jump_between_branches(arm, planner):
    """The wrist's centre would pass right over the base, where the first joint must flip."""
    start = arm.solve(transform((0.1, 0.0005, 0.85)), np.zeros(6))[0]
    with pytest.raises(UnreachableError):
        planner.straight(start, transform((-0.1, 0.0005, 0.85)), Surroundings((), 0.04))


@pytest.mark.parametrize("name", ["builtin", pytest.param("moveit", marks=pytest.mark.fullros)])
@pytest.mark.parametrize(
    ("urdf", "edit"),
    [
        (VS060, ("speed: 1.0", "speed: 0.1")),
        (VS060, ("acceleration: 12.0", "acceleration: 0.5")),
        (re.sub('velocity="[^"]*"', 'velocity="0.2"', VS060), ("speed: 1.0", "speed: 1")),
    ],
    ids=["a tenth of the pace", "gentle", "slow joints"],
)
def test_a_slow_arm_moves_straight_too(tmp_path, name, urdf, edit):
    mover = Mover(arm := ArmModel(cell := cell_with(tmp_path, urdf, edit)))
    around, start = (
        Surroundings(fixtures(cell), 0.04),
        mover.goal(downward(0.3, 0, 0.1, 0), arm.home),
    )
    goal = arm.base_T_tool(start)
    goal[2, 3] = 0.0025
    with closing(make_planner(name, arm)) as planner:
        move = mover.certify(planner.straight(start, goal, around), around)
    np.testing.assert_allclose(arm.base_T_tool(move.end), goal, atol=1e-4)


@pytest.mark.fullros
def test_a_crash_of_moveit_is_a_fault_and_the_next_call_recovers(cell, arm, ends):
    around = Surroundings(fixtures(cell), 0.04)
    with closing(make_planner("moveit", arm)) as planner:
        os.kill(planner.process.pid, signal.SIGKILL)
        with pytest.raises(GraspnetError, match="the MoveIt process died") as caught:
            planner.free(*ends, around)
        assert not isinstance(caught.value, PlanningError)
        np.testing.assert_array_equal(planner.free(*ends, around)[-1], ends[1])


def test_without_moveit_the_other_planner_is_named(arm, monkeypatch):
    if importlib.util.find_spec("moveit"):
        monkeypatch.delenv("PYTHONPATH")  # as if ROS were not sourced
    with pytest.raises(GraspnetError, match=r"MoveIt is not installed.*planner:=builtin"):
        make_planner("moveit", arm)
