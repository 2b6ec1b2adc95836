import numpy as np
import pinocchio as pin
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graspnet_ros.errors import GraspnetError, UnreachableError
from graspnet_ros.motion.description import TOOL
from graspnet_ros.motion.moves import Mover, downward

seeds = st.integers(0, 2**32)


@given(seed=seeds)
def test_forward_kinematics_agree_with_pinocchio(arm, seed):
    q, data = np.random.default_rng(seed).uniform(arm.lower, arm.upper), arm.model.createData()
    pin.framesForwardKinematics(arm.model, data, np.r_[q, 0, 0])
    expected = data.oMf[arm.model.getFrameId(TOOL)].homogeneous
    np.testing.assert_allclose(arm.base_T_tool(q), expected, atol=1e-9)


@given(seed=seeds)
def test_inverse_kinematics_give_back_the_configuration_first(arm, seed):
    q = np.random.default_rng(seed).uniform(arm.lower, arm.upper)
    answers = arm.solve(arm.base_T_tool(q), q)
    np.testing.assert_allclose(answers[0], q, atol=1e-5)
    assert ((answers >= arm.lower) & (answers <= arm.upper)).all()


def test_the_wrist_takes_the_near_way_across_half_a_turn(arm):
    here, there = np.r_[arm.home[:5], 3.1], np.r_[arm.home[:5], -3.1]
    assert arm.solve(arm.base_T_tool(there), here)[0, 5] == pytest.approx(2 * np.pi - 3.1)


def test_the_wrist_does_not_wind_up(arm):
    mover, q = Mover(arm), arm.home
    for pick in range(50):  # each grasp is turned the same way from the last
        q = mover.goal(downward(0.35, 0, 0.1, 1.3 * pick), q)
        assert abs(q[5] - arm.home[5]) <= np.pi


def test_a_pose_out_of_reach_is_refused(arm):
    with pytest.raises(UnreachableError, match=r"cannot reach \(1\.500"):
        Mover(arm).goal(downward(1.5, 0, 0.1, 0), arm.home)


def test_a_joint_just_past_its_limit_is_admitted_and_one_far_past_is_named(arm):
    q = arm.home.copy()
    q[2] = arm.upper[2] + 1e-6
    assert arm.admit(q)[2] == arm.upper[2]
    for q[2] in (arm.upper[2] + 0.2, np.nan):
        with pytest.raises(GraspnetError, match=arm.names[2]):
            arm.admit(q)
