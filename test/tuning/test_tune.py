"""`graspnet tune`, as a user calls it. Every way of running it must give the same bytes."""

import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout

import numpy as np
import PIL.Image
import psutil
import pytest
from tuning_cluster import ENVIRONMENT, until

from graspnet_ros.cli.main import main
from graspnet_ros.learning.settings import load_settings

SETTINGS = """
architecture: dbn
network: {inputs: [grey]}
schedule: {epochs: 25, rate: 0.003, batch_size: 6, patience: null}
"""
RESULTS = ("checkpoint.json", "settings.yaml", "model.safetensors")


def draw(folder, seed):
    """Noisy pictures with a bright bar, whose place is the class."""
    rng = np.random.default_rng(seed)
    for row, label in enumerate(["top", "middle", "bottom"]):
        (folder / label).mkdir(parents=True)
        for number in range(10):
            picture = rng.integers(0, 100, (28, 28), np.uint8)
            picture[9 * row : 9 * row + 9] += 150
            PIL.Image.fromarray(picture).save(folder / label / f"{number}.png")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tune")
    draw(folder / "data" / "train", 0)
    draw(folder / "data" / "test", 1)
    (folder / "base.yaml").write_text(SETTINGS)
    return folder


def command(home, output, *more):
    words = ["tune", home / "data", "-o", output, "--settings", home / "base.yaml", "--json"]
    return list(map(str, [*words, "--individuals", 3, "--generations", 3, "--steps", 12, *more]))


def run(words):
    with redirect_stdout(io.StringIO()) as out:
        assert main(words) == 0
    return [json.loads(line) for line in out.getvalue().splitlines()]


def results(folder):
    return [(folder / name).read_bytes() for name in RESULTS]


def trials(folder):
    file = folder / "checkpoint.json"
    return len(json.loads(file.read_text())["trials"]) if file.exists() else 0


@pytest.fixture(scope="module")
def plain(home):
    """The lines and the files of an undisturbed search."""
    return run(command(home, home / "plain", "--workers", 1)), results(home / "plain")


def test_it_reports_each_generation_and_writes_what_train_and_evaluate_take(home, plain, tmp_path):
    lines, folder = plain[0], home / "plain"
    assert [line["generation"] for line in lines] == [1, 2, 3]
    assert lines[0]["fitness"] >= lines[1]["fitness"] >= lines[2]["fitness"] > 0
    assert lines[0]["trained"] == 12 < lines[-1]["trained"] == trials(folder)
    settings = load_settings(folder / "settings.yaml")
    assert settings.network["hidden"] == lines[-1]["hidden"]
    assert list(settings.pretraining.rates) == lines[-1]["rates"]
    with PIL.Image.open(folder / "progress.png") as plot:
        assert np.asarray(plot).std() > 10
    again, data = str(tmp_path / "again.safetensors"), str(home / "data")
    run(["train", "dbn", data, "-o", again, "--settings", str(folder / "settings.yaml"), "--json"])
    for model in (again, str(folder / "model.safetensors")):
        assert run(["evaluate", model, data, "--json"])[0]["accuracy"] > 0.9


def test_a_killed_search_resumes_on_two_cores(home, plain, tmp_path):
    words = [sys.executable, "-m", "graspnet_ros", *command(home, tmp_path, "--workers", 1)]
    with subprocess.Popen(words, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as first:
        until(lambda: trials(tmp_path) > 5)
        assert not psutil.Process(first.pid).net_connections()
        first.kill()
    assert trials(tmp_path) < plain[0][-1]["trained"]
    assert (run(command(home, tmp_path, "--workers", 2)), results(tmp_path)) == plain


def test_a_cluster_that_loses_one_of_two_workers_midway(home, plain, cluster, tmp_path):
    def kill_midway():
        until(lambda: trials(tmp_path) > 0 and cluster.busy("doomed"))
        doomed.kill()
        return trials(tmp_path)

    doomed = cluster.add_worker("doomed")
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(kill_midway)
        lines = run(command(home, tmp_path, "--scheduler", cluster.address))
    assert 0 < done.result() < lines[-1]["trained"]
    assert (lines, results(tmp_path)) == plain


def test_a_finished_search_goes_further_and_never_reads_the_test_part(home, plain, tmp_path):
    copy = shutil.copytree(home, tmp_path / "copy")
    for picture in (copy / "data" / "test").rglob("*.png"):
        picture.write_bytes(b"not a picture")
    lines = run(command(copy, copy / "plain", "--workers", 1, "--generations", 4))
    assert lines[:3] == plain[0] and len(lines) == 4


@pytest.mark.parametrize("what", ["data", "seed", "settings", "budget"])
def test_the_checkpoint_of_another_search_is_refused_and_kept(home, plain, tmp_path, capfd, what):
    copy = shutil.copytree(home, tmp_path / "copy")
    if what == "data":
        PIL.Image.new("L", (28, 28)).save(copy / "data" / "train" / "top" / "0.png")
    if what == "settings":
        (copy / "base.yaml").write_text(SETTINGS.replace("25", "26"))
    more = {"seed": ["--seed", 1], "budget": ["--preset", "paper"]}.get(what, [])
    assert main(command(copy, copy / "plain", *more)) == 2
    out, err = capfd.readouterr()
    assert not out and len(err.splitlines()) == 1 and f"differs in its {what};" in err
    assert results(copy / "plain") == plain[1]
