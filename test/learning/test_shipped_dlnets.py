"""The two shipped DL-Nets, and the command that makes the one for grasp types."""

import json
from contextlib import closing

import numpy as np
from measure_recognizer import measure_scenes
from PIL import Image

from graspnet_ros.cli.main import main
from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL, Recognizer
from graspnet_ros.resources import shipped
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene

IDENTITY_MODEL = shipped("models/dlnet.safetensors")


def test_one_command_makes_a_grasp_type_model_like_the_shipped_one(tmp_path):
    path = tmp_path / "model"
    assert main(["make-grasp-model", "-o", str(path), "--scenes", "2", "--epochs", "1"]) == 0
    made, theirs = load_model(path), load_model(shipped(GRASP_TYPE_MODEL))
    assert made.labels == theirs.labels == tuple(GraspType)
    assert made.network.settings == theirs.network.settings


def test_dlnet_names_objects_among_strangers_and_none_wrongly(cell):
    tally = measure_scenes(Recognizer(IDENTITY_MODEL), cell, "hard", 4, seed=0)
    assert tally["wrong"] == 0 and tally["named"] >= 0.9 * tally["objects"]


def test_dlnet_serves_as_the_recognizer_of_detect_and_of_a_pick(cell, tmp_path, capsys):
    scene = random_scene(cell, DIFFICULTIES["standard"], np.random.default_rng(1))
    with closing(EmbeddedCell(cell, model=IDENTITY_MODEL)) as embedded:
        task = embedded.start(scene)
        Image.fromarray(embedded.sim.frame().image).save(picture := tmp_path / "table.png")
        assert task.fetch("battery").reason == "battery is in bin, gripped as pinch"
    assert main(["detect", str(picture), "--model", str(IDENTITY_MODEL), "--json"]) == 0
    types = {o["label"]: o["grasp_type"] for o in json.loads(capsys.readouterr().out)["objects"]}
    assert (types["battery"], types["red_screwdriver"]) == ("pinch", "palmar_pronated")
