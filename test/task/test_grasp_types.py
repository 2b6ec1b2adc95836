"""The rule, the shipped grasp-type model, and what a type does to a pick."""

from dataclasses import replace

import numpy as np
import pytest

from graspnet_ros.geometry import transform
from graspnet_ros.grasping import Grasp, Jaw
from graspnet_ros.grasping.grasp_types import GRIPS, GraspType
from graspnet_ros.sim.catalogue import BLUE, CATALOGUE, RED
from graspnet_ros.sim.grasp_scenes import true_grasp_type
from graspnet_ros.sim.items import Item, disc
from graspnet_ros.sim.world import Placement
from graspnet_ros.task.eyes import CameraEyes

BOTTLE = Item("bottle", (disc(0, 0.065, 0.035, BLUE), disc(0.065, 0.08, 0.02, RED)))
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@pytest.fixture
def force_type(monkeypatch):
    """Replace the model's answer with a given type."""

    def force_type(kind):
        def mistaken(eyes, after, look=CameraEyes.look):
            seen = look(eyes, after)
            sightings = tuple(replace(each, grasp_type=kind) for each in seen.sightings)
            return replace(seen, sightings=sightings)

        monkeypatch.setattr(CameraEyes, "look", mistaken)

    return force_type


@pytest.fixture
def grips(sim, monkeypatch):
    """Each command to the gripper: its opening, its force, and where the arm was."""
    commands, grip = [], sim.grip

    def recorded(opening, force):
        commands.append((opening, force, sim.joints().positions))
        grip(opening, force)

    monkeypatch.setattr(sim, "grip", recorded)
    return commands


@pytest.mark.parametrize(
    ("millimetres", "kind"),
    [
        ((140, 10, 10), "pinch"),
        ((15, 15, 3), "pinch"),
        ((35, 35, 35), "tripod"),
        ((120, 40, 40), "palmar_pronated"),
        ((65, 65, 65), "palmar_pronated"),
        ((40, 40, 90), "palmar_neutral"),
    ],
)
def test_the_rule(millimetres, kind):
    assert GraspType.by_rule(*np.divide(millimetres, 1000)) == kind


def test_a_data_set_s_spelling_is_understood_and_a_name_is_no_type():
    assert GraspType.named("Palmar wrist neutral") is GraspType.PALMAR_NEUTRAL
    assert GraspType.named("battery") is None and GraspType.named(None) is None


def test_the_shipped_model_follows_the_rule_on_a_new_table(lay):
    items = [*CATALOGUE, BOTTLE]
    spots = [(0.24 + 0.055 * n, -0.09, 1.57) for n in range(4)]
    spots += [(0.26, 0.1, 0), (0.35, 0.1, 0.5), (0.45, 0.16, 0)]
    task, _ = lay(*((item, *spot) for item, spot in zip(items, spots, strict=True)))
    told = {each.label or "bottle": each.grasp_type for each in task._eyes.look(0).sightings}
    assert told == {item.name: true_grasp_type(Placement(item, transform())) for item in items}
    assert set(told.values()) == set(GraspType)


@pytest.mark.parametrize("grip", GRIPS.values())
def test_a_grip_stays_within_the_gripper_s_limits_and_clear_of_neighbours(cell, grip):
    jaw, most = Jaw.of(cell), cell.gripper.force
    widest, narrow = (Grasp((0, 0), 0, width - 0.01, width, 1) for width in (jaw.opening, 0.03))
    assert grip.widened(widest, [], jaw).opening == jaw.opening
    assert grip.widened(narrow, [], jaw).opening == pytest.approx(0.03 + grip.spread)
    assert grip.widened(narrow, [0.02 * SQUARE + (0.05, 0)], jaw) == narrow
    assert grip.newtons(most, 0.01 * SQUARE, 0.01) == pytest.approx(grip.force * most)
    assert grip.newtons(most, 0.06 * SQUARE, 0.06) == most


@pytest.mark.parametrize("name", ["ball_caster", "red_screwdriver", "battery"])
def test_any_type_places_the_object_and_sets_depth_opening_and_force(
    lay, force_type, grips, arm, cell, name
):
    settings = []
    for kind in GraspType.PINCH, GraspType.PALMAR_NEUTRAL:  # the two extremes
        force_type(kind)
        _, referee = lay((name, 0.3, 0.08, 0.4))
        grips.clear()
        verdict = referee.judge(name)
        assert verdict.placed and verdict.result.attempts == 1 and not verdict.flaws
        (opening, _, _), (_, force, joints) = grips[:2]
        settings.append((arm.base_T_tool(joints)[2, 3], opening, force))
    pinch, neutral = np.array(settings)
    assert (neutral > pinch).all() and neutral[2] == cell.gripper.force


def test_a_retry_goes_without_the_type(lay, force_type, grips, monkeypatch, cell):
    kind = GraspType.PINCH
    monkeypatch.setitem(GRIPS, kind, replace(GRIPS[kind], depth=-0.5))  # closes above the object
    force_type(kind)
    _, referee = lay(("battery", 0.35, 0.0, 0.4))
    verdict = referee.judge("battery")
    assert verdict.placed and verdict.result.attempts == 2
    closing = [force for opening, force, _ in grips if opening == 0]
    assert closing[0] < closing[1] == cell.gripper.force
