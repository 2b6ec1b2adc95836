"""The photo benchmarks on a part of the public data, with bounds that allow for the sampling."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from graspnet_ros.bench.cornell import matches
from graspnet_ros.bench.tool_benches import Label, Tally, score
from graspnet_ros.cli.main import main
from graspnet_ros.grasping import Grasp
from graspnet_ros.perception.detection import Detection

DATA = os.environ.get("GRASPNET_DATA")
needs_data = pytest.mark.skipif(not DATA, reason="GRASPNET_DATA is unset")


def bench(capsys, name, step):
    assert main(["bench", name, DATA, "--step", str(step), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def rectangle(x0, y0, x1, y1):
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], float)


@needs_data
def test_tools_are_found_on_both_benches(capsys):
    pale, black = bench(capsys, "detect", 5)
    assert pale["found_share"] >= 0.88 and pale["ghost_share"] <= 0.03
    assert black["found_share"] >= 0.85 and black["ghost_share"] <= 0.1


@needs_data
def test_top_grasps_match_labelled_ones(capsys):
    assert bench(capsys, "grasp", 12)[0]["accuracy"] >= 0.8


@needs_data
def test_untaught_tools_get_no_name(capsys):
    photos = sorted(Path(DATA).glob("tool-benches/*/images/*.jpg"))[::25]
    assert main(["detect", "--json", *map(str, photos)]) == 0
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert {found["label"] for line in lines for found in line["objects"]} == {None}


@pytest.mark.parametrize("name", ["detect", "grasp"])
def test_a_wrong_folder_is_named(name, tmp_path, capsys):
    assert main(["bench", name, str(tmp_path)]) == 2
    assert str(tmp_path) in capsys.readouterr().err


def test_only_lone_tools_count_and_a_ghost_touches_nothing():
    boxes = [(10, 10, 50, 30), (10, 60, 50, 80), (10, 83, 50, 99), (100, 10, 140, 30)]
    labels = [Label("Wrench", rectangle(*box)) for box in boxes]
    seen = [(10, 10, 45, 30), (100, 10, 115, 30), (100, 100, 120, 120)]
    detections = [Detection.from_outline(rectangle(*box)) for box in seen]
    assert score(detections, labels, (150, 150)) == Tally(tools=2, found=1, detections=3, ghosts=1)


@pytest.mark.parametrize(("u", "degrees", "hit"), [(0, 25, True), (0, 35, False), (27, 0, False)])
def test_a_match_needs_both_angle_and_overlap(u, degrees, hit):
    grasp = Grasp((u, 0), np.radians(degrees), 20, 40, 1)
    assert matches(grasp, rectangle(-20, -10, 20, 10)[None]) == hit
