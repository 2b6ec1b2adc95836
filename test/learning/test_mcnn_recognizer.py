"""The shipped MCNN-DS, held to the DBN's standard: it never gives a wrong name."""

import pytest
from measure_recognizer import measure_scenes

from graspnet_ros.cli.main import main
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.resources import shipped
from graspnet_ros.sim.scenes import DIFFICULTIES

MODEL = shipped("models/mcnn.safetensors")


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_it_names_all_that_the_detector_outlines_whole_and_nothing_else(cell, difficulty):
    tally = measure_scenes(Recognizer(MODEL), cell, difficulty, 2, seed=5)
    assert tally["named"] == tally["objects"] - tally["never_outlined"] >= 11
    assert tally["wrong"] == 0


def test_the_command_in_it_makes_a_network_of_its_kind(tmp_path):
    model, briefly = load_model(MODEL), ["--scenes", "2", "--epochs", "1"]
    assert main([*model.command.split()[1:], *briefly, "-o", str(tmp_path / "new")]) == 0
    new = load_model(tmp_path / "new")
    assert (new.network.settings, new.labels) == (model.network.settings, model.labels)
