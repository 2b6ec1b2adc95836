"""Gazebo's pictures agree with the calibration, and with MuJoCo's."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from gazebo_rig import Rig

from graspnet_ros.geometry import transform
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.items import Item, disc
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import Lighting, Placement, Scene, Surface

pytestmark = pytest.mark.gazebo


@pytest.mark.parametrize("error", [(0.0, 0.0, 0.0), (0.002, -0.001, 0.0)])
@pytest.mark.parametrize("spot", [(0.22, -0.18), (0.48, 0.18)])
def test_a_mark_appears_where_the_calibration_says(
    rig: Rig, spot: tuple[float, float], error: tuple[float, float, float]
) -> None:
    mark = Placement(Item("mark", (disc(0, 0.0002, 0.02, (0, 0, 0), 0),)), transform((*spot, 0)))
    empty = rig.sim.load(Scene((mark,), Surface(), Lighting(), Lighting(), camera_error=error))
    rows, columns = np.nonzero(rig.sim.capture().image[..., 1] < 0.7 * empty[..., 1])
    expected = CameraModel(rig.cell).project(np.subtract((*spot, 0), error))
    assert (columns.mean(), rows.mean()) == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize("seed", range(3))
def test_things_have_the_colours_that_they_have_in_mujoco(rig: Rig, seed: int) -> None:
    """The renderers differ most in glare, which is stronger in MuJoCo."""
    scene = random_scene(rig.cell, DIFFICULTIES["standard"], np.random.default_rng(seed))
    with closing(MujocoSim(rig.cell)) as mujoco:
        assert np.abs(rig.sim.load(scene) - mujoco.load(scene).astype(int)).mean() < 15
        difference = rig.sim.capture().image - mujoco.capture().image.astype(int)
        masks = mujoco.masks()
    for number in range(len(scene.placements) + 1):
        assert np.abs(difference[masks == number].mean(axis=0)).max() < 30


def test_a_hard_scene_has_its_texture_and_noise(rig: Rig) -> None:
    scene = random_scene(rig.cell, DIFFICULTIES["hard"], np.random.default_rng(0))
    plain = replace(scene, noise=0, earlier_lighting=Lighting(), surface=Surface())
    textured = replace(plain, surface=Surface(texture=scene.surface.texture))
    assert rig.sim.load(textured)[..., 1].std() > 2 + rig.sim.load(plain)[..., 1].std()
    rig.sim.load(scene)
    flicker = rig.sim.capture().image - rig.sim.capture().image.astype(int)
    assert flicker.std() == pytest.approx(np.sqrt(2) * scene.noise, rel=0.1)


def test_the_bystander_sees_the_arm_move(rig: Rig) -> None:
    rig.load()
    before = rig.sim.view()
    rig.go(rig.above(0.1))
    assert 0.03 < (np.abs(rig.sim.view() - before.astype(int)).max(axis=2) > 30).mean() < 0.4
