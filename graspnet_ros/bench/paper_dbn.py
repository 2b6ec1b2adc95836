"""The DBN of Hossain, Capi and Jindai, on digits and on rendered pictures of its six objects."""

from pathlib import Path

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.bench.handwriting import digits, score
from graspnet_ros.learning.architectures import preset

PAPER_PICTURES = 1200
"""The size of the paper's data set, for which its 548 epochs of pre-training were found."""


def _mnist(folder: Path, seed: int) -> dict[str, float]:
    return score(preset("dbn"), digits(folder, seed), seed)


def _few_digits(folder: Path, seed: int) -> dict[str, float]:
    data = digits(folder, seed, PAPER_PICTURES)
    return {
        f"{name}_accuracy": score(preset("dbn", name), data, seed)["accuracy"]
        for name in ("paper", "default")
    }


EXPERIMENTS = [
    Experiment("mnist", _mnist, needs="mnist"),
    Experiment("mnist-1200", _few_digits, needs="mnist"),
]
