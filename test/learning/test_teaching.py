import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from painted import THINGS, label, photo, view

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning import taught_file, teaching
from graspnet_ros.learning.recognizer import SHIPPED_MODEL, Recognizer
from graspnet_ros.learning.taught_file import load_taught
from graspnet_ros.learning.teaching import forget, rename, teach
from graspnet_ros.learning.views import View
from graspnet_ros.names import object_name
from graspnet_ros.perception.detector import Detector
from graspnet_ros.resources import shipped
from graspnet_ros.task.request import Request

SAMPLE = Path(__file__).with_name("taught1.safetensors")


@pytest.fixture
def path(tmp_path):
    teach(path := tmp_path / "things.safetensors", "mallet", [view("mallet", 0)], 0.03)
    return path


@pytest.mark.parametrize("name", THINGS)
def test_one_view_names_an_object_at_any_heading_and_no_other(name, tmp_path):
    teach(path := tmp_path / "one", name, [view(name, 0)])
    recognizer = Recognizer(path)
    assert {label(recognizer, name, seed) for seed in range(1, 7)} == {name}
    assert {label(recognizer, other) for other in THINGS if other != name} == {None}
    assert label(recognizer, name, zoom=1.5) is None


def test_a_name_gains_views_and_keeps_its_height(path):
    assert teach(path, "mallet", [view("mallet", 0), view("mallet", 1)]).views == 2
    assert Recognizer(path).heights == Recognizer().heights | {"mallet": 0.03}


def test_views_are_kept_whole(path):
    kept, taught = load_taught(path).objects["mallet"].views[0].unpacked(), view("mallet", 0)
    assert np.array_equal(kept.picture, taught.picture)
    assert np.array_equal(kept.outline, taught.outline)


def test_a_huge_view_is_scaled_down_and_keeps_its_size():
    image = photo("mallet", 0, 8, (2400, 2400))
    found = Detector().detect(image)[0]
    kept = View.of(image, found, 1e-4)
    assert max(kept.picture.shape) <= 640
    assert kept.upright(28)[1] == pytest.approx((found.length * 1e-4, found.width * 1e-4), 1e-3)


def test_a_twin_is_refused_but_another_size_is_not(path):
    before = path.read_bytes()
    with pytest.raises(GraspnetError, match="cannot tell it from mallet"):
        teach(path, "other mallet", [view("mallet", 5)])
    assert path.read_bytes() == before
    teach(path, "big mallet", [view("mallet", 5, 1.5)])
    recognizer = Recognizer(path)
    assert [label(recognizer, "mallet", zoom=zoom) for zoom in (1, 1.5)] == ["mallet", "big mallet"]


def test_what_two_objects_both_look_like_is_unknown(path):
    lesson = teach(path, "odd", [view("glue", 1), view("glue", 2), view("mallet", 3)])
    assert lesson.resembles == ("mallet",)
    assert [label(Recognizer(path), name) for name in ("mallet", "glue")] == [None, "odd"]


def test_a_guessed_scale_serves_until_a_view_is_measured(path):
    teach(path, "glue", [view("glue", 0, 2, measured=False)])
    assert label(Recognizer(path), "glue") == "glue"
    teach(path, "glue", [view("glue", 1, 2)])
    assert label(Recognizer(path), "glue") is None


def test_a_recognizer_follows_its_file_and_survives_a_bad_one(path):
    recognizer = Recognizer(path)
    teach(path, "glue", [view("glue", 0)])
    rename(path, "MALLET", "hammer")
    rename(path, "battery", "AA")
    forget(path, "ball caster")
    assert recognizer.labels[4:] == ("AA", "hammer", "glue")
    assert recognizer.heights["AA"] == Recognizer().heights["battery"]
    good = path.read_bytes()
    for bad in (good[:-9], good[:-9] + bytes(range(9)), b""):
        path.write_bytes(bad)
        assert label(recognizer, "mallet") == "hammer"
        assert path.name in recognizer.problem
        with pytest.raises(GraspnetError, match="cannot use the model"):
            teach(path, "peg", [view("peg", 0)])
        assert path.read_bytes() == bad
    path.write_bytes(good)
    forget(path, "hammer")
    assert (label(recognizer, "mallet"), recognizer.problem) == (None, "")


def test_all_can_be_forgotten(path):
    for name in Recognizer(path).labels:
        forget(path, name)
    assert (Recognizer(path).labels, label(Recognizer(path), "mallet")) == ((), None)


def test_teachers_at_once_lose_nothing(path):
    views = {name: [view(name, 1)] for name in THINGS}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: teach(path, name, views[name]), THINGS))
    counts = {name: len(each.views) for name, each in load_taught(path).objects.items()}
    assert counts == {"mallet": 2, "glue": 1, "brick": 1, "peg": 1}


def test_an_interrupted_save_loses_nothing(path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("os.fsync", interrupt)
        teach(path, "glue", [view("glue", 0)])
    teach(path, "peg", [view("peg", 0)])
    assert list(load_taught(path).objects) == ["mallet", "peg"]


def test_a_network_s_own_file_gains_objects(tmp_path):
    with pytest.raises(GraspnetError, match="use a copy"):
        teach(shipped(SHIPPED_MODEL), "peg", [view("peg", 0)])
    shutil.copy(shipped("models/dlnet.safetensors"), path := tmp_path / "mine")
    recognizer = Recognizer(path)
    teach(path, "peg", [view("peg", 0)])
    assert (recognizer.side, len(recognizer.labels), label(recognizer, "peg")) == (48, 7, "peg")


def test_a_file_of_the_first_format_opens_with_any_embedder(monkeypatch):
    monkeypatch.setattr(taught_file, "edition", lambda: -1)
    recognizer = Recognizer(SAMPLE)
    assert recognizer.labels[-2:] == ("AA", "glue")
    assert (label(recognizer, "glue"), recognizer.heights["glue"]) == ("glue", 0.02)


@pytest.mark.parametrize(
    "name",
    ["", " - ", "#3", "a -> b", "a\0", "\udc80", "x" * 61, "Unknown", "Mallet", "ball-caster"],
)
def test_a_name_that_a_request_could_not_single_out_is_refused(name, path):
    with pytest.raises(GraspnetError, match=r"cannot call|is taken"):
        teach(path, name, [view("peg", 0)])
    with pytest.raises(GraspnetError, match=r"cannot call|is taken"):
        rename(path, "battery", name)


@given(st.text("aB1é/#->_ .\t", max_size=8) | st.text(max_size=70))
def test_every_accepted_name_can_be_requested(text):
    try:
        name = object_name(text)
    except GraspnetError:
        return
    for request in (text, f"{name} -> bin"):
        assert Request.parse(request[-200:], [name], ["bin"]).wanted == name


def test_limits_are_refused(path, monkeypatch):
    with pytest.raises(GraspnetError, match="from 1 to 25 views, not 26"):
        teach(path, "peg", [view("peg", 0)] * 26)
    for height in (30, 0, float("nan")):
        with pytest.raises(GraspnetError, match="in metres"):
            teach(path, "peg", [view("peg", 0)], height)
    monkeypatch.setattr(teaching, "MOST_OBJECTS", 1)
    with pytest.raises(GraspnetError, match="at most 1 objects"):
        teach(path, "peg", [view("peg", 0)])
