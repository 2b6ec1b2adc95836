"""`graspnet detect`, as a user calls it."""

import json
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from measure_detector import render

from graspnet_ros.cli.main import main
from graspnet_ros.sim.catalogue import CATALOGUE

BOX = (60, 40, 160, 64)


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """One dark bar, also saved as bar.png in the current folder."""
    monkeypatch.chdir(tmp_path)
    picture = PIL.Image.new("RGB", (320, 240), (200, 200, 200))
    picture.paste((40, 40, 90), BOX)
    picture.save("bar.png")
    return picture


def detect(capsys, *words):
    assert main(["detect", "--json", *words]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_rendered_scene_is_named(cell, photo, capsys):
    ((empty, image, _),) = render(cell, "standard", 1)
    PIL.Image.fromarray(empty).save("empty.png")
    PIL.Image.fromarray(image).save("scene.png")
    scene, nothing = detect(capsys, "scene.png", "empty.png", "--background", "empty.png")
    assert sorted(o["label"] for o in scene["objects"]) == sorted(item.name for item in CATALOGUE)
    assert nothing == {"image": "empty.png", "objects": []}


def test_an_unknown_object_has_a_box_and_a_grasp_across_it(photo, capsys):
    (found,) = detect(capsys, "bar.png")[0]["objects"]
    assert found.keys() >= {"box", "label", "score", "grasp_type", "grasp"}
    assert found["label"] is None and found["box"] == pytest.approx(BOX, abs=1)
    grasp = found["grasp"]
    assert grasp["center"] == pytest.approx((110, 52), abs=2)
    assert abs(grasp["angle"]) == pytest.approx(np.pi / 2, abs=0.05) and grasp["width"] > 24


def test_at_a_given_scale_what_is_too_wide_has_no_grasp(photo, capsys):
    assert detect(capsys, "bar.png", "--scale", "4")[0]["objects"][0]["grasp"] is None


def test_kinds_of_file_give_the_same_box(photo, capsys):
    photo.convert("L").save("grey.png")
    photo.convert("RGBA").save("rgba.png")
    PIL.Image.fromarray(np.asarray(photo.convert("L"), np.uint16) * 257).save("deep.png")
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # orientation: to be turned a quarter clockwise
    photo.rotate(90, expand=True).save("phone.jpg", exif=exif, quality=95)
    boxes = [
        line["objects"][0]["box"]
        for line in detect(capsys, "grey.png", "rgba.png", "deep.png", "phone.jpg")
    ]
    assert np.abs(np.subtract(boxes, [BOX] * 4)).max() <= 2


def test_drawings_overwrite_neither_inputs_nor_each_other(photo, capsys):
    photo.save("bar.bmp")
    assert main(["detect", "bar.png", "bar.bmp", "--draw", "."]) == 0
    assert "bar.png: 1 object" in capsys.readouterr().out
    assert np.array_equal(PIL.Image.open("bar.png"), photo)
    for name in ("bar-2.png", "bar-3.png"):
        assert (np.asarray(PIL.Image.open(name)) != np.asarray(photo)).any()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.png", "missing.png"),
        ("text.png", "not a picture"),
        ("cut.png", "cut.png"),
        ("bar.png --background small.png", "100x100, but the image is 320x240"),
        ("bar.png --background small.png --area 0 0 320 240", "100x100, but the image is 320x240"),
        ("bar.png --area 200 0 100 240", "X0 < X1"),
        ("bar.png --area 0 0 5 5", "too small"),
        ("bar.png --model text.png", "text.png"),
        ("bar.png --scale nan", "--scale"),
        ("bar.png --draw text.png", "text.png"),
    ],
)
def test_a_mistake_gets_one_message(photo, capsys, words, message):
    Path("text.png").write_text("not a picture")
    Path("cut.png").write_bytes(Path("bar.png").read_bytes()[:200])
    photo.resize((100, 100)).save("small.png")
    assert main(["detect", *words.split()]) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and message in err
