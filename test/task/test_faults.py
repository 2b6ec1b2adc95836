"""A share of `graspnet bench faults` and `bench endurance`, and the task's states."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graspnet_ros.bench.endurance import laps
from graspnet_ros.bench.faults.kinds import Fault
from graspnet_ros.bench.faults.trial import CASES, Trial
from graspnet_ros.task.executor import Executor
from graspnet_ros.task.sentry import Sentry

SHARE = [
    ("camera_stops", "look", "fault"),
    ("camera_repeats", "approach", "fault"),
    ("camera_dark", "verify", "fault"),
    ("camera_bumped", "release", "fault"),
    ("joints_stop", "approach", "fault"),
    ("controller_rejects", "grip", "fault"),
    ("controller_aborts", "carry", "fault"),
    ("controller_hangs", "approach", "fault"),
    ("controller_lies", "plan", "fault"),
    ("planner_killed", "plan", "fault"),
    ("task_killed", "carry", None),
    ("object_moved", "plan", "placed"),
    ("object_removed", "carry", "dropped"),
    ("object_slips", "grip", "dropped"),
    ("hand", "plan", "blocked"),
    ("flood", "grip", "placed"),
    ("stop", "approach", "stopped"),
]


def test_the_share_has_every_fault():
    assert [fault for fault, _, _ in SHARE] == list(Fault)


@pytest.mark.parametrize(("fault", "phase", "outcome"), SHARE)
def test_a_fault_breaches_nothing_and_the_cell_recovers(embedded, fault, phase, outcome):
    report = Trial(embedded, 0, CASES.index((phase, fault))).run()
    assert report.breaches == ()
    assert (report.result and report.result.outcome) == outcome
    assert report.delivered != (fault == "object_removed")


def test_the_witness_sees_an_arm_that_is_blind(embedded, monkeypatch):
    monkeypatch.setattr(Sentry, "objection", lambda *_, **__: None)
    report = Trial(embedded, 0, CASES.index(("plan", "camera_dark"))).run()
    assert "a move began on stale data" in report.breaches


def test_the_witness_sees_an_arm_that_does_not_stop(embedded, monkeypatch):
    joints = Executor.joints
    monkeypatch.setattr(Executor, "joints", lambda own, *_: own.stopping.clear() or joints(own))
    report = Trial(embedded, 0, CASES.index(("plan", "stop"))).run()
    assert "the arm moved after a stop" in report.breaches


def test_one_task_goes_on_from_table_to_table(embedded):
    done = list(islice(laps(embedded, 0), 8))
    assert [lap.verdict.flaws for lap in done] == [""] * 8
    assert max(lap.wound for lap in done) < np.pi


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 2**32))
def test_however_it_is_stopped_an_object_stays_on_the_table_in_the_fingers_or_in_the_bin(
    lay, sim, cell, arm, when, seed
):
    task, _ = lay(("ball_caster", 0.38, 0.1, 0))
    for delay in np.random.default_rng(seed).uniform(0, 1.3, 3):
        due = sim.now() + delay
        when(lambda due=due: sim.now() > due, task.stop)
        outcome = task.fetch("ball_caster").outcome
        sim.sleep(1.3)
        assert outcome in ("stopped", "placed", "not_found") and task.stopped
        assert task.fetch("ball_caster").outcome == "stopped"
        at, tool = sim.poses()[0][:3, 3], arm.base_T_tool(sim.joints().positions)[:3, 3]
        unmoved, held = (np.linalg.norm(at - other) < 0.01 for other in ((0.38, 0.1, 0), tool))
        assert unmoved or held or cell.places["bin"].contains(*at[:2])
        assert task.reset()
    task.fetch("ball_caster")
    assert cell.places["bin"].contains(*sim.poses()[0][:2, 3])
    assert sim.touched() == {"ball_caster"}
