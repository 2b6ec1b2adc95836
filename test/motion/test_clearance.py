"""The shortcuts of the collision check claim nothing that a measurement denies."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.cell import load_cell
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.gauge import MARGIN, Gauge
from graspnet_ros.motion.moves import Mover, downward
from graspnet_ros.motion.sieve import Figure, Sieve
from graspnet_ros.motion.solids import Solids
from graspnet_ros.motion.surroundings import Box, Surroundings
from graspnet_ros.motion.sweep import Sweep
from graspnet_ros.resources import shipped


@pytest.fixture(scope="module", params=["cell", "ur5e"])
def arm(request):
    return ArmModel(load_cell(shipped(f"config/{request.param}.yaml")))


@settings(max_examples=40)
@given(seed=st.integers(0, 2**32), corners=st.sampled_from([2, 6]))
def test_the_sieve_claims_no_more_than_the_true_distance(arm, seed, corners):
    """Small levers make long stretches, in which the solids swing far from their chords."""
    rng, gauge = np.random.default_rng(seed), Gauge(arm)
    places = rng.uniform(-0.8, 0.8, (3, 2, 3))
    boxes = [Box("box", rng.uniform(1e-4, 0.3, 3), transform(*place)) for place in places]
    figure = Figure(Solids(arm), lambda a, b: b.joint - a.joint < 2, 0.04, None)
    path = arm.home + rng.uniform(-1, 1, (corners, 6)) * (rng.random(6) < 0.5)
    sieve, sweep = Sieve(figure, boxes), Sweep(path, figure.longest / 12)
    gaps = sieve.gaps(arm.displacements(sweep.marks)) - sweep.stray @ sieve.levers.T
    run, bounds = sweep.turned.sum(axis=1), sweep.bounds.sum(axis=1)
    for stretch, pair in np.argwhere(np.isfinite(gaps) & (gaps > 0)):
        at = rng.uniform(*bounds[stretch : stretch + 2])
        q = np.array([np.interp(at, run, joint) for joint in sweep.corners.T])
        assert gaps[stretch, pair] <= gauge.distance(*sieve.pair(pair), q) + 1e-5


def test_solids_that_are_said_never_to_meet_do_not(arm):
    gauge, apart = Gauge(arm), CollisionModel(arm).pairs.apart
    trials = np.random.default_rng(1).uniform(arm.lower - 1, arm.upper + 1, (500, 6))
    trials = np.pad(trials.clip(arm.lower, arm.upper), ((0, 0), (0, 2)))
    assert min(gauge.distance(a, b, q) for a, b in apart for q in trials) >= MARGIN


def test_room_is_asked_of_a_paths_middle_and_not_of_its_ends(arm):
    collisions, mover = CollisionModel(arm), Mover(arm)
    floor = Box("floor", np.array([0.2, 1, 1]), transform((0.45, 0, -0.5)))

    def hit(heights, room):
        poses = [downward(0.45, y, z, 0) for y, z in zip((-0.15, 0, 0.15), heights, strict=True)]
        path = np.array([mover.goal(pose, arm.home) for pose in poses])
        return collisions.hit(path, Surroundings((floor,), 0.04), room)

    assert not hit((0.002, 0.2, 0.002), 0.002)
    assert hit((0.2, 0.002, 0.2), 0.002) and not hit((0.2, 0.002, 0.2), 0)
