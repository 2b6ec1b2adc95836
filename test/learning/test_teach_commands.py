import json
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
import safetensors.torch
from painted import photo, saved

from graspnet_ros.bench.teaching import Examiner, Plan
from graspnet_ros.bench.teaching_samples import invented, scene_samples
from graspnet_ros.cli.main import main
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.embedder import Embedder
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.patterns import Patterns
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.learning.resnet import ResNet
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.learning.teaching import teach
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))

    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status
        out, err = capsys.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return run


def test_what_is_taught_by_default_is_detected_by_default(run, tmp_path):
    photos = [saved(tmp_path, "glue", seed) for seed in range(3)]
    (lesson,) = run("teach", "Klebstoff ä", *photos[:2], "--height", 0.02)
    assert (lesson["label"], lesson["views"]) == ("Klebstoff ä", 2) and lesson["seconds"] > 0
    found = run("detect", photos[2], saved(tmp_path, "peg", 0))
    assert [line["objects"][0]["label"] for line in found] == ["Klebstoff ä", None]
    assert [line["height"] for line in run("objects") if not line["trained"]] == [0.02]
    assert len(Recognizer().labels) == 6
    run("objects", "rename", "klebstoff_ä", "glue")
    run("objects", "forget", "glue")
    run("objects", "forget", "battery")
    run("objects", "restore", "battery")
    assert len(run("objects", "list")) == 6
    assert "there are red_screwdriver" in run("objects", "forget", "glue", status=2)


def test_photos_without_a_scale_are_predicted_and_evaluated(run, tmp_path):
    model, size = tmp_path / "m", (400, 400)
    for name in ("mallet", "glue"):
        run("teach", name, saved(tmp_path, name, 0, size=size), "--model", model)
        saved(tmp_path / "data" / name, name, 1, size=size, zoom=1.5)
    pictures = tmp_path / "data/glue/glue1.jpg", saved(tmp_path, "brick", 0, size=size)
    glue, brick = run("predict", model, *pictures)
    assert (glue["label"], glue["known"], brick["known"]) == ("glue", True, False)
    assert run("evaluate", model, tmp_path / "data")[0]["accuracy"] == 1
    assert not own_model().exists()


def test_exported_views_train_a_network_that_names_new_photos(run, tmp_path):
    for name, thing in (("../mallet", "mallet"), ("glue", "glue")):
        run("teach", name, *(saved(tmp_path / "photos", thing, seed) for seed in range(2)))
    run("objects", "export", data := tmp_path / "data")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "home", "photos"]
    assert "in use" in run("objects", "export", data, status=2)
    table = "--labels", data / "labels.csv"
    assert run("evaluate", own_model(), data, *table)[0]["accuracy"] == 1
    run("train", "mcnn", data, *table, "--epochs", 40, "-o", model := tmp_path / "m")
    (line,) = run("detect", saved(tmp_path, "mallet", 7), "--model", model, "--scale", 1)
    assert line["objects"][0]["label"] == "../mallet"


def test_a_camera_gives_a_view_each_time_that_the_object_rests_somewhere_new(run, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "v.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (640, 480))
    for seed in (0, 0, 0, 0, 1, 2, 0, 0, 0, 3, 3, 3):
        video.write(photo("glue", seed)[..., ::-1].copy())
    video.release()
    assert run("teach", "glue", "--camera", tmp_path / "v.avi")[0]["views"] == 2
    assert "give photos" in run("teach", "glue", "--camera", tmp_path / "none", status=2)


def test_a_bad_photo_teaches_nothing(run, tmp_path):
    PIL.Image.new("RGB", (640, 480), "white").save(empty := tmp_path / "empty.png")
    good = saved(tmp_path, "glue", 0)
    assert "empty.png shows no object" in run("teach", "glue", good, empty, status=2)
    assert "not a picture" in run("teach", "glue", good, __file__, status=2)
    assert "the name comes first" in run("teach", good, status=2)
    assert "no such file" in run("objects", "--model", tmp_path / "none", status=2)
    assert not own_model().exists()


def test_a_running_cell_fetches_what_it_is_taught(cell, run):
    rng = np.random.default_rng(3)
    items = [replace(invented(1, rng)[0], name="thing"), CATALOGUE[-1]]
    views = {s.name: [s.view] for some in scene_samples(cell, items, 1, 2, rng) for s in some}
    with closing(EmbeddedCell(cell, model=own_model())) as embedded:
        task = embedded.start(random_scene(cell, DIFFICULTIES["standard"], rng, items))
        assert task.fetch("thing").outcome == "unknown_name"
        teach(own_model(), "thing", views["thing"], items[0].height)
        assert task.fetch("thing").outcome == "placed"
    with pytest.raises(GraspnetError, match="cannot tell it from battery"):
        teach(own_model(), "cell", views["battery"])


def test_simulated_objects_are_named_and_the_shipped_ones_stay(cell):
    rng = np.random.default_rng(0)
    scenes = scene_samples(cell, [*CATALOGUE[-2:], *invented(3, rng)], 9, 6, rng)
    counts, _ = Examiner([sample for some in scenes for sample in some]).examine(Plan(5, 2), 3, rng)
    assert counts["right"] >= 0.95 * counts["taught"] > 0
    assert counts["named"] <= 0.01 * counts["untaught"] > 0
    assert counts["wrong"] == counts["lost"] == 0 < counts["shipped"]


def test_real_tools_are_named_from_five_views(run):
    if not (data := os.environ.get("GRASPNET_DATA")):
        pytest.skip("GRASPNET_DATA is not set")
    five = run("bench", "teach", Path(data), "--set", "black", "--draws", 3)[0]
    assert five["right"] >= 0.9 * five["taught"] > 0
    assert five["named"] <= 0.01 * five["untaught"]


def test_the_embedder_can_be_made_again(run, tmp_path):
    run("make-embedder", "--families", 8, "--steps", 20, "-o", path := tmp_path / "e")
    assert load_model(path, {"embedder": Embedder}).command.startswith("graspnet make-embedder")


def test_the_pattern_network_can_be_made_again_but_only_from_a_resnet(run, tmp_path):
    make = ("make-embedder", "--families", 2, "--steps", 20, "-o", path := tmp_path / "p")
    safetensors.torch.save_file(ResNet().state_dict(), teacher := tmp_path / "resnet")
    run(*make, "--resnet", teacher)
    assert load_model(path, {"patterns": Patterns}).command.endswith("--resnet resnet")
    assert "no ResNet-18" in run(*make, "--resnet", path, status=2)
