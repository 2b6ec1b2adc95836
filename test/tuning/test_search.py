"""Genes, fitness, samples and checkpoints."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning import lessons
from graspnet_ros.learning.checkpoint import Checkpoint
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.fitness import Score, Trial, work
from graspnet_ros.learning.genes import ARBITRARY, FOUND, Candidate, Space
from graspnet_ros.learning.islands import Plan
from graspnet_ros.learning.settings import Schedule, Settings
from graspnet_ros.learning.tuning import BUDGETS, Budget, Search, sample

SAMPLE = Path(__file__).with_name("checkpoint1.json")
BASE = Settings(architecture="dbn", network={"inputs": ["grey"]}, schedule=Schedule(20, 0.02))
TINY = Budget(Plan(3, 1, mutation=(0.1,)), Space((8, 32), (1, 4), (0.01, 0.1)), guesses=(FOUND,))


def bars(targets):
    """Pictures with a bright row, whose place is the class."""
    targets = np.array(targets, np.int64)
    images = np.zeros((len(targets), 28, 28, 3), np.uint8)
    images[np.arange(len(targets)), 9 * targets] = 255
    sizes = np.ones((len(targets), 2), np.float32)
    return Dataset(("a", "b", "c"), images, sizes, targets, np.arange(len(targets)))


def tiny_search(path):
    return Search(TINY, BASE, bars([0, 1, 2] * 4), bars([0, 1, 2]), 0, path)


def test_genes_span_their_space_logarithmically():
    decoded = Space((10, 1000), (1, 100), (0.001, 0.1)).decode((0,) * 3 + (0.5,) * 3 + (1,) * 3)
    assert decoded == Candidate((10, 100, 1000), (1, 10, 100), (0.001, 0.01, 0.1))


def test_the_papers_space_holds_both_of_its_networks():
    for name, (low, high) in vars(BUDGETS["paper"].space).items():
        assert all(low <= x <= high for x in getattr(FOUND, name) + getattr(ARBITRARY, name))


def test_errors_are_those_of_the_validation_pictures_and_cost_is_counted_work():
    training, small = bars([0, 1, 2] * 4), Candidate((64, 64, 64), (30, 30, 30), (0.1, 0.1, 0.1))
    validation = bars([0, 1, 2, 0])
    validation.targets[-1] = 1  # a quarter is mislabelled
    base = BASE.changed(schedule={"patience": None})
    score = Trial(base, training, validation, 0).score(small)
    assert (score.error_before, score.error_after) == (0.25, 0.25)
    assert score.cost == pytest.approx(work(small, 784, 20) / (3_784_000 * 5 * 200), abs=1e-6)
    assert Score(0.5, 0.02, 0.1).fitness == pytest.approx(1 + 2 + 1)


def test_a_sample_keeps_the_shares_of_the_classes_and_a_rare_one():
    data = bars([0] * 600 + [1] * 300 + [2])
    assert np.bincount(sample(data, 31, 0).targets).tolist() == [20, 10, 1]
    assert set(sample(data, 31, 0).groups) != set(sample(data, 31, 1).groups)
    assert len(sample(data, None, 0)) == len(sample(data, 5000, 0)) == 901


@pytest.mark.parametrize("kept", [SAMPLE, SAMPLE.with_name("checkpoint2.json")])
def test_a_checkpoint_of_each_format_resumes_without_training(tmp_path, kept):
    path = Path(shutil.copy(kept, tmp_path))
    search = tiny_search(path)
    stored = dict(search.checkpoint.scores)
    [generation] = search.run()
    assert generation.islands == [sorted(score.fitness for score in stored.values())]
    assert len(stored) == 3 and path.read_bytes() == kept.read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE.read_bytes()[:200], "damaged"),
        (b"\x80\xff", "damaged"),
        (b"[]", "not a checkpoint"),
        (SAMPLE.read_bytes().replace(b'"cost":', b'"cost":NaN,"was":'), "damaged"),
        (b'{"format": 3}', "format 3, newer than 2; upgrade"),
    ],
    ids=["cut", "binary", "foreign", "nan", "newer"],
)
def test_an_unusable_checkpoint_is_named_and_left_alone(tmp_path, content, message):
    (path := tmp_path / "old.json").write_bytes(content)
    with pytest.raises(GraspnetError, match=f"old.json.*{message}"):
        tiny_search(path)
    assert path.read_bytes() == content


def test_a_failed_write_leaves_the_earlier_checkpoint(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("no space left")

    path = tmp_path / "checkpoint.json"
    Checkpoint(path, {}).add(ARBITRARY, Score(0.5, 0.1, 1))
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        Checkpoint(path, {}).add(Candidate((1,), (1,), (1,)), Score(1, 1, 0))
    assert Checkpoint(path, {}).scores == {ARBITRARY: Score(0.5, 0.1, 1)}
    assert list(tmp_path.iterdir()) == [path]


def test_only_a_dbn_is_tuned(tmp_path):
    other = Settings(architecture="mcnn", schedule=Schedule(1))
    with pytest.raises(GraspnetError, match="only a dbn"):
        Search(TINY, other, bars([0]), bars([0]), 0, tmp_path / "checkpoint.json")


def test_the_guess_is_tried_first_and_the_best_is_shown_after_each_training(tmp_path):
    search, shown = tiny_search(tmp_path / "checkpoint.json"), []
    [generation] = search.run(watch=lambda *best: shown.append(best))
    assert shown[0][0] == Candidate((32, 32, 32), (4, 4, 4), (0.0447, 0.1, 0.1))
    assert len(shown) == 3 and shown[-1] == (generation.best, generation.score)


def test_a_score_depends_neither_on_earlier_candidates_nor_on_the_batches_kept(monkeypatch):
    data = bars([0, 1, 2] * 20)
    noisy = replace(data, images=np.random.default_rng(0).integers(0, 256, data.images.shape, "u1"))
    base = BASE.changed(schedule={"batch_size": 16, "epochs": 3}, variation={"shift": 0.2})
    trial, one = Trial(base, noisy, noisy, 0), Candidate((16, 16, 16), (2, 2, 2), (0.1, 0.1, 0.1))
    with trial.start() as score:
        score(one.narrowed(0.5))
        second = score(one)
    monkeypatch.setattr(lessons, "MEMORY", 0)
    assert trial.score(one) == second
