"""The DBN of Hossain, Capi and Jindai, on digits and on rendered pictures of its six objects."""

from functools import cache
from pathlib import Path

import numpy as np

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.bench.handwriting import digits, score
from graspnet_ros.cell import load_cell
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.splits import Split, split
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.training_crops import render_dataset

PAPER_PICTURES = 1200
"""The size of the paper's data set, for which its 548 epochs of pre-training were found."""
SCENES, SCENE_SEED = 50, 1


def _both_presets(data: Split, seed: int) -> dict[str, float]:
    return {
        f"{name}_accuracy": score(preset("dbn", name), data, seed)["accuracy"]
        for name in ("paper", "default")
    }


def _mnist(folder: Path, seed: int) -> dict[str, float]:
    return score(preset("dbn"), digits(folder, seed), seed)


def _few_digits(folder: Path, seed: int) -> dict[str, float]:
    return _both_presets(digits(folder, seed, PAPER_PICTURES), seed)


@cache
def object_crops(scenes: int, seed: int) -> Dataset:
    """Of the six objects in the shipped cell, without the decoys."""
    crops = render_dataset(load_cell(), CATALOGUE, scenes, seed)
    return crops.select(crops.targets != crops.other)


def _objects(_: Path, seed: int) -> dict[str, float]:
    """Tested on another third of the scenes for each seed."""
    crops = object_crops(SCENES, SCENE_SEED)
    training, validation, test = split(crops, "boc", folds=3, fold=seed % 3)
    few = training.select(np.random.default_rng(seed).permutation(len(training))[:PAPER_PICTURES])
    return _both_presets(Split(few, validation, test), seed)


EXPERIMENTS = [
    Experiment("objects", _objects, "98.67% on its photos"),
    Experiment("mnist", _mnist, needs="mnist"),
    Experiment("mnist-1200", _few_digits, needs="mnist"),
]
