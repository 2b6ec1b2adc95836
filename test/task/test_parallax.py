"""Tall objects, seen from the side of the work area."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graspnet_ros.geometry import apply, transform
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.sim.items import ball, disc, rod, slab
from graspnet_ros.task.parallax import box_footprint, narrowest

GREY = (0.5, 0.5, 0.5)
places = st.tuples(st.floats(0.25, 0.45), st.floats(-0.15, 0.15))
headings = st.floats(-np.pi, np.pi)


def footprint(cell, part, at, heading):
    height, camera = np.ptp(part.points[:, 2]), CameraModel(cell)
    points = apply(transform((*at, -part.points[:, 2].min()), (0, 0, heading)), part.points)
    pixels = cv2.convexHull(camera.project(points).astype(np.float32))[:, 0]
    return box_footprint(pixels, height, camera)


@given(places, headings, st.floats(0.09, 0.18))
def test_a_tall_box_is_as_wide_as_its_foot(cell, at, heading, height):
    found = footprint(cell, slab(-0.05, 0.05, 0.057, height, GREY), at, heading)
    assert narrowest(found)[0] == pytest.approx(0.057, abs=5e-4)
    assert cv2.minAreaRect(found.astype(np.float32))[0] == pytest.approx(at, abs=5e-4)


@pytest.mark.parametrize(
    "part",
    [ball((0, 0, 0), 0.07, GREY), rod(-0.05, 0.05, 0.07, GREY), disc(0, 0.1, 0.07, GREY)],
    ids=["ball", "lying can", "standing can"],
)
@given(at=places, heading=headings)
def test_a_round_thing_is_never_taken_to_be_narrower(cell, part, at, heading):
    assert footprint(cell, part, at, heading) is None
