"""Requests served from pixels in MuJoCo, and judged from its ground truth."""

import re
from dataclasses import replace

import numpy as np
import pytest

from graspnet_ros.bench.pick import Job, Setup, run_job
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.items import Item, disc, slab

VIOLET = (0.5, 0.1, 0.6)


def block(length, width, height, name="block"):
    return Item(name, (slab(-length / 2, length / 2, width, height, VIOLET, density=400),))


def test_a_whole_table_is_cleared(cell, embedded):
    verdicts = run_job(embedded, Setup(cell, "mujoco", "builtin", "standard", 1), Job(0, True))
    assert [(v.placed, v.flaws) for v in verdicts] == [(True, "")] * 6


@pytest.mark.parametrize("number", range(3))
def test_a_hard_trial_is_placed(cell, embedded, number):
    (verdict,) = run_job(embedded, Setup(cell, "mujoco", "builtin", "hard", 1), Job(number, False))
    assert (verdict.placed, verdict.flaws) == (True, "")


@pytest.mark.parametrize(
    ("text", "outcome", "reason"),
    [
        ("hammer", "unknown_name", "there are .*battery"),
        ("battery -> shelf", "unknown_name", "no place is called 'shelf'; there are bin"),
        ("x" * 10_000, "unknown_name", "at most 200 characters"),
        ("", "unknown_name", "no object is called"),
        ("ball_caster", "not_found", "the camera sees battery"),
        ("#7", "not_found", "#7 was not found"),
    ],
    ids=lambda value: value[:20],
)
def test_a_request_that_cannot_be_served_moves_nothing(lay, sim, arm, text, outcome, reason):
    task, _ = lay(("battery", 0.35, 0, 0))
    result = task.fetch(text)
    assert (result.outcome, result.attempts) == (outcome, 0)
    assert re.search(reason, result.reason)
    np.testing.assert_allclose(sim.joints().positions, arm.home, atol=1e-3)


def test_a_name_may_be_typed_loosely(lay):
    task, _ = lay(("red_screwdriver", 0.35, 0, 1))
    assert task.fetch(" Red Screwdriver->BIN\n").outcome == "placed"


def test_an_empty_table_has_nothing(lay):
    assert "the camera sees nothing" in lay()[0].fetch("battery").reason


def test_one_of_two_alike_is_fetched_at_a_time(lay, cell, sim):
    (battery,) = (item for item in CATALOGUE if item.name == "battery")
    task, _ = lay((battery, 0.3, 0.1, 0), (replace(battery, name="twin"), 0.4, -0.1, 2))
    for left in (1, 0):
        assert task.fetch("battery").outcome == "placed"
        assert sum(cell.work_area.contains(*pose[:2, 3]) for pose in sim.poses()) == left
    assert task.fetch("battery").outcome == "not_found"


def test_an_unknown_object_is_fetched_by_its_number(lay, cell, sim):
    task, _ = lay((block(0.05, 0.03, 0.02), 0.35, 0, 0.5))
    assert task.fetch("#1").outcome == "placed"
    assert not cell.work_area.contains(*sim.poses()[0][:2, 3])
    assert sim.touched() == {"block"}


def test_an_unknown_object_that_is_tall_stops_the_descent(lay, sim):
    task, _ = lay((block(0.03, 0.02, 0.07), 0.35, 0, 0))
    result = task.fetch("#1")
    assert (result.outcome, result.reason) == (
        "blocked",
        "the gripper met something tall on its way down",
    )
    assert np.linalg.norm(sim.poses()[0][:3, 3] - (0.35, 0, 0.035)) < 0.005


def test_something_wider_than_the_jaw_is_ungraspable(lay, sim):
    task, _ = lay((Item("lid", (disc(0, 0.01, 0.08, VIOLET),)), 0.35, 0, 0))
    assert task.fetch("#1").outcome == "ungraspable"
    assert not sim.touched()


def test_a_neighbour_10_mm_away_is_left_alone(lay):
    _, referee = lay(("battery", 0.35, 0, 0), (block(0.04, 0.02, 0.015), 0.37, 0.0272, 0))
    verdict = referee.judge("battery")
    assert (verdict.placed, verdict.flaws) == (True, "")


def test_an_object_hemmed_in_is_blocked(lay, sim):
    sides = [(block(0.055, 0.02, 0.012, f"side{s}"), 0.35, s * 0.0222, 0) for s in (-1, 1)]
    ends = [(block(0.06, 0.02, 0.012, f"end{s}"), 0.35 + s * 0.041, 0, 1.5708) for s in (-1, 1)]
    task, _ = lay(("battery", 0.35, 0, 0), *sides, *ends)
    result = task.fetch("battery")
    assert result.outcome == "blocked" and not sim.touched()


@pytest.mark.parametrize(
    ("seed", "job"),
    [
        pytest.param(2027, Job(471, False), id="a neighbour that shows only by its shadow"),
        pytest.param(2028, Job(59, False), id="a round handle that would swing from a slant"),
        pytest.param(2028, Job(15, True), id="an unseen shaft that would lie on the bin's rim"),
        pytest.param(2029, Job(202, False), id="a collar from which the handle would be squeezed"),
    ],
)
def test_a_treacherous_scene_does_no_harm(cell, embedded, seed, job):
    for verdict in run_job(embedded, Setup(cell, "mujoco", "builtin", "hard", seed), job):
        assert (verdict.placed or verdict.result.outcome == "blocked") and not verdict.collisions
