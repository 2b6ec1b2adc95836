"""What holds for every arm: a spherical wrist, a UR5e, and a wrist that has no closed form."""

from contextlib import closing
from itertools import islice, pairwise

import coal
import numpy as np
import pinocchio as pin
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from other_arms import OFFSET_WRIST, cell_with

from graspnet_ros.bench.pick import Job, Setup, run_job
from graspnet_ros.cell import load_cell
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arches import arches
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.gauge import MARGIN
from graspnet_ros.motion.moves import downward
from graspnet_ros.motion.solids import CUBE, Solids
from graspnet_ros.motion.surroundings import Box, Surroundings
from graspnet_ros.motion.timing import HEADROOM, Timer
from graspnet_ros.resources import shipped
from graspnet_ros.sim.embedded import EmbeddedCell

seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module", params=["vs060", "ur5e", "offset wrist"])
def cell(request, tmp_path_factory):
    if request.param == "offset wrist":
        return cell_with(tmp_path_factory.mktemp("offset"), OFFSET_WRIST)
    return load_cell(shipped("config/ur5e.yaml") if request.param == "ur5e" else None)


@pytest.fixture(scope="module")
def arm(cell):
    arm = ArmModel(cell)
    assert arm.analytic == (cell.arm.urdf.name != "arm.urdf")
    return arm


@settings(max_examples=15)
@given(seed=seeds)
def test_every_answer_takes_the_pose_within_the_limits(arm, seed):
    q, near = np.random.default_rng(seed).uniform(arm.lower, arm.upper, (2, 6))
    pose = arm.base_T_tool(q)
    answers = arm.solve(pose, near)
    assert len(answers) and ((answers >= arm.lower) & (answers <= arm.upper)).all()
    assert np.abs(arm.base_T_tool(answers) - pose).max() < 1e-5
    assert (np.diff(np.linalg.norm(answers - near, axis=1)) >= -1e-12).all()
    np.testing.assert_allclose(arm.solve(pose, q)[0], q, atol=1e-5)


def test_a_pose_out_of_reach_has_no_answer(arm):
    assert arm.solve(downward(1.5, 0, 0.1, 0), arm.home).shape == (0, 6)


@settings(max_examples=15)
@given(seed=seeds)
def test_no_solid_moves_further_than_its_levers_allow(arm, seed):
    rng, solids = np.random.default_rng(seed), Solids(arm)
    robot = solids.robot(0.068, Box("rod", np.array([0.3, 0.02, 0.02]), transform((0.1, 0, 0))))
    joints, boxes = np.array([solid.joint for solid in robot]), solids.boxes(robot)
    q = rng.uniform(arm.lower, arm.upper)
    for step in np.eye(6) * 0.01:
        before, after = arm.displacements([q, q + step])[:, joints] @ boxes @ CUBE.T
        moved = np.linalg.norm(after - before, axis=1).max(axis=1)
        assert (moved <= solids.levers(robot) @ step + 1e-12).all()


@settings(max_examples=10)
@given(seed=seeds)
def test_arches_join_their_ends_within_the_limits(arm, seed):
    """The first joint starts on its limit, past which a curve that leans back would go."""
    ends = arm.home + np.random.default_rng(seed).uniform(-0.3, 0.3, (2, 6))
    ends[0, 0] = arm.lower[0]
    for path in islice(arches(arm, ends, 0.2), 2):
        np.testing.assert_allclose(path[[0, -1]], ends, atol=1e-12)
        assert ((path >= arm.lower - 1e-12) & (path <= arm.upper + 1e-12)).all()


def clearance(arm, path, box):
    """By Pinocchio alone, over every pair, at steps of a milliradian."""
    geometry = pin.buildGeomFromUrdfString(arm.model, arm.urdf, pin.COLLISION)
    obstacle = pin.GeometryObject("box", 0, pin.SE3(box.pose), coal.Box(*box.size))
    joints = [min(each.parentJoint, 6) for each in geometry.geometryObjects]
    number = geometry.addGeometryObject(obstacle)
    for a, first in enumerate(joints):
        others = [b for b, second in enumerate(joints) if second - first > 1] + [number] * (
            first > 0
        )
        for b in others:
            geometry.addCollisionPair(pin.CollisionPair(a, b))
    data, placed, least = arm.model.createData(), pin.GeometryData(geometry), np.inf
    for first, last in pairwise(path):
        for q in np.linspace(first, last, 2 + int(np.abs(last - first).max() / 0.001)):
            pair = pin.computeDistances(arm.model, data, geometry, placed, np.r_[q, 0.02, 0.02])
            least = min(least, placed.distanceResults[pair].min_distance)
    return least


@settings(max_examples=12)
@given(seed=seeds)
def test_the_collision_check_agrees_with_looking_everywhere(arm, seed):
    """The box is moved up to the path until the verdict turns: there a fault would show."""
    rng, collisions = np.random.default_rng(seed), CollisionModel(arm)
    path = arm.home + rng.uniform(-0.08, 0.08, (3, 6)).cumsum(axis=0)
    solid = rng.choice(collisions.hulls(path[1], 0.04)[-8:]).mean(axis=0)
    away, size, rpy = rng.normal(size=3), rng.uniform(1e-4, 0.05, 3), rng.uniform(-3, 3, 3)

    def box(distance):
        return Box("box", size, transform(solid + distance * away / np.linalg.norm(away), rpy))

    hits, clear = 0.0, 2.0
    for _ in range(16):
        middle = (hits + clear) / 2
        if collisions.hit(path, Surroundings((box(middle),), 0.04)):
            hits = middle
        else:
            clear = middle
    assert MARGIN / 2 <= clearance(arm, path, box(clear)) < 1.6 * MARGIN


@given(seed=seeds, size=st.sampled_from([1e-4, 0.01, 0.5, 3]), pace=st.sampled_from([0.05, 1]))
def test_a_line_is_timed_at_its_limits(cell, arm, timer, seed, size, pace):
    way = np.random.default_rng(seed).uniform(-size, size, 6)
    trajectory = timer.time(np.array([arm.home, arm.home + way]), 0.05, pace)
    moments = np.linspace(0, trajectory.duration, 2000)
    assert (np.abs(trajectory.spline(moments, 1)) <= arm.velocity * pace).all()
    assert (np.abs(trajectory.spline(moments, 2)) <= arm.acceleration).all()
    assert np.diff(trajectory.times).min() > 9e-4 and np.diff(trajectory.times).max() < 0.01001
    cruise = (np.abs(way) / arm.velocity).max() / pace / HEADROOM
    ramp = (np.abs(way) / arm.acceleration).max() / HEADROOM
    least = 2 * ramp**0.5 if cruise**2 < ramp else cruise + ramp / cruise
    assert least - 1e-9 <= trajectory.duration < least * 1.0002 + 0.002


@pytest.fixture(scope="module")
def timer(arm):
    return Timer(arm)


def test_it_picks(cell):
    setup = Setup(cell, "mujoco", "builtin", "standard", seed=0)
    with closing(EmbeddedCell(cell, grasp_types=False)) as embedded:
        (verdict,) = run_job(embedded, setup, Job(0, whole_table=False))
    assert verdict.placed and not verdict.flaws
