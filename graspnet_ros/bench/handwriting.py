"""The public digits and letters, split for the papers' experiments."""

from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np

from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.encoding import SIDE
from graspnet_ros.learning.evaluation import accuracy
from graspnet_ros.learning.layouts import Entry, list_pictures
from graspnet_ros.learning.loading import load_dataset, read_entries
from graspnet_ros.learning.settings import Settings
from graspnet_ros.learning.splits import Split, hold_out, split
from graspnet_ros.learning.trainer import train


def digits(folder: Path, seed: int, pictures: int | None = None) -> Split:
    """MNIST's own test set, and its training set or a sample of so many `pictures`."""
    known = load_dataset(folder / "mnist", SIDE)
    if pictures is not None:
        known = known.select(np.random.default_rng(seed).permutation(len(known))[:pictures])
    return Split(*hold_out(known, seed=seed), load_dataset(folder / "mnist", SIDE, part="test"))


@cache
def _letters(folder: Path) -> Dataset:
    archive = Archive(folder)
    entries = [  # the number that ends a file's name is its writer's
        Entry(file, label.upper(), PurePosixPath(file.stem.rpartition("-")[2]))
        for file, label, _ in list_pictures(archive, folder / "classes.csv")
        if label.isalpha()
    ]
    return read_entries(archive, entries, SIDE)


def letters(folder: Path, seed: int) -> Split:
    """Chars74K's 26 letters, cases merged. Each seed tests on another fifth of the writers."""
    return split(_letters(folder / "chars74k"), "boc", folds=5, fold=seed % 5)


def score(settings: Settings, data: Split, seed: int) -> dict[str, float]:
    trained = train(settings, data.training, data.validation, seed)
    return {"accuracy": accuracy(trained.model, data.test)}
