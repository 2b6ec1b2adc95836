"""A cell with two bins and a spot."""

import numpy as np
import pytest

from graspnet_ros.cell import Place, load_cell
from graspnet_ros.sim.meddling import AWAY, put

TRAY = Place(center=(0.42, 0.12), size=(0.14, 0.14), rim=0)
LEFT = Place(center=(0.27, 0.38), size=(0.26, 0.22), rim=0.08)
BATTERY, CASTER = ("battery", 0.3, -0.1, 0.4), ("ball_caster", 0.4, -0.1, 0)


@pytest.fixture(scope="module")
def cell():
    cell = load_cell()
    return cell.model_copy(update={"places": cell.places | {"left": LEFT, "tray": TRAY}})


def test_a_request_chooses_its_bin(lay, sim, cell):
    task, _ = lay(BATTERY, CASTER)
    assert task.fetch("battery -> left").reason.startswith("battery is in left")
    assert task.fetch("ball_caster").outcome == "placed"
    sim.sleep(0.5)
    battery, caster = (pose[:2, 3] for pose in sim.poses())
    assert LEFT.contains(*battery) and cell.places["bin"].contains(*caster)
    assert sim.touched() == {"battery", "ball_caster"}


def test_objects_are_set_down_gently_and_side_by_side(lay, sim, when):
    task, _ = lay(CASTER, ("blue_screwdriver", 0.3, -0.1, 1))
    speeds, resting = [], sim.poses()[0][2, 3]

    def landing():
        x, y, z = sim.poses()[0][:3, 3]
        if TRAY.contains(x, y) and z < resting + 0.003:
            speeds.append(np.linalg.norm(sim.data.qvel[8:11]))

    when(landing, None)
    assert task.fetch("ball_caster -> tray").reason.startswith("ball_caster is on tray")
    assert 0 < max(speeds) < 0.14  # as after a fall of 1 mm
    first = sim.poses()[0][:3, 3]
    assert sim.touched() == {"ball_caster"}
    assert task.fetch("blue_screwdriver -> tray").outcome == "placed"
    assert all(TRAY.contains(*pose[:2, 3]) for pose in sim.poses())
    np.testing.assert_allclose(sim.poses()[0][:3, 3], first, atol=1e-3)
    assert sim.touched() == {"blue_screwdriver"}
    assert task.fetch("ball_caster -> tray").reason == "ball_caster is on tray already"


def test_nothing_moves_for_a_spot_that_is_taken_or_too_small(lay, sim):
    task, _ = lay(("blue_screwdriver", 0.3, -0.1, 0), ("red_screwdriver", *TRAY.center, 0.8))
    result = task.fetch("blue_screwdriver -> tray")
    assert (result.outcome, result.attempts) == ("blocked", 0) and "no room" in result.reason
    task, _ = lay(("red_screwdriver", 0.35, -0.1, 0))
    result = task.fetch("red_screwdriver -> tray")
    assert (result.outcome, result.attempts) == ("unreachable", 0) and "not fit" in result.reason


def test_after_a_stop_the_held_object_goes_where_it_is_asked_for_now(lay, sim, when):
    task, _ = lay(CASTER, BATTERY)
    when(lambda: sim.poses()[0][2, 3] > 0.03, task.stop)
    assert task.fetch("ball_caster").outcome == "stopped"
    task.reset()
    assert task.fetch("ball_caster -> tray").outcome == "placed"
    assert TRAY.contains(*sim.poses()[0][:2, 3]) and sim.touched() == {"ball_caster"}


def test_an_object_that_is_taken_out_of_the_fingers_is_no_longer_in_the_way(lay, sim, when):
    task, _ = lay(("red_screwdriver", 0.35, 0, 0), BATTERY)
    when(lambda: sim.poses()[0][2, 3] > 0.03, task.stop)
    assert task.fetch("red_screwdriver").outcome == "stopped" and task.reset()
    assert "the fingers still hold" in task.fetch("red_screwdriver -> tray").reason
    put(sim, "red_screwdriver", AWAY)
    assert task.fetch("battery -> tray").reason.startswith("battery is on tray")
