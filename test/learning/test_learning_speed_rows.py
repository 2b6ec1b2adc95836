"""The speed benchmark's rows on learning, at a small size."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from graspnet_ros.bench.speed import dbn_train, dlnet_infer, tune
from graspnet_ros.bench.speed.row import Trial
from graspnet_ros.cell import load_cell
from graspnet_ros.learning.genes import Space
from graspnet_ros.learning.runtime import one_thread


@pytest.fixture
def trial():
    if not os.environ.get("GRASPNET_DATA"):
        pytest.skip("GRASPNET_DATA is not set")
    return Trial(load_cell(), 5, Path(os.environ["GRASPNET_DATA"]))


def test_both_forms_of_dlnet_give_the_same_scores(monkeypatch):
    monkeypatch.setattr(dlnet_infer, "CROPS", 30)
    with one_thread():
        row = dlnet_infer.measure(Trial(load_cell(), 0))
    assert row.extra["greatest_difference"] < 1e-3 and row.ratio > 2


@pytest.mark.parametrize("row", [dbn_train, tune])
def test_a_row_without_its_data_says_so(row, tmp_path):
    for folder in None, tmp_path:
        result = row.measure(Trial(load_cell(), 0, folder))
        assert result.ratio is None and "--data" in result.note


def test_the_quick_dbn_gets_98_percent_and_a_baseline_that_falls_short_is_noted(trial, monkeypatch):
    pytest.importorskip("sklearn")
    monkeypatch.setattr(dbn_train, "SEEDS", 1)
    monkeypatch.setattr(dbn_train, "MOST_EPOCHS", 1)
    row = dbn_train.measure(trial)
    assert row.extra["ours_accuracy"][0] >= 0.98 > row.extra["baseline_accuracy"][0] > 0.9
    assert "did not always reach" in row.note


def test_searches_are_timed_to_a_fitness_that_both_reach(trial, monkeypatch):
    pytest.importorskip("optuna")
    small = replace(tune.BUDGET, space=Space((16, 64), (1, 4), (0.01, 0.5)), pictures=100, steps=10)
    monkeypatch.setattr(tune, "BUDGET", small)
    for name, value in {"SEEDS": 1, "OUR_SECONDS": 0.4, "THEIR_SECONDS": 0.4}.items():
        monkeypatch.setattr(tune, name, value)
    row = tune.measure(trial)
    reached = max(row.extra["ours_fitness"] + row.extra["baseline_fitness"])
    assert row.extra["fitness"] == pytest.approx(reached, abs=1e-3) and row.ratio > 0


def test_curves_are_averaged_at_each_moment():
    assert tune.averaged([[(1, 8), (3, 4)], [(2, 6), (5, 2)]]) == [(2, 7), (3, 5), (5, 3)]
