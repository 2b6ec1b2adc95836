"""What the task does when the world, or a driver, misbehaves in the middle of a pick."""

from dataclasses import replace

import numpy as np
import pytest

BATTERY = ("battery", 0.38, 0.1, 0.4)


@pytest.fixture
def lifted(sim):
    return lambda: sim.poses()[0][2, 3] > 0.05


def position_of(sim):
    """The first object's position, to write to."""
    return sim.data.qpos[8:11]


def test_an_object_that_is_moved_is_looked_for_again(lay, sim, when):
    _, referee = lay(BATTERY)
    when(lambda: sim.now() > 0.3, lambda: np.copyto(position_of(sim)[:2], (0.28, -0.05)))
    verdict = referee.judge("battery")
    assert verdict.placed and verdict.result.attempts == 2 and not verdict.collisions


def test_an_object_that_is_taken_away_is_missed(lay, sim, when):
    _, referee = lay(BATTERY)
    when(lambda: sim.now() > 0.3, lambda: np.copyto(position_of(sim)[:2], (0.7, 0.45)))
    result = referee.judge("battery").result
    assert result.outcome == "missed" and "closed on nothing" in result.reason


def test_with_friction_cut_the_object_is_dropped(lay, sim, when, lifted):
    _, referee = lay(BATTERY)

    def grease():
        sim.model.geom_friction[sim.model.geom_bodyid == sim.model.body("battery").id] = 1e-4

    when(lifted, grease)
    verdict = referee.judge("battery")
    assert verdict.result.outcome == "dropped" and not verdict.in_bin


def test_a_stop_brakes_holds_on_and_lasts_until_reset(lay, sim, arm, when, lifted):
    task, referee = lay(BATTERY, ("ball_caster", 0.3, -0.1, 0))
    when(lifted, task.stop)
    assert task.fetch("battery").outcome == "stopped"
    sim.sleep(0.4)
    halted = sim.joints().positions
    held = np.linalg.inv(arm.base_T_tool(halted)) @ sim.poses()[0]
    assert task.fetch("ball_caster").outcome == "stopped"
    sim.sleep(10)
    np.testing.assert_allclose(sim.joints().positions, halted, atol=1e-3)
    slip = np.linalg.inv(arm.base_T_tool(halted)) @ sim.poses()[0] - held
    assert lifted() and np.linalg.norm(slip[:3, 3]) < 0.002

    assert task.reset()
    verdict = referee.judge("ball_caster")
    assert verdict.placed and verdict.collisions == ("battery",)
    assert verdict.result.reason.endswith("(battery was taken to bin first)")
    assert np.abs(sim.poses()[0][:2, 3] - (0.27, -0.38)).max() < 0.13


def test_a_request_during_another_is_busy(lay, sim, when):
    task, _ = lay(BATTERY)
    answers = []
    when(lambda: sim.now() > 0.3, lambda: answers.extend([task.fetch("battery"), task.reset()]))
    assert task.fetch("battery").outcome == "placed"
    assert answers[0].outcome == "busy" and answers[1] is False


def test_a_controller_that_lies_is_a_fault_and_the_fingers_stay_open(lay, sim, monkeypatch):
    task, _ = lay(BATTERY)
    monkeypatch.setattr(sim, "follow", lambda trajectory: None)
    result = task.fetch("battery")
    assert result.outcome == "fault" and "reported success" in result.reason
    assert sim.joints().opening > 0.015


def test_a_gripper_that_never_answers_is_judged_by_its_width(lay, sim, monkeypatch):
    _, referee = lay(BATTERY)
    monkeypatch.setattr(sim, "grip_done", lambda: False)
    assert referee.judge("battery").placed


def test_fingers_that_are_stuck_never_go_down(lay, sim, monkeypatch):
    task, _ = lay(BATTERY)
    monkeypatch.setattr(sim, "grip", lambda opening, force: None)
    result = task.fetch("battery")
    sim.sleep(0.5)
    assert result.outcome == "fault" and "the fingers are 68 mm apart" in result.reason
    assert not sim.touched()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda frame: replace(frame, stamp=frame.stamp - 5), "5.0 s old"),
        (lambda frame: replace(frame, stamp=1.8e9), "use_sim_time"),
        (lambda frame: replace(frame, image=frame.image[::2, ::2]), "320x240, but"),
    ],
)
def test_a_picture_that_cannot_be_trusted_moves_nothing(lay, sim, arm, monkeypatch, spoil, reason):
    task, _ = lay(BATTERY)
    capture = sim.capture
    monkeypatch.setattr(sim, "capture", lambda: spoil(capture()))
    result = task.fetch("battery")
    assert result.outcome == "fault" and reason in result.reason
    np.testing.assert_allclose(sim.joints().positions, arm.home, atol=1e-3)
