"""Braking along a checked path, going on from there, and blending a lift."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.motion.moves import downward
from graspnet_ros.motion.stopping import moment_at, stopping
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.swoop import swoop

NOTHING = Surroundings((), 0.04)


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), corners=st.integers(1, 3), share=st.floats(0.02, 0.98))
def test_a_stop_keeps_to_the_path_and_the_limits_and_the_move_can_go_on(
    arm, mover, seed, corners, share
):
    rng = np.random.default_rng(seed)
    path = arm.home + np.vstack([np.zeros(6), rng.uniform(-0.4, 0.4, (corners, 6))])
    move = mover.certify(path, NOTHING)
    whole, moment = move.trajectory, share * move.duration
    slowing = stopping(whole, moment, arm.acceleration)

    np.testing.assert_allclose(slowing.positions[0], whole.spline(moment), atol=3e-4)
    np.testing.assert_allclose(slowing.velocities[0], whole.spline(moment, 1), atol=0.04)
    assert not slowing.velocities[-1].any()
    assert slowing.duration <= move.duration - moment + 0.04
    rates = slowing.spline(np.linspace(0, slowing.duration, 500), 2)
    assert (np.abs(rates) <= 1.01 * arm.acceleration).all()
    nearest = whole.spline([moment_at(whole, q) for q in slowing.positions])
    assert np.abs(nearest - slowing.positions).max() < 0.002

    np.testing.assert_array_equal(mover.resume(move, slowing.positions[-1]).end, move.end)


def test_a_swoop_saves_time_and_leaves_the_vertical_only_above_its_height(arm, mover):
    up = np.array([mover.goal(downward(0.4, 0.1, z, 0), arm.home) for z in np.linspace(0, 0.09, 7)])
    across = np.array([up[-1], arm.home])
    blended = mover.certify(swoop(arm, up, across, 0.04, 0.5), NOTHING)
    assert blended.duration < 0.9 * mover.certify(np.vstack([up, across]), NOTHING).duration
    tool = arm.base_T_tool(blended.trajectory.positions)[:, :3, 3]
    assert np.abs(tool[tool[:, 2] < 0.039, :2] - (0.4, 0.1)).max() < 0.0005
