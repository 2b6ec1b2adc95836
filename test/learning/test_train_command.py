"""`graspnet train`, `evaluate` and `predict`, and the settings file between them."""

import json

import PIL.Image
import pytest
from picture_sets import COLOURS, letter, write_folders

from graspnet_ros.cli.main import main
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.settings import load_settings, save_settings
from graspnet_ros.resources import shipped


@pytest.fixture
def graspnet(capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status
        out, err = capsys.readouterr()
        return err if status else [json.loads(line) for line in out.splitlines()]

    return run


@pytest.mark.parametrize("network", ["dbn", "mcnn"])
def test_a_trained_network_names_new_pictures(tmp_path, graspnet, network):
    known, model = write_folders(tmp_path / "known", COLOURS, 12), tmp_path / "model"
    new = write_folders(tmp_path / "new", {name: COLOURS[name] for name in ("green", "red")}, 5, 1)
    [done] = graspnet("train", network, known, "-o", model, "--epochs", 50, "--split", "wwc")
    assert done["validation_accuracy"] == done["test_accuracy"] == 1
    for name in ("curves", "confusion", "filters"):
        with PIL.Image.open(f"{done['report']}/{name}.png") as plot:
            assert plot.convert("L").entropy() > 0.3
    [score] = graspnet("evaluate", model, new)
    assert (score["accuracy"], score["count"]) == (1, 10)
    assert score["confusion"] == [[0, 0, 0], [0, 5, 0], [0, 0, 5]]
    answers = graspnet("predict", model, new / "red" / "0.png", new / "green" / "0.png")
    assert [(each["label"], each["known"]) for each in answers] == [("red", True), ("green", True)]
    assert str(tmp_path) not in load_model(model).command
    (new / "red").rename(new / "pink")
    assert "no label 'pink'" in graspnet("evaluate", model, new, status=2)


def test_letters_that_mirror_each_other_are_told_apart(tmp_path, graspnet):
    known, new = (
        write_folders(tmp_path / str(seed), {"b": "b", "d": "d"}, 10, seed, letter)
        for seed in (0, 1)
    )
    graspnet("train", "dbn", known, "-o", tmp_path / "model", "--epochs", 80)
    answers = graspnet("predict", tmp_path / "model", *sorted(new.glob("*/*")))
    assert [each["label"] for each in answers] == ["b"] * 10 + ["d"] * 10
    assert min(each["score"] for each in answers) > 0.85


def test_written_settings_and_a_seed_repeat_a_training(tmp_path, graspnet):
    data = write_folders(tmp_path / "data", COLOURS)
    graspnet("train", "mcnn", data, "-o", tmp_path / "first", "--preset", "paper", "--epochs", 2)
    again = ("train", "mcnn", data, "--settings", tmp_path / "first.report" / "settings.yaml")
    graspnet(*again, "-o", tmp_path / "same")
    graspnet(*again, "-o", tmp_path / "other", "--seed", 1)
    first, same, other = (
        load_model(tmp_path / name).network.output.weight for name in ("first", "same", "other")
    )
    assert first.equal(same) and not first.equal(other)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version: 1", "version: 2", "upgrade"),
        ("batch_size", "batchsize", "schedule.batchsize"),
        ("rate: 0.06", "rate: -1", "schedule.rate"),
        ("rate: 0.06", "rate: .inf", "schedule.rate"),
        ("architecture: mcnn", "architecture: dbn", "is for dbn"),
        ("network: {}", "network: {layers: 3}", "layers"),
        ("network: {}", "network: [", "not YAML"),
        ("  rate: 0.06", "\trate: 0.06", "use spaces, not tabs"),
        ("rate: 0.06", "rate: 0.06\n  rate: 0.1", "'rate' is repeated in line"),
        ("network: {}", "network: {units: 9000000}", "the limit is 100,000,000"),
    ],
)
def test_bad_settings_are_refused_by_name(tmp_path, graspnet, old, new, words):
    path = tmp_path / "settings.yaml"
    save_settings(preset("mcnn"), path)
    path.write_text(path.read_text().replace(old, new))
    command = ("train", "mcnn", tmp_path, "-o", tmp_path / "model", "--settings", path)
    message = graspnet(*command, status=2)
    assert words in message and str(path) in message


def test_one_class_is_too_few_and_a_recognizer_predicts_without_sizes(tmp_path, graspnet):
    data = write_folders(tmp_path / "data", {"red": COLOURS["red"]})
    assert "needs two" in graspnet("train", "dbn", data, "-o", tmp_path / "model", status=2)
    model = shipped("models/dbn.safetensors")
    [answer] = graspnet("predict", model, data / "red" / "0.png")
    assert answer["label"] in load_model(model).labels and not answer["known"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_people_type_and_save_them(tmp_path, encoding):
    text = """# 90° à droite
Version: "1"
Architecture: DLNet
network: {colour: "false", units: "64"}
schedule: {Epochs: 3, rate: 1e-3, optimizer: SGD}
"""
    (path := tmp_path / "my settings.YAML").write_text(text, encoding, newline="\r\n")
    settings = load_settings(path)
    assert (settings.architecture, settings.network) == ("dlnet", {"colour": False, "units": 64})
    assert (settings.schedule.rate, settings.schedule.optimizer) == (0.001, "sgd")


def test_a_label_is_only_text(tmp_path, graspnet, recwarn):
    labels = ["../../out", r"$\frac{$ =1+1", "<b>杯子\x1b"]
    data, table = write_folders(tmp_path / "data", COLOURS), tmp_path / "labels.csv"
    table.write_text("".join(f"{a},{b}\n" for a, b in zip(COLOURS, labels, strict=True)), "utf-8")
    model, before = tmp_path / "model", set(tmp_path.rglob("*"))
    graspnet("train", "dbn", data, "--labels", table, "-o", model, "--preset", "quick")
    assert set(load_model(model).labels) == {*labels[:2], "<b>杯子"}
    made = {path.name for path in set(tmp_path.rglob("*")) - before}
    plots = {"curves.png", "confusion.png", "filters.png"}
    assert made == {"model", "model.report", "settings.yaml", *plots} and not recwarn.list
    table.write_text(table.read_text("utf-8").replace("out", "OUT"), "utf-8")
    assert graspnet("evaluate", model, data, "--labels", table)[0]["accuracy"] == 1
