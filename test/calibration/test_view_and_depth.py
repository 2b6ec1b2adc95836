"""A tilted camera with distortion, and its depth image."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.cell import CameraSpec, load_cell
from graspnet_ros.cell.camera import Simulation
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.items import Item, slab
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.rehearsal import unknown_camera
from graspnet_ros.sim.world import Lighting, Placement, Scene, Surface
from graspnet_ros.task.eyes import CameraEyes
from graspnet_ros.task.watcher import Watcher

TABLE = Surface(shine=0)
BLOCKS = {
    "red": ((0.27, 0.1), 0.045, (0.8, 0.1, 0.1)),
    "like_the_table": ((0.4, -0.08), 0.02, TABLE.colour),
    "flat": ((0.44, 0.14), 0.0006, (0.1, 0.1, 0.6)),
}
"""Each is 60 by 30 mm, and has a place, a height and a colour."""


@pytest.fixture(scope="module")
def tilted():
    cell = load_cell(Path(__file__).parent / "calibrated1.yaml")
    return cell.model_copy(update={"simulation": Simulation(depth_noise=0.002)})


@pytest.fixture(scope="module")
def sim(tilted):
    """In light so even that only depth shows the block of the table's colour."""
    placements = tuple(
        Placement(
            Item(name, (slab(-0.03, 0.03, 0.03, height, colour, 0),)),
            transform((*at, tilted.table.height + height / 2)),
        )
        for name, (at, height, colour) in BLOCKS.items()
    )
    light = Lighting(colour=(0, 0, 0), ambient=1.0)
    with closing(MujocoSim(tilted)) as sim:
        sim.empty = sim.load(Scene(placements, TABLE, light, light, noise=2))
        yield sim


def by_name(watcher, found):
    def name(detection):
        at = watcher.camera.locate(detection.center, (detection.height or 0) / 2)
        return min(BLOCKS, key=lambda name: np.linalg.norm(at - BLOCKS[name][0]))

    named = {name(detection): detection for detection in found}
    assert len(named) == len(found)
    return named


@pytest.fixture
def watch(tilted, arm, sim):
    watcher, image = Watcher(tilted, arm, sim.empty), sim.frame().image
    return lambda depth: by_name(watcher, watcher.watch(image, sim.joints(), depth).values())


@settings(max_examples=15)
@given(st.integers(0, 999), st.floats(0.05, 0.6), st.floats(0, 0.09))
def test_the_view_has_one_scale_and_agrees_with_the_raw_picture(cell, seed, tilt, height):
    lens = unknown_camera(cell, np.random.default_rng(seed), tilt)
    camera = CameraModel(cell.model_copy(update={"camera": CameraSpec(**dict(lens))}))
    corners = np.array(cell.work_area.corners)
    pixels = camera.project(np.c_[corners, np.zeros(4)])
    sides = [np.linalg.norm(np.diff(points, axis=0), axis=1) for points in (corners, pixels)]
    assert sides[0] / sides[1] == pytest.approx(camera.scale)
    assert camera.locate(camera.project((0.3, 0.1, height)), height) == pytest.approx((0.3, 0.1))
    assert camera.from_raw(camera.to_raw(pixels)) == pytest.approx(pixels, abs=0.01)
    u, v = camera.project((0.3, 0.1, 0)).round().astype(int)
    ramps = np.indices(lens.size, np.float32).transpose(0, 2, 1).copy()
    source = [camera.view.nearest(ramp)[v, u] for ramp in ramps]
    assert source == pytest.approx(camera.to_raw((u, v)), abs=0.51)


def test_the_shipped_camera_is_its_own_view(cell):
    picture = np.zeros((480, 640, 3), np.uint8)
    assert CameraModel(cell).rectify(picture) is picture


def test_a_camera_that_looks_away_is_refused(tilted):
    camera = tilted.camera.model_copy(update={"rpy": (0.3, 0.1, 0.0)})
    with pytest.raises(GraspnetError, match="does not see the work area"):
        CameraModel(tilted.model_copy(update={"camera": camera}))


def test_a_flat_thing_keeps_its_place_and_size(watch, tilted):
    flat, camera = watch(None)["flat"], CameraModel(tilted)
    assert camera.locate(flat.center) == pytest.approx(BLOCKS["flat"][0], abs=0.0005)
    sizes = np.multiply((flat.length, flat.width), camera.scale)
    assert sizes == pytest.approx((0.06, 0.03), abs=0.002)


def test_depth_gives_heights_to_unknown_objects_and_shows_the_table_s_colour(tilted, arm, sim):
    watcher = Watcher(tilted, arm, sim.empty)
    sightings = CameraEyes(sim, sim, watcher, Recognizer()).look(0).sightings
    assert all(s.label is None and s.height == s.detection.height for s in sightings)
    found = by_name(watcher, [s.detection for s in sightings])
    assert found["flat"].height is None
    for name in ("red", "like_the_table"):
        assert found[name].height == pytest.approx(BLOCKS[name][1], abs=0.003)
        at = watcher.camera.locate(found[name].center, BLOCKS[name][1] / 2)
        assert at == pytest.approx(BLOCKS[name][0], abs=0.002)
        assert found[name].length * watcher.camera.scale > 0.058 and not found[name].clipped


def test_without_depth_that_block_is_not_seen_whole(watch, sim):
    plain, deep = watch(None).get("like_the_table"), watch(sim.frame().depth)["like_the_table"]
    assert plain is None or plain.area < 0.8 * deep.area


@pytest.mark.parametrize("nothing", [0, np.inf, -np.inf])
def test_every_way_to_say_no_reading_gives_the_same_height(watch, sim, nothing):
    depth = sim.frame().depth
    assert watch(np.nan_to_num(depth, nan=nothing))["red"].height == watch(depth)["red"].height


def test_a_sensor_s_bias_changes_no_height(watch, sim):
    depth = sim.frame().depth + np.linspace(0.002, 0.015, 640)
    assert watch(depth)["red"].height == pytest.approx(0.045, abs=0.003)


def test_what_gives_no_reading_gets_no_height(watch, sim):
    depth = sim.frame().depth
    assert watch(np.where(sim.masks() == 1, np.nan, depth))["red"].height is None
    assert watch(depth * np.nan)["red"].height is None


def test_depth_that_does_not_fit_is_refused(watch, sim):
    depth = sim.frame().depth
    with pytest.raises(GraspnetError, match=r"depth image is 320x240, .* 640x480"):
        watch(depth[::2, ::2])
    with pytest.raises(GraspnetError, match="check its unit"):
        watch(depth / 10)


def test_noise_and_the_bin_are_no_objects(tilted, arm, sim):
    light = Lighting()
    scene = Scene((), TABLE, light, light, noise=2)
    for seed, noise in enumerate((0.0, 0.002, 0.005)):
        cell = tilted.model_copy(update={"simulation": Simulation(depth_noise=noise)})
        with closing(MujocoSim(cell)) as bare:
            watcher, frame = Watcher(cell, arm, bare.load(replace(scene, seed=seed))), bare.frame()
            assert watcher.watch(frame.image, bare.joints(), frame.depth) == {}
