"""The quick forms of morphology give what the plain ones do."""

import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.perception.morphology import Pieces, disc, doubled, grow, halved, shrink


@st.composite
def masks(draw):
    shape, share = draw(st.tuples(*[st.integers(1, 30)] * 2)), draw(st.floats(0, 1))
    return np.random.default_rng(draw(st.integers(0, 999))).random(shape) < share


@settings(max_examples=40)
@given(masks())
def test_sums_by_runs_are_sums_by_pixels(mask):
    pieces, labels = Pieces(mask), cv2.connectedComponents(mask.view(np.uint8))[1]
    values = np.random.default_rng(0).random(mask.shape, np.float32)
    for piece in range(1, pieces.count):
        own = labels == piece
        assert (pieces.where(np.arange(pieces.count) == piece) == own).all()
        assert pieces.areas()[piece] == own.sum()
        assert pieces.holding(values > 0.5)[piece] == (values[own] > 0.5).sum()
        assert np.isclose(pieces.means(values[None])[0, piece], values[own].mean())


@given(masks())
def test_halving_undoes_doubling(mask):
    assert (doubled(mask) == mask.repeat(2, 0).repeat(2, 1)).all()
    assert (halved(doubled(mask)) == mask).all()


@given(masks(), st.integers(1, 5))
def test_a_small_octagon_is_a_disc(mask, radius):
    assert (grow(mask, radius) == cv2.dilate(mask.view(np.uint8), disc(radius))).all()
    assert (shrink(mask, radius) == ~grow(~mask, radius)).all()
