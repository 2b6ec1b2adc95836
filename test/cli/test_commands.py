"""The commands, as a user calls them."""

import json
import os
import subprocess
import sys

import PIL.Image
import pytest

from graspnet_ros.cli.main import main


def graspnet(*words, **environment):
    command = [sys.executable, "-m", "graspnet_ros", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_demo_reports_each_request_and_saves_an_animation(tmp_path):
    film = tmp_path / "a demo.gif"
    requests = ["--request", "battery"] * 2 + ["--request", "hammer"]
    done = graspnet("demo", "--json", "--seed", 3, "--animation", film, *requests)
    assert done.returncode == 0, done.stderr
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["request"], line["outcome"], line["attempts"]) for line in lines] == [
        ("battery", "placed", 1),
        ("battery", "not_found", 0),
        ("hammer", "unknown_name", 0),
    ]
    with PIL.Image.open(film) as animation:
        assert animation.n_frames >= 8 * lines[0]["seconds"] > 8


def test_the_pick_benchmark_counts(capfd):
    assert main(["bench", "pick", "--trials", "2", "--workers", "1", "--json"]) == 0
    summary = json.loads(capfd.readouterr().out)
    assert summary.pop("picks_per_hour") > 0
    assert summary == {
        **dict.fromkeys(["trials", "placed", "first_try"], 2),
        **dict.fromkeys(["wrong_object", "false_success", "collisions"], 0),
        "timed_picks": 6,
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["demo", "--cell", "nowhere.yaml"], "cell file nowhere.yaml: No such file"),
        (["demo", "--model", __file__], "test_commands.py"),
        (["demo", "--animation", "nowhere/demo.gif"], "there is no folder nowhere"),
        (["bench", "pick", "--cell", __file__], "cell file"),
    ],
)
def test_a_mistake_gets_one_message(capfd, words, message):
    assert main(words) == 2
    out, err = capfd.readouterr()
    assert not out and len(err.splitlines()) == 1 and message in err


@pytest.mark.parametrize("words", [["demo"], ["bench", "pick", "--workers", "1"]])
def test_without_a_renderer_the_package_is_named(words):
    done = graspnet(*words, __EGL_VENDOR_LIBRARY_FILENAMES="/nowhere.json")
    assert done.returncode == 2
    assert "libegl-mesa0" in done.stderr and "Traceback" not in done.stderr


def test_help_loads_no_heavy_library():
    imported = graspnet("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "argparse" in imported and "torch" not in imported and "mujoco" not in imported
