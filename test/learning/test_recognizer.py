"""The shipped model, on scenes and objects that its training never saw."""

import os
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from measure_recognizer import labels_of, measure_photos, measure_scenes, photos

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.detection import Detection
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.sim.outline_errors import fragment, merged
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

GREY = np.full((28, 28, 3), 90, np.uint8)


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer()


@pytest.fixture(scope="module")
def table(cell):
    """A picture, and each object's true mask by name."""
    scene = random_scene(cell, DIFFICULTIES["standard"], np.random.default_rng(11))
    with closing(MujocoSim(cell)) as sim:
        sim.load(scene)
        image, masks = sim.frame().image, sim.masks()
    placed = enumerate(scene.placements, 1)
    return image, {each.item.name: (masks == number).astype(np.uint8) for number, each in placed}


@pytest.fixture(scope="module")
def name(recognizer, cell):
    scale = CameraModel(cell).scale
    return lambda image, masks, zoom=1: labels_of(
        recognizer, image, [Detection.from_mask(mask) for mask in masks], scale * zoom
    )


def test_it_knows_the_catalogue_and_its_heights(recognizer):
    heights = {item.name: item.height for item in CATALOGUE}
    assert recognizer.labels == tuple(heights)
    assert recognizer.heights == pytest.approx(heights, abs=1e-4)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_it_names_all_that_the_detector_outlines_whole_and_nothing_else(
    recognizer, cell, difficulty
):
    tally = measure_scenes(recognizer, cell, difficulty, 4, seed=5)
    assert tally["named"] == tally["objects"] - tally["never_outlined"] >= 23
    assert tally["wrong"] == 0


@pytest.mark.parametrize("gamma", [0.75, 1, 1.3])
def test_another_cameras_tone_curve_changes_no_name(name, table, gamma):
    image, masks = table
    assert name((255 * (image / 255) ** gamma).astype(np.uint8), masks.values()) == list(masks)


@pytest.mark.parametrize("zoom", [0.6, 1.5])
def test_a_likeness_of_another_size_is_unknown(name, table, zoom):
    image, masks = table
    assert name(image, masks.values(), zoom) == [None] * 6


def test_a_likeness_of_another_colour_is_unknown(name, table):
    image, masks = table
    coloured = [mask for label, mask in masks.items() if label != "ball_caster"]
    assert name(np.roll(image, 1, 2), coloured) == [None] * 5


def test_fragments_and_merged_pairs_are_unknown(name, table):
    rng, (image, masks) = np.random.default_rng(0), table
    masks = list(masks.values())
    assert name(image, [fragment(mask, rng) for mask in masks * 5]) == [None] * 30
    for first, second in zip(masks, masks[1:] + masks[:1], strict=True):
        picture, both = merged((image, first), (image, second), rng)
        assert name(picture, [both]) == [None]


def test_real_tools_are_unknown(recognizer):
    if "GRASPNET_DATA" not in os.environ:
        pytest.skip("needs the public data: set GRASPNET_DATA")
    tally = measure_photos(recognizer, islice(photos(Path(os.environ["GRASPNET_DATA"])), 8))
    assert tally["detections"] > 8 and tally["wrong"] == 0


def test_an_unknown_object_still_has_a_best_guess(recognizer):
    (naming,) = recognizer.recognize([GREY], [(0.034, 0.034)])
    assert naming.label is None and naming.best in recognizer.labels and naming.score < 0.5
    assert recognizer.recognize([], []) == []


@pytest.mark.parametrize(
    ("crop", "sizes"),
    [
        (GREY[:20], [(0.1, 0.02)]),
        (GREY / 255, [(0.1, 0.02)]),
        (GREY, []),
        (GREY, [(0.1, 0)]),
        (GREY, [(np.nan, 0.02)]),
    ],
)
def test_bad_input_is_refused(recognizer, crop, sizes):
    with pytest.raises(GraspnetError, match="the recognizer"):
        recognizer.recognize([crop], sizes)
