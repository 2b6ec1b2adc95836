"""The detector on hands, large frames, crowds and frames that show nothing."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from measure_sizes import tools
from test_detector_drawn import bar, noisy, table

from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.detector import Detector

pytestmark = pytest.mark.filterwarnings("error")
VGA = (480, 640)


def reach_in(image, colour):
    """A forearm from the right-hand edge, with four fingers."""
    cv2.line(image, (420, 260), (700, 330), colour, 150)
    for v in range(200, 320, 32):
        cv2.line(image, (380, v), (250, v - 20), colour, 22)
    return noisy(image)


def sees_a_hand(detector, image):
    return any(each.clipped and each.length > 350 for each in detector.detect(image))


@pytest.mark.parametrize("with_background", [True, False])
@pytest.mark.parametrize(
    "colour", [(255, 219, 172), (198, 134, 66), (80, 50, 35), (25,) * 3, (60, 110, 200), (235,) * 3]
)
def test_a_hand_is_seen_on_a_green_table(colour, with_background):
    empty = table((70, 130, 90), VGA)
    detector = Detector(noisy(empty) if with_background else None)
    assert sees_a_hand(detector, reach_in(empty, colour))


def test_a_hand_of_the_table_s_hue_is_too_bright_for_a_patch_of_light():
    empty = table((90, 66, 45), VGA)
    assert sees_a_hand(Detector(noisy(empty)), reach_in(empty, (200, 155, 112)))


def test_a_glove_hides_the_grain_and_a_shadow_does_not():
    grain = cv2.resize(np.random.default_rng(1).normal(0, 14, (80, 100)), VGA[::-1])
    empty = (table(150, VGA) + grain[..., None]).astype(np.uint8)
    detector, shaded = Detector(noisy(empty)), reach_in(table(0, VGA), (255,) * 3) > 128
    assert detector.detect(noisy(np.where(shaded, 0.6 * empty, empty))) == []
    assert sees_a_hand(detector, reach_in(empty, (90,) * 3))


@pytest.mark.parametrize("shape", [(1080, 1920), (2160, 3840)])
def test_sixty_small_tools_in_a_large_frame_keep_their_shafts(shape):
    image, places = tools(shape, 10, 6)
    found = Detector().detect(image)
    assert [each.length for each in found] == pytest.approx([120] * 60, abs=3)
    centres = sorted((round(each.box[0] + 60, -1), round(each.center[1], -1)) for each in found)
    assert np.abs(np.subtract(centres, places)).max() <= 6


@pytest.mark.parametrize("kind", ["dark", "white", "noise", "specks"])
def test_a_frame_without_objects_gives_none(kind):
    rng = np.random.default_rng(0)
    image = table(255 if kind == "white" else 150, (1080, 1920))
    if kind in ("dark", "noise"):
        image = rng.integers(0, 6 if kind == "dark" else 256, image.shape, np.uint8)
    for u, v in rng.integers(0, (1920, 1080), (3000 * (kind == "specks"), 2)).tolist():
        cv2.circle(image, (u, v), 3, (20, 20, 20), -1)
    assert len(Detector().detect(image)) <= 3 * (kind == "specks")  # a few lie in chains


@settings(max_examples=40)
@given(st.integers(24, 130), st.integers(24, 130), st.integers(0, 2**32))
def test_no_area_and_no_ignored_part_upsets_it(height, width, seed):
    rng = np.random.default_rng(seed)

    def blocks(*channels):
        coarse = rng.integers(0, 256, (*rng.integers(1, rng.choice([4, 60]), 2), *channels), "u1")
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_NEAREST)

    area, ignore = ((blocks() > rng.integers(256)).view(np.uint8) for _ in range(2))
    try:
        found = Detector(blocks(3) if seed % 2 else None, area).detect(blocks(3), ignore)
    except GraspnetError as error:
        assert "too small" in str(error)
    else:
        assert all(((d.outline > -1) & (d.outline < (width, height))).all() for d in found)


def test_steel_in_a_shadow_shows_by_its_hue_unless_it_is_a_stain():
    def shot(image, seed):
        return (image + np.random.default_rng(seed).normal(0, 4, image.shape)).astype(np.uint8)

    empty = table((78, 83, 78), VGA)
    empty[:, 420:] = (130, 139, 130)
    image = bar(empty.copy(), (300, 200), (90, 12), 30, (80,) * 3)
    (found,) = Detector(shot(empty, 0)).detect(shot(image, 1))
    assert found.length == pytest.approx(90, abs=6)
    assert Detector(shot(image, 0)).detect(shot(image, 1)) == []
