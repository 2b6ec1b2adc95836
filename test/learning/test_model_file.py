"""Model files: round trips, old files, and every way for one to be unusable."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.model_file import load_model, save_model
from graspnet_ros.learning.recognizer import Recognizer

SAMPLE = Path(__file__).with_name("format1.safetensors")
"""Tells red from blue. Never remake it: it stands for the files that users already have."""


def refusal(path):
    with pytest.raises(GraspnetError) as caught:
        load_model(path)
    message = str(caught.value)
    assert str(path) in message and "\n" not in message
    return message


def altered(path, fields=None, tensors=None):
    with safetensors.safe_open(SAMPLE, "pt") as file:
        header = json.loads(file.metadata()["graspnet_ros"]) | (fields or {})
    weights = safetensors.torch.load_file(SAMPLE) | (tensors or {})
    weights = {name: tensor for name, tensor in weights.items() if tensor is not None}
    safetensors.torch.save_file(weights, path, {"graspnet_ros": json.dumps(header)})
    return path


def test_a_file_of_the_first_format_still_gives_its_answers():
    recognizer = Recognizer(SAMPLE)
    colours = [(200, 30, 30), (30, 30, 200), (30, 200, 30), (200, 30, 30)]
    crops = [np.full((28, 28, 3), colour, np.uint8) for colour in colours]
    namings = recognizer.recognize(crops, [(0.05, 0.02)] * 3 + [(0.2, 0.02)])
    assert [naming.label for naming in namings] == ["red", "blue", None, None]
    assert recognizer.heights == {"red": 0.02}


def test_a_round_trip_keeps_weights_and_facts(tmp_path):
    model = replace(load_model(SAMPLE), labels=("rød", "blå"), threshold=0.25)
    save_model(model, tmp_path / "copy")
    copy = load_model(tmp_path / "copy")
    assert replace(copy, network=model.network).__dict__ == model.__dict__
    torch.testing.assert_close(copy.network.state_dict(), model.network.state_dict())


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path, model = tmp_path / "model", load_model(SAMPLE)
    save_model(model, path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(GraspnetError, match="No space left"):
        save_model(replace(model, command="another"), path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("length", [0, 4, 100, 3000, -1])
def test_a_truncated_file_is_refused(tmp_path, length):
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:length])
    assert "cut short" in refusal(tmp_path / "cut")


def test_foreign_and_missing_files_are_refused(tmp_path):
    torch.save({"weight": torch.ones(3)}, tmp_path / "pickle")
    safetensors.torch.save_file({"weight": torch.ones(3)}, tmp_path / "other")
    assert "not a safetensors file" in refusal(tmp_path / "pickle")
    assert "not made by graspnet" in refusal(tmp_path / "other")
    assert "no such file" in refusal(tmp_path / "absent")
    assert "no such file" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("fields", "tensors", "words"),
    [
        ({"format": 99}, {}, "upgrade"),
        ({"architecture": "transformer"}, {}, "not one of: dbn"),
        ({"preprocessing": "raw"}, {}, "make it again"),
        ({"labels": ["red", "red"]}, {}, "twice"),
        ({"labels": ["red"]}, {}, "shape"),
        ({"threshold": 2}, {}, "header.threshold"),
        ({"heights": {"red": -1}}, {}, "header.heights.red"),
        ({"settings": {"hidden": []}}, {}, "settings"),
        ({"settings": {"hidden": [10**9, 4, 4]}}, {}, "shape"),
        ({"settings": {"hidden": [1] * 10_000}}, {}, "settings"),
        ({}, {"output.bias": None}, "output.bias is missing"),
        ({}, {"extra": torch.ones(1)}, "extra is unexpected"),
        ({}, {"output.bias": torch.full((3,), torch.nan)}, "not finite"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused(tmp_path, fields, tensors, words):
    assert words in refusal(altered(tmp_path / "odd", fields, tensors))


def test_loading_does_not_import_the_compiler_which_takes_seconds():
    code = (
        "import sys; from graspnet_ros.learning.recognizer import Recognizer; Recognizer();"
        "print([name for name in ('torch._dynamo', 'sympy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
