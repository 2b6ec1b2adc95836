"""Timing, and the check that stands between any trajectory and the arm."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.errors import CollisionError, PlanningError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.check import Checker
from graspnet_ros.motion.moves import ROUNDINGS, downward
from graspnet_ros.motion.surroundings import Box, Surroundings, fixtures
from graspnet_ros.motion.timing import PERIOD, Timer
from graspnet_ros.motion.trajectory import Trajectory

NOTHING = Surroundings((), 0.04)


@pytest.fixture(scope="module")
def sweep(arm, mover):
    """Across the work area, with the fingertips about 0.1 m up."""
    start = mover.goal(downward(0.35, -0.15, 0.1, 0), arm.home)
    end = mover.goal(downward(0.35, 0.15, 0.1, 0), start)
    return mover.certify(np.array([start, end]), NOTHING).trajectory


@settings(max_examples=20)
@given(seed=st.integers(0, 2**32), corners=st.integers(1, 4), size=st.sampled_from([1e-3, 0.4]))
def test_a_timed_path_keeps_the_limits_and_ends_on_its_goal(arm, seed, corners, size):
    rng = np.random.default_rng(seed)
    path = arm.home + np.vstack([np.zeros(6), rng.uniform(-size, size, (corners, 6))])
    trajectory = Timer(arm).time(np.repeat(path, 2, axis=0), 0.05)
    moments = np.linspace(0, trajectory.duration, 5000)
    assert (np.abs(trajectory.spline(moments, 1)) <= arm.velocity).all()
    assert (np.abs(trajectory.spline(moments, 2)) <= arm.acceleration).all()
    assert (np.diff(np.round(trajectory.times * 1e9)) > 0).all()
    np.testing.assert_allclose(trajectory.positions[[0, -1]], path[[0, -1]], atol=1e-12)
    assert not trajectory.velocities[[0, -1]].any()


@given(seed=st.integers(0, 2**32), rounding=st.sampled_from(ROUNDINGS), pace=st.floats(0.1, 1))
def test_a_timed_path_keeps_near_its_segments_and_to_its_pace(arm, seed, rounding, pace):
    path = arm.home + np.random.default_rng(seed).uniform(-0.4, 0.4, (4, 6))
    trajectory = Timer(arm).time(path, rounding, pace)
    offsets, segments = trajectory.positions[:, None] - path[:-1], np.diff(path, axis=0)
    shares = ((offsets * segments).sum(axis=2) / np.square(segments).sum(axis=1)).clip(0, 1)
    aside = np.linalg.norm(offsets - shares[..., None] * segments, axis=2).min(axis=1)
    assert aside.max() < rounding + 5e-4
    assert (np.abs(trajectory.velocities) <= pace * arm.velocity).all()


@given(seed=st.integers(0, 2**32), size=st.sampled_from([0.05, 0.5, 2]))
def test_a_path_that_is_nearly_a_line_takes_as_long_as_the_line(arm, seed, size):
    rng, timer = np.random.default_rng(seed), Timer(arm)
    path = np.linspace(arm.home, arm.home + rng.uniform(-size, size, 6), 7)
    line = timer.time(path, 0.05).duration
    path[1:-1] += rng.uniform(-1e-6, 1e-6, (5, 6))
    assert line - 0.001 < timer.time(path, 0.05).duration < 1.01 * line + PERIOD + 0.001


@given(seed=st.integers(0, 2**32), pace=st.sampled_from([0.1, 1]))
def test_a_path_takes_hardly_longer_than_with_a_stop_at_each_corner(arm, seed, pace):
    rng, timer = np.random.default_rng(seed), Timer(arm)
    path = (rng.normal(size=(6, 6)) * 10 ** rng.uniform(-4, 0, (6, 1))).cumsum(axis=0)
    stopping = sum(timer.time(np.array(ends), 0, pace).duration for ends in pairwise(path))
    assert timer.time(path, ROUNDINGS[-1], pace).duration < 1.1 * stopping + PERIOD


def test_a_path_that_turns_right_back_is_timed(arm, mover):
    trajectory = mover.certify(arm.home + np.outer([0, 0.2, 0], np.eye(6)[0]), NOTHING).trajectory
    assert trajectory.positions[:, 0].max() > arm.home[0] + 0.2 - ROUNDINGS[0] - 1e-3


def test_timing_is_near_the_optimum(arm, sweep):
    furthest = np.abs(sweep.positions[-1] - sweep.positions[0]).max()
    assert sweep.duration < 1.08 * 2 * np.sqrt(furthest / arm.acceleration[0])


def test_nothing_is_sent_if_the_goal_is_the_start(arm, mover):
    assert mover.certify(np.array([arm.home, arm.home + 1e-9]), NOTHING).trajectory is None


def changed(values, row, value):
    values = values.copy()
    values[row] = value
    return values


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: replace(t, times=t.times / 1.2, velocities=t.velocities * 1.2), "acceleration"),
        (lambda t: replace(t, positions=changed(t.positions, 9, t.positions[12])), "acceleration"),
        (lambda t: replace(t, positions=changed(t.positions, 5, np.nan)), "not a number"),
        (lambda t: replace(t, times=changed(t.times, 5, t.times[4] + 1e-10)), "rise strictly"),
        (lambda t: replace(t, velocities=changed(t.velocities, -1, 1e-3)), "at rest"),
        (lambda t: replace(t, positions=t.positions + 0.01), "from its start"),
    ],
)
def test_a_spoilt_trajectory_is_refused(arm, sweep, spoil, message):
    with pytest.raises(PlanningError, match=message):
        Checker(arm).check(spoil(sweep), sweep.positions[0], NOTHING)


def test_a_speed_that_peaks_between_two_waypoints_is_refused(arm):
    ends = np.array([arm.home, arm.home + 3.9 * np.eye(6)[0]])
    with pytest.raises(PlanningError, match=f"{arm.names[0]} would exceed the limit on its speed"):
        Checker(arm).check(Trajectory(np.array([0, 1.5]), ends, 0 * ends), arm.home, NOTHING)


def test_a_path_past_a_joint_limit_is_refused(arm, mover):
    with pytest.raises(PlanningError, match=f"{arm.names[0]} would exceed the limit on its travel"):
        mover.certify(np.array([arm.home, changed(arm.home, 0, arm.lower[0] - 0.05)]), NOTHING)


@given(y=st.floats(-0.12, 0.12))
def test_a_sheet_of_paper_between_waypoints_is_noticed(arm, sweep, y):
    sheet = Box("paper", np.array([0.4, 1e-4, 0.11]), transform((0.35, y, 0.055)))
    with pytest.raises(CollisionError, match="would hit paper"):
        Checker(arm).check(sweep, sweep.positions[0], Surroundings((sheet,), 0.04))


def test_what_the_fingers_hold_must_clear_obstacles_too(cell, arm, sweep):
    wall = Box("wall", np.array([0.4, 0.01, 0.07]), transform((0.35, 0, 0.035)))
    around = Surroundings((*fixtures(cell), wall), 0.04)
    Checker(arm).check(sweep, sweep.positions[0], around)
    rod = Box("rod", np.array([0.02, 0.02, 0.08]), transform((0, 0, 0.01)))
    with pytest.raises(CollisionError, match="rod would hit wall"):
        Checker(arm).check(sweep, sweep.positions[0], replace(around, payload=rod))


def test_the_arm_may_not_hit_itself(arm, mover):
    folded = np.array([0, 0.3, arm.upper[2] - 0.01, 0, 1.2, 0])
    with pytest.raises(CollisionError, match="would hit"):
        mover.certify(np.array([[0, 0, 1.5, 0, 0, 0], folded]), NOTHING)
