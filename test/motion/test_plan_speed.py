import pytest

from graspnet_ros.bench.speed import plan
from graspnet_ros.bench.speed.row import Trial


@pytest.fixture
def row(cell, monkeypatch):
    monkeypatch.setattr(plan, "SCENES", 1)
    return lambda: plan.measure(Trial(cell, seed=3))


def test_without_moveit_the_row_says_that_it_has_no_baseline(row, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # as if ROS were not sourced
    found = row()
    assert found.baseline_s is None and "no baseline" in found.note
    assert 0 < found.ours_s <= found.extra["ours_p95_s"]
    assert [found.extra[key] for key in ("goals", "ours_failed", "ours_colliding")] == [20, 0, 0]


@pytest.mark.fullros
def test_moveit_is_timed_on_the_same_goals(row):
    found = row()
    assert found.ratio > 1 and found.extra["baseline_failed"] < 10
    assert 0.5 < found.extra["ours_motion_s"] / found.extra["baseline_motion_s"] < 1.2
