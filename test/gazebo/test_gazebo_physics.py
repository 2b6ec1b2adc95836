"""The arm, the fingers and contact, in a real Gazebo."""

import numpy as np
import pytest
from gazebo_rig import Rig

from graspnet_ros.geometry import transform
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.gazebo_world import TIMESTEP
from graspnet_ros.sim.items import Item, slab
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import FRICTION, Placement

pytestmark = pytest.mark.gazebo

BLOCK = Item("block", (slab(-0.02, 0.02, 0.03, 0.025, (0.8, 0.1, 0.1), density=1000),))
BLOCK_WEIGHT = 0.03 * 9.8
each_item = pytest.mark.parametrize("item", CATALOGUE, ids=lambda item: item.name)


def test_the_arm_follows_a_trajectory(rig: Rig) -> None:
    rig.load()
    trajectory = rig.start(rig.above(0.1))
    while not rig.sim.arm_done():
        rig.sim.sleep(0.01)
        joints = rig.sim.joints()
        planned = trajectory.spline(min(joints.stamp, trajectory.duration))
        assert joints.positions == pytest.approx(planned, abs=1e-3)
    assert rig.sim.now() == pytest.approx(trajectory.duration, abs=0.011)
    assert rig.sim.touched() == set()


def test_a_halt_keeps_to_the_acceleration_limit(rig: Rig) -> None:
    rig.load()
    goal = rig.above(0.1)
    rig.sim.sleep(rig.start(goal).duration / 3)
    rig.sim.halt()
    trail = []
    for _ in range(40):
        trail.append(rig.sim.joints().positions)
        rig.sim.sleep(0.01)
    braking = np.abs(np.diff(trail, 2, axis=0)).max() / 0.01**2
    assert braking == pytest.approx(rig.cell.arm.acceleration, rel=0.05)
    assert trail[-1] == pytest.approx(trail[-2]) and trail[-1] != pytest.approx(goal, abs=0.1)


def test_the_fingers_travel_from_end_to_end_at_their_speed(rig: Rig) -> None:
    rig.load()
    spec = rig.cell.gripper
    for opening in (0, spec.opening, 0.02):
        rig.sim.grip(opening, spec.force)
        trail = [rig.sim.joints().opening]
        while not rig.sim.grip_done():
            rig.sim.sleep(TIMESTEP)
            trail.append(rig.sim.joints().opening)
        assert 0.95 * spec.speed < np.abs(np.diff(trail)).max() / 2 / TIMESTEP <= spec.speed
        assert trail[-1] == pytest.approx(opening, abs=1e-4)
    assert rig.sim.touched() == set()


@pytest.mark.parametrize(
    ("asked", "share", "lifted"),
    [(1, 0.75, True), (1, 1.02, False), (100, 1.02, False), (0.5, 0.3, True), (0.5, 0.51, False)],
)
def test_the_grip_is_as_strong_as_asked_and_no_stronger(
    rig: Rig, asked: float, share: float, lifted: bool
) -> None:
    """The block weighs what friction could just bear at that share of the gripper's force."""
    force = rig.cell.gripper.force
    rig.lay(BLOCK, mass_factor=2 * FRICTION * share * force / BLOCK_WEIGHT)
    rig.grasp(asked * force)
    assert rig.sim.grip_done() and rig.sim.joints().opening == pytest.approx(0.03, abs=5e-4)
    for height in np.arange(0.003, 0.012, 0.001):
        rig.go(rig.above(height))
    rig.sim.sleep(0.5)
    assert (rig.points()[:, 2].min() > 0.002) == lifted


@each_item
def test_an_item_gripped_askew_is_carried_without_slipping(rig: Rig, item: Item) -> None:
    rig.lay(item, turn=0.06)
    rig.grasp(rig.cell.gripper.force)
    held = rig.points_in_hand()
    rig.go(rig.above(0.1))
    rig.go(rig.arm.home)
    rig.sim.sleep(10 if item is CATALOGUE[0] else 0.3)
    assert np.linalg.norm(rig.points_in_hand() - held, axis=1).max() < 0.002
    assert rig.sim.touched() == {item.name}


def test_without_friction_nothing_is_lifted(rig: Rig) -> None:
    rig.lay(BLOCK, friction=0.001)
    rig.grasp(rig.cell.gripper.force)
    rig.go(rig.above(0.1))
    rig.sim.sleep(0.3)
    assert rig.points()[:, 2].min() < 0.001 and rig.sim.joints().opening < 0.001


def test_items_lie_still(rig: Rig) -> None:
    rig.load(*random_scene(rig.cell, DIFFICULTIES["hard"], np.random.default_rng(1)).placements)
    before = rig.points()
    rig.sim.sleep(5)
    assert np.linalg.norm(rig.points() - before, axis=1).max() < 0.001


@each_item
def test_a_dropped_item_stays_in_the_bin(rig: Rig, item: Item) -> None:
    place = rig.cell.places["bin"]
    rig.load(Placement(item, transform((*place.center, 0.11), (0.3, 0.2, 1))))
    rig.sim.sleep(1.5)
    points = rig.points()
    assert (np.abs(points[:, :2] - place.center) < np.divide(place.size, 2) + 0.001).all()
    assert points[:, 2].min() > 0 and points[:, 2].max() < place.rim


def test_touches_are_reported_once_however_brief(rig: Rig) -> None:
    rig.load()
    for height in (0.1, 0.001):
        rig.go(rig.above(height))
    assert rig.sim.touched() == set()
    for height in (-0.001, 0.1):
        rig.go(rig.above(height))
    assert rig.sim.touched() == {"table"}
    assert rig.sim.touched() == set()


def test_touches_of_the_bin_and_of_the_robot_itself(rig: Rig) -> None:
    rig.load()
    place = rig.cell.places["bin"]
    wall = (place.center[0] + place.size[0] / 2, place.center[1])
    for height in (0.15, place.rim - 0.002, 0.15):
        rig.go(rig.above(height, wall))
    assert rig.sim.touched() == {"bin"}
    rig.go(np.array([-1.5, 0, 1.3, 0, 0, 0]))
    rig.go(np.array([-1.5, 0, 2.65, 0, 1.6, 0]))
    assert rig.sim.touched() == {"robot"}


def test_a_scene_plays_the_same_whatever_came_before(rig: Rig) -> None:
    ends = []
    for item in (CATALOGUE[0], BLOCK, CATALOGUE[0]):
        rig.lay(item)
        rig.grasp(rig.cell.gripper.force)
        rig.go(rig.above(0.1))
        rig.sim.grip(rig.cell.gripper.opening, rig.cell.gripper.force)
        rig.sim.sleep(0.5)
        ends.append(rig.points())
    assert ends[2] == pytest.approx(ends[0], abs=1e-6)
