"""The simulation keeps the rules that the benchmark's figures rest on."""

from contextlib import closing
from dataclasses import replace
from itertools import combinations

import mujoco
import numpy as np
import pytest
from scipy.spatial import KDTree

from graspnet_ros.bench.referee import Referee
from graspnet_ros.geometry import apply
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.mujoco_parts import TIMESTEP
from graspnet_ros.sim.scenes import DIFFICULTIES, footprint, random_scene


@pytest.fixture(scope="module")
def embedded(cell):
    with closing(EmbeddedCell(cell)) as embedded:
        yield embedded


def scene_of(cell, kind, seed):
    return random_scene(cell, DIFFICULTIES[kind], np.random.default_rng(seed))


@pytest.mark.parametrize(("kind", "count", "gap"), [("standard", 6, 0.03), ("hard", 9, 0.01)])
@pytest.mark.parametrize("seed", range(3))
def test_scenes_keep_their_gaps_and_reach_them(cell, kind, count, gap, seed):
    edges = [footprint(p.item, p.pose) for p in scene_of(cell, kind, seed).placements]
    assert len(edges) == count
    assert all(cell.work_area.contains(*point) for edge in edges for point in edge)
    nearest = min(KDTree(a).query(b)[0].min() for a, b in combinations(edges, 2))
    assert gap <= nearest <= gap + 0.001


def test_objects_left_alone_stay_where_they_are(cell, embedded):
    scene = scene_of(cell, "hard", 0)
    embedded.sim.load(scene)
    embedded.sim.sleep(3)
    for placed, pose in zip(scene.placements, embedded.sim.poses(), strict=True):
        assert np.linalg.norm(pose[:2, 3] - placed.pose[:2, 3]) < 0.001


def test_the_camera_model_says_where_things_are_rendered(cell, embedded):
    scene, camera = scene_of(cell, "standard", 0), CameraModel(cell)
    embedded.sim.load(scene)
    masks = embedded.sim.masks()
    for number, placed in enumerate(scene.placements, 1):
        seen = np.argwhere(masks == number)[:, ::-1]
        expected = camera.project(apply(placed.pose, placed.item.points))
        assert np.abs(seen.min(axis=0) - expected.min(axis=0)).max() < 1.5
        assert np.abs(seen.max(axis=0) - expected.max(axis=0)).max() < 1.5
        height = placed.item.height
        there = np.r_[placed.pose[:2, 3], height]
        np.testing.assert_allclose(camera.locate(camera.project(there), height), there[:2])


def test_a_pick_keeps_to_the_rated_speeds_and_forces(cell, arm, embedded, monkeypatch):
    scene, sim, velocities, forces = scene_of(cell, "standard", 2), embedded.sim, [], []
    task, step = embedded.start(scene), mujoco.mj_step2

    def recorded(model, data):
        step(model, data)
        velocities.append(data.qvel[:8].copy())
        forces.append(data.actuator_force[6:].copy())

    monkeypatch.setattr(mujoco, "mj_step2", recorded)
    assert Referee(cell, sim, scene, task).judge(scene.placements[0].item.name).placed
    joints, fingers = np.hsplit(np.array(velocities), [6])
    assert (np.abs(joints) <= arm.velocity).all()
    assert np.abs(joints[10:] - joints[:-10]).max() / (10 * TIMESTEP) <= 12.1
    assert np.abs(fingers).max() <= 0.15 and np.abs(forces).max() <= 40
    assert sim.model.neq == 1  # the jaw's rack and pinion: nothing ties an object to the hand


def test_the_referee_sees_through_a_pick_that_goes_wrong(cell, embedded):
    """Two objects go by the names of each other, so the arm fetches the wrong one."""
    scene = scene_of(cell, "standard", 0)
    first, second = scene.placements[:2]
    swapped = (
        replace(first, item=replace(first.item, name=second.item.name)),
        replace(second, item=replace(second.item, name=first.item.name)),
    )
    scene = replace(scene, placements=swapped)
    verdict = Referee(cell, embedded.sim, scene, embedded.start(scene)).judge(first.item.name)
    assert verdict.wrong_object and verdict.false_success and not verdict.placed
    assert verdict.collisions == (second.item.name,)
