"""`graspnet make-model`, and the scenes that it learns from."""

import json

import numpy as np

from graspnet_ros.cli.main import main
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.decoys import decoy
from graspnet_ros.sim.outline_errors import overlaps


def test_the_command_in_a_model_makes_the_same_model_again(tmp_path, capsys):
    first, second = tmp_path / "first", tmp_path / "second"
    assert main(["make-model", "-o", str(first), "--scenes", "2", "--epochs", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["model"] == str(first)
    model = load_model(first)
    assert model.network.settings == {"hidden": [535, 229, 355]}
    assert model.labels == tuple(item.name for item in CATALOGUE)
    assert main([*model.command.split()[1:], "-o", str(second)]) == 0
    assert first.read_bytes() == second.read_bytes()


def test_a_bad_output_path_is_refused_before_the_work(tmp_path, capsys):
    for path in (tmp_path, tmp_path / "absent" / "model"):
        assert main(["make-model", "-o", str(path)]) == 2
        assert f"cannot write the model {path}" in capsys.readouterr().err


def test_decoys_are_nameless_solids_that_a_simulator_accepts():
    rng = np.random.default_rng(0)
    for item in (decoy(rng, CATALOGUE) for _ in range(200)):
        assert item.name == "" and any(part.density for part in item.parts)
        for part in item.parts:
            assert min(part.size) > 0 and 0 <= min(part.colour) <= max(part.colour) <= 1
            assert part.shape != "capsule" or part.size[2] > part.size[0]


def test_overlaps_counts_each_objects_pixels_inside_an_outline():
    masks = np.zeros((20, 20), np.int32)
    masks[:5, :5], masks[8:, 8:], masks[15:, :3] = 1, 2, 3
    outline = np.array([(-0.6, -0.6), (9, -0.6), (9, 9), (-0.6, 9)])
    assert overlaps(outline, masks).tolist() == [71, 25, 4, 0]
