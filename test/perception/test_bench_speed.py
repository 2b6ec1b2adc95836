"""`graspnet bench speed`, on its quickest row."""

import json

import pytest

from graspnet_ros.bench.speed import frame
from graspnet_ros.bench.speed.row import Row
from graspnet_ros.cli.main import main


def test_a_frame_is_timed_beside_its_baseline(capsys, monkeypatch):
    monkeypatch.setattr(frame, "SCENES", 2)
    assert main(["bench", "speed", "frame", "--json"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["name"], row["objects"], row["target"]) == ("frame", 6, 0.25)
    assert row["ratio"] == pytest.approx(row["baseline_s"] / row["ours_s"])


def test_a_row_without_a_baseline_has_no_ratio():
    assert Row("a peer", 0.1).ratio is None


def test_a_wrong_name_is_answered_with_the_right_ones(capsys):
    assert main(["bench", "speed", "fram"]) == 2
    assert "frame" in capsys.readouterr().err
