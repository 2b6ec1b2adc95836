"""What the task does about things that it did not plan for, and about a camera that has moved."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform, turn
from graspnet_ros.perception.detection import Detection
from graspnet_ros.sim.items import Item, slab
from graspnet_ros.sim.meddling import AWAY, SKINS, hand, put
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.sim.world import Surface
from graspnet_ros.task.landmarks import Landmarks
from graspnet_ros.task.steadiness import Steadiness

BATTERY = ("battery", 0.33, 0.05, 0.4)
REACHING = transform((0.42, 0.05, 0.03), (0, 0, -np.pi / 2))


def at_rest(sim):
    return np.abs(sim.data.qvel[:6]).max() < 0.01


@pytest.mark.parametrize("skin", SKINS)
def test_nothing_moves_while_a_hand_lies_in_the_work_area(lay, sim, arm, skin):
    task, _ = lay(BATTERY, (hand(skin), 0.42, 0.05, -np.pi / 2))
    result = task.fetch("battery")
    assert (result.outcome, result.reason) == (
        "blocked",
        "something is reaching into the work area",
    )
    np.testing.assert_allclose(sim.joints().positions, arm.home, atol=1e-3)


def test_the_arm_waits_for_a_passing_hand_and_goes_on(lay, sim, when):
    _, referee = lay(BATTERY, (hand(SKINS[0]), 3, 3, 0))
    waited = []
    when(lambda: sim.now() > 0.1, lambda: put(sim, "hand", REACHING))
    when(lambda: sim.now() > 1.2, lambda: (waited.append(at_rest(sim)), put(sim, "hand", AWAY)))
    verdict = referee.judge("battery")
    assert waited == [True] and verdict.placed and verdict.result.attempts == 1
    assert set(verdict.collisions) <= {"hand"} and not sim.touched()  # the hand itself has moved


@pytest.mark.parametrize("shade", [0.7, 1.3])
def test_a_glove_of_the_table_s_own_hue_stops_the_arm(lay, sim, when, shade):
    task, _ = lay(BATTERY, (hand(tuple(np.multiply(Surface().colour, shade))), 3, 3, 0))
    when(lambda: sim.now() > 0.1, lambda: put(sim, "hand", REACHING))
    assert task.fetch("battery").reason == "something is reaching into the work area"
    assert not sim.touched()
    put(sim, "hand", AWAY)
    assert task.fetch("battery").outcome == "placed"


def test_a_box_that_appears_blocks_the_cell_until_it_is_accepted(lay, sim, when):
    box = Item("box", (slab(-0.045, 0.045, 0.09, 0.08, (0.7, 0.2, 0.1), density=100),))
    task, _ = lay(BATTERY, (box, 3, 3, 0))
    when(lambda: sim.now() > 0.1, lambda: put(sim, "box", transform((0.42, -0.08, 0.04))))
    for _ in range(2):
        assert "something large has come" in task.fetch("battery").reason
    assert task.reset() and task.fetch("battery").outcome == "placed"
    assert sim.touched() == {"battery"}


def test_an_object_that_appears_beside_the_target_is_planned_around(lay, sim, when):
    block = Item("block", (slab(-0.02, 0.02, 0.02, 0.02, (0.5, 0.1, 0.6), density=400),))
    task, _ = lay(("battery", 0.33, 0.05, 0), (block, 3, 3, 0))
    when(lambda: sim.now() > 0.1, lambda: put(sim, "block", transform((0.345, 0.076, 0.01))))
    assert task.fetch("battery").outcome in ("placed", "blocked")
    assert "block" not in sim.touched()


def test_on_a_patterned_table_a_camera_that_was_knocked_earlier_moves_nothing(cell, embedded, sim):
    scene = random_scene(cell, DIFFICULTIES["hard"], np.random.default_rng([5, 2]))
    task = embedded.start(scene)
    sim.model.camera("camera").pos[0] += 0.008
    for _ in range(2):
        result = task.fetch("battery")
        assert (result.outcome, result.attempts) == ("fault", 0)
        assert "the table lies 8 mm from" in result.reason and task.reset()


def test_the_bands_of_smooth_light_on_a_plain_table_are_no_pattern():
    v, u = np.indices((480, 640))
    lights = (150 - np.hypot(u - at, v - 240) / 25 for at in (320, 333))
    empty, relit = (np.dstack([light.astype(np.uint8)] * 3) for light in lights)
    assert Landmarks(empty, 0.0008).require(relit) is None


def layout(rng, count):
    sizes, places = rng.uniform(10, 80, (count, 1, 2)), rng.uniform(50, 450, (count, 1, 2))
    return places + sizes * [[-1, -1], [1, -1], [1, 1], [-1, 1]] / 2


def seen(outlines):
    return [Detection.from_outline(outline) for outline in outlines]


@given(st.integers(0, 2**32), st.integers(3, 12), st.floats(6, 60), st.floats(-0.005, 0.005))
def test_a_common_shift_is_a_moved_camera_until_it_is_back(seed, count, pixels, angle):
    rng, steadiness = np.random.default_rng(seed), Steadiness(0.001)
    before = layout(rng, count)
    steadiness.require(seen(before))
    after = before[1:] @ turn(angle) + turn(rng.uniform(0, 6))[0] * pixels
    for view in (after, after[:0]):
        with pytest.raises(GraspnetError, match="if the camera was moved"):
            steadiness.require(seen(view))
    steadiness.require(seen(before))


@given(st.integers(0, 2**32), st.integers(1, 12), st.integers(0, 12))
def test_objects_that_are_moved_one_by_one_are_no_moved_camera(seed, count, moved):
    rng, steadiness = np.random.default_rng(seed), Steadiness(0.001)
    before = layout(rng, count)
    after = before + rng.normal(0, 0.3, (count, 1, 2))
    after[:moved] += rng.uniform(-200, 200, after[:moved, :1].shape)
    steadiness.require(seen(before))
    assert steadiness.require(seen(after)) is None
