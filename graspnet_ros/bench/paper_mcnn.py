"""The experiments of the MCNN-DS paper (sections 4.4 and 4.5), on the data that can be had."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.bench.handwriting import digits, letters, score
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.splits import Split

RATES = (0.02, 0.04, 0.06, 0.08, 0.1)
SWEEP_STEPS = 1500
"""The paper takes 20,000, at every hundredth from 0.02 to 0.1."""


def _measure(
    read: Callable[[Path, int], Split], name: str, folder: Path, seed: int
) -> dict[str, float]:
    return score(preset("mcnn", name), read(folder, seed), seed)


def _sweep(folder: Path, seed: int) -> dict[str, float]:
    data, paper = digits(folder, seed), preset("mcnn", "paper")
    short = [paper.changed(schedule={"rate": rate, "most_steps": SWEEP_STEPS}) for rate in RATES]
    return {f"rate_{each.schedule.rate}": score(each, data, seed)["accuracy"] for each in short}


EXPERIMENTS = [
    Experiment("mnist", partial(_measure, digits, "default"), "98.43%", "mnist"),
    Experiment("mnist-paper", partial(_measure, digits, "paper"), "98.43%", "mnist"),
    Experiment("letters", partial(_measure, letters, "default"), "89.77% on its set", "chars74k"),
    Experiment(
        "letters-paper", partial(_measure, letters, "paper"), "89.77% on its set", "chars74k"
    ),
    Experiment("rates", _sweep, "best at 0.06, and about 20% at 0.1", "mnist"),
]
