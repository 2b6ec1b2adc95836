"""Grasp choice on polygons, in millimetres."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graspnet_ros.cell import load_cell
from graspnet_ros.grasping import Grasp, Jaw, rank_grasps
from graspnet_ros.grasping.ranking import best_grasps
from graspnet_ros.grasping.settling import Swing, settling_turn
from graspnet_ros.grasping.shape import Shape, sample_edge
from graspnet_ros.perception.detection import axes

JAW = Jaw.of(load_cell()).scaled(1000)
_SIDE = np.array([[-85, 12], [0, 12], [0, 2.5], [75, 2.5]])
SCREWDRIVER = np.vstack([_SIDE, _SIDE[::-1] * [1, -1]])
angles = st.floats(-np.pi, np.pi)


def box(length, width, center=(0, 0), angle=0.0):
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [length / 2, width / 2]
    return corners @ axes(angle) + center


def gap(first, second):
    """Between two polygons; negative if the first reaches into the second."""
    polygon, points = second.astype(np.float32), sample_edge(first, 0.5).tolist()
    return min(-cv2.pointPolygonTest(polygon, point, True) for point in points)


@settings(max_examples=20)
@given(angles, st.sampled_from([0.001, 1, 4]), st.booleans())
def test_a_screwdriver_is_held_across_its_handle_in_any_pose_and_unit(angle, unit, backwards):
    outline = (SCREWDRIVER[:: -1 if backwards else 1] @ axes(angle) + (300, -40)) * unit
    best = rank_grasps(outline, [], JAW.scaled(unit))[0]
    along, across = axes(angle) @ (np.divide(best.center, unit) - (300, -40))
    assert -45 < along < -7 and abs(across) < 1
    assert abs(np.cos(best.angle - angle)) < 0.05
    assert best.width / unit == pytest.approx(24, abs=0.5)


@settings(max_examples=30)
@given(angles, angles, st.floats(25, 60))
def test_the_fingers_keep_clear_of_a_neighbour(bearing, heading, distance):
    neighbour = box(30, 14, distance * axes(bearing)[0], heading)
    for grasp in rank_grasps(box(50, 14), [neighbour], JAW)[::4]:
        reach = grasp.opening + 2 * JAW.finger_thickness
        stroke = box(reach, JAW.finger_width, grasp.center, grasp.angle)
        assert gap(stroke, neighbour) >= JAW.clearance - 0.01
        assert grasp.width + 2 * JAW.clearance <= grasp.opening <= JAW.opening


def test_the_opening_narrows_beside_a_neighbour():
    free, tight = (rank_grasps(box(80, 14), n, JAW)[0] for n in ([], [box(200, 20, (0, 30))]))
    assert tight.opening < free.opening


def test_the_palm_keeps_clear_of_what_is_tall():
    post = box(10, 10, (0, 35))
    best = rank_grasps(box(120, 14), [post], JAW, [post])[0]
    palm = box(JAW.palm_length, JAW.palm_width, best.center, best.angle)
    assert gap(palm, post) >= JAW.clearance - 0.01


def test_a_grasp_avoids_the_line_of_a_shaft_that_may_go_on_unseen():
    best = rank_grasps(box(90, 14), [box(5, 60, (0, 65))], JAW)[0]
    assert abs(best.center[0]) >= JAW.finger_width / 2 + 2.5


@pytest.mark.parametrize(
    ("outline", "neighbours"),
    [
        (box(90, 90), []),
        (box(90, 14), [box(200, 20, (0, 22))]),
        (np.array([[0.0, 0], [10, 0], [20, 0]]), []),
    ],
    ids=["too wide", "hemmed in", "no area"],
)
def test_some_things_have_no_grasp(outline, neighbours):
    assert rank_grasps(outline, neighbours, JAW) == []


@pytest.mark.parametrize("degrees", [-10, 0, 10])
def test_flat_pads_turn_a_bar_square(degrees):
    closing = np.exp(1j * np.radians(90 + degrees))
    turn = settling_turn(Shape(box(160, 14), 1).edge / closing, 30, JAW)
    assert np.degrees(turn) == pytest.approx(degrees, abs=1.01)


def test_a_slanted_pinch_may_not_swing_the_far_end_into_a_neighbour():
    bar, neighbour = box(160, 14), box(20, 20, (70, 27))
    towards, away = (Grasp((0, 0), np.radians(90 + d), 16, 30, 1) for d in (10, -10))
    swing = Swing(Shape(bar, 1), [Shape(neighbour, 1)], JAW)
    assert swing.is_clear(away) and not swing.is_clear(towards)
    grasps = rank_grasps(bar, [neighbour], JAW)
    assert any(abs(np.cos(grasp.angle)) > 0.1 for grasp in grasps)
    for grasp in grasps:
        turn = np.remainder(grasp.angle, np.pi) - np.pi / 2
        assert gap((bar - grasp.center) @ axes(turn) + grasp.center, neighbour) > 0


def test_a_pinch_on_a_taper_may_not_squeeze_the_object_into_a_neighbour():
    wedge = Shape(np.array([[-40, -20], [20, -3], [20, 3], [-40, 20.0]]), 1)
    grasp = Grasp((0, 0), np.pi / 2, 22, 40, 1)
    behind, ahead = (Shape(box(10, 30, (x, 0)), 1) for x in (-52, 32))
    assert Swing(wedge, [ahead], JAW).is_clear(grasp)
    assert not Swing(wedge, [behind], JAW).is_clear(grasp)
    assert Swing(Shape(box(60, 22, (-10, 0)), 1), [behind], JAW).is_clear(grasp)


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_all_objects_at_once_get_the_grasps_that_each_would_alone(seed):
    rng = np.random.default_rng(seed)
    places = 70 * np.indices((5, 2)).reshape(2, -1).T
    outlines = [box(*rng.uniform(12, (65, 30)), at, rng.uniform(0, 3)) for at in places]
    for number, grasp in enumerate(best_grasps(outlines, JAW)):
        alone = rank_grasps(outlines[number], outlines[:number] + outlines[number + 1 :], JAW)
        assert grasp == next(iter(alone), None)
