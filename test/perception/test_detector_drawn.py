"""The detector on drawn pictures, in which the answer is known exactly."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.crops import OUTSIDE, crop
from graspnet_ros.perception.detector import Detector

pytestmark = pytest.mark.filterwarnings("error")
RED = (200, 30, 30)


def table(grey=190, shape=(240, 320)):
    return np.full((*shape, 3), grey, np.uint8)


def noisy(image):
    return (image + np.random.default_rng(0).normal(0, 3, image.shape)).clip(0, 255).astype("u1")


def bar(image, center, size, degrees=0, colour=RED):
    corners = cv2.boxPoints((center, np.subtract(size, 1).tolist(), degrees))
    return cv2.fillPoly(image, [np.rint(corners * 16).astype(np.int32)], colour, shift=4)


@settings(max_examples=25)
@given(st.integers(30, 240), st.integers(90, 230), st.integers(80, 160), st.integers(0, 179))
def test_a_bar_is_measured_anywhere_on_any_table(grey, u, v, degrees):
    (found,) = Detector().detect(noisy(bar(table(grey), (u, v), (100, 24), degrees)))
    assert found.center == pytest.approx((u, v), abs=1)
    assert (found.length, found.width) == pytest.approx((100, 24), abs=4)  # 2 px a side
    assert abs(np.sin(found.angle - np.radians(degrees))) < 0.03


@pytest.mark.parametrize("degrees", [0, 25, 45])
def test_close_neighbours_stay_apart(degrees):
    step = 28 * np.array([-np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    image = bar(
        bar(table(), (160, 105), (120, 20), degrees), np.add(step, (160, 105)), (120, 20), degrees
    )
    assert len(Detector().detect(noisy(image))) == 2


def test_a_hard_shadow_is_no_part_of_the_outline():
    image = bar(table(), (166, 128), (100, 30), colour=(120,) * 3)
    (found,) = Detector().detect(noisy(bar(image, (160, 120), (100, 30))))
    assert found.box == pytest.approx((110, 105, 210, 135), abs=2)


@pytest.mark.parametrize("size", [(60, 30), (200, 140)])
def test_a_grey_object_is_no_shadow(size):
    (found,) = Detector().detect(noisy(bar(table(), (160, 120), size, colour=(120,) * 3)))
    assert (found.length, found.width) == pytest.approx(size, abs=3)


def test_a_shaft_that_vanishes_in_glare_stays_in_one_piece():
    glare = 70 + 220 * np.exp(-(((np.arange(480) - 260) / 45) ** 2))
    image = np.broadcast_to(glare.clip(0, 255)[:, None, None], (480, 640, 3)).astype("u1", "C")
    bar(bar(image, (320, 270), (8, 240), colour=(255,) * 3), (320, 110), (30, 100))
    (found,) = Detector().detect(noisy(image))
    assert found.length == pytest.approx(330, abs=5)


def test_a_fixture_in_the_empty_picture_is_no_object():
    empty = bar(table(), (80, 60), (40, 40), colour=(20, 20, 90))
    image = noisy(0.8 * bar(empty.copy(), (200, 150), (80, 20)))
    assert len(Detector().detect(image)) == 2
    (found,) = Detector(noisy(empty)).detect(image)
    assert found.center == pytest.approx((200, 150), abs=1)


def test_only_what_reaches_into_the_area_is_found_but_whole():
    image = bar(bar(table(), (40, 40), (40, 20)), (130, 140), (100, 24))
    (found,) = Detector(area=(100, 80, 300, 230)).detect(image)
    assert found.length == pytest.approx(100, abs=2)


def test_the_arm_is_ignored_and_clips_what_it_hides():
    image, arm = bar(table(), (160, 120), (120, 24)), np.zeros((240, 320), np.uint8)
    image[:, 190:260], arm[:, 190:260] = 30, 1
    (found,) = Detector().detect(image, arm)
    assert found.clipped and found.box[2] < 190
    assert Detector().detect(image, np.ones_like(arm)) == []


def test_a_large_photo_is_measured_in_its_own_pixels():
    (found,) = Detector().detect(bar(table(shape=(2001, 1503)), (700, 1200), (600, 150)))
    assert found.box == pytest.approx((400, 1125, 1000, 1275), abs=5)


@settings(max_examples=30)
@given(st.integers(24, 130), st.integers(24, 130), st.integers(1, 40), st.booleans())
def test_any_picture_gives_outlines_inside_it(height, width, blocks, with_background):
    rng = np.random.default_rng([height, width, blocks])
    coarse = rng.integers(0, 256, (2, blocks, blocks, 3), np.uint8)
    image, empty = (cv2.resize(c, (width, height), interpolation=cv2.INTER_NEAREST) for c in coarse)
    found = Detector(empty if with_background else None).detect(image)
    assert all(((d.outline > -1) & (d.outline < (width, height))).all() for d in found)


@pytest.mark.parametrize("degrees", [0, 70, 200])
def test_a_crop_has_the_heavy_end_on_the_left(degrees):
    handle = 40 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]) + (160, 120)
    image = bar(bar(table(), (160, 120), (140, 6), degrees), handle, (60, 28), degrees)
    small = crop(image, *Detector().detect(image))
    assert small.shape == (28, 28, 3)
    assert tuple(small[6, 5]) == RED and (small[3, 22] == OUTSIDE).all()


@pytest.mark.parametrize(
    ("settings", "image", "words"),
    [
        ({"background": table(shape=(100, 100))}, table(), "100x100.*320x240"),
        ({"area": (0, 0, 321, 240)}, table(), "X1 <= 320"),
        ({"area": np.zeros((240, 320), np.uint8)}, table(), "too small"),
        ({}, table(shape=(3, 300)), "too small"),
        ({}, table()[..., 0], "8-bit RGB"),
    ],
)
def test_bad_input_is_refused(settings, image, words):
    with pytest.raises(GraspnetError, match=words):
        Detector(**settings).detect(image)
