"""Telling a hand of the table's own hue from light and shadow, by the pictures before it."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_detector_drawn import table
from test_detector_extremes import VGA, reach_in

from graspnet_ros.perception.newcomers import PATIENCE, Newcomers

EMPTY = table((170, 140, 105), VGA)
NOISE = np.random.default_rng(0).normal(0, 3, EMPTY.shape).astype("f4")
HAND = reach_in(table(0, VGA), (255,) * 3)[..., 0] > 128


def lit(light):
    return cv2.add(EMPTY * light[..., None].astype("f4"), NOISE, dtype=cv2.CV_8U)


def counts(*images):
    newcomers = Newcomers(np.ones(VGA, np.uint8), 0.0008)
    return [len(newcomers.find(image, [], None)) for image in images]


@pytest.mark.parametrize("exposure", [0.88, 1, 1.12])
@pytest.mark.parametrize("shade", [0.7, 1.3])
def test_a_hand_is_seen_while_it_stays(shade, exposure):
    flanks = HAND & ~np.roll(HAND, 4, axis=0)
    hand = lit(exposure * np.select([flanks, HAND], [0.45, shade], 1))
    assert counts(EMPTY, *[hand] * 12, EMPTY) == [0, *[1] * 12, 0]


def test_what_stays_for_good_becomes_the_table():
    seen = counts(EMPTY, *[lit(np.where(HAND, 1.3, 1))] * (PATIENCE + 20), EMPTY)
    assert all(seen[1:PATIENCE]) and not any(seen[-10:])


def test_light_that_returns_to_a_table_in_shade_is_none():
    shade = lit(np.full(VGA, 0.5))
    assert not any(counts(EMPTY, *[shade] * 12, lit(np.where(HAND, 1, 0.5))))


def test_noise_in_deep_shade_makes_no_lines():
    noise = np.random.default_rng(1).normal(0, 6, EMPTY.shape)
    shade = np.where(np.arange(640) < 240, 0.06, 0.25)[:, None]
    dim, shaded = (np.uint8(it.clip(0)) for it in (0.25 * EMPTY, shade * EMPTY + noise))
    assert counts(dim, shaded) == [0, 0]


@settings(max_examples=20)
@given(st.floats(0.3, 0.9), st.sampled_from([1, 5, 31, 101]), st.integers(20, 80))
def test_a_shadow_that_comes_and_goes_is_none(depth, softness, pace):
    shadow = cv2.blur(np.where(HAND, depth, 1), (softness, softness))
    shifts = [*range(0, 400, pace), *range(400, 0, -pace)]
    lights = (np.pad(shadow, ((0, 0), (u, 0)), constant_values=1)[:, :640] for u in shifts)
    assert not any(counts(*map(lit, lights)))
