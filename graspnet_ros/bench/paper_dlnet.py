"""The experiments of the DL-Net paper (section IV), on COIL-100's grasp types, in grey."""

from functools import cache, partial
from pathlib import Path
from statistics import fmean

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.bench.handwriting import score
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.settings import Settings
from graspnet_ros.learning.splits import split

FOLDS, FOLD_EPOCHS = 5, 5
BLOCKS = (4, 8, 16)
RATES = (1e-4, 3e-4, 1e-3, 3e-3, 1e-2)
SHORT = preset("dlnet", "paper").changed(
    pretraining={"epochs": (1,), "rates": (1e-3,), "pictures": 1024},
    schedule={"epochs": 3, "rate": 1e-3},
)
"""The published network on a small budget, for the ablation and the sweep."""


@cache
def _coil(folder: Path) -> Dataset:
    return load_dataset(folder / "coil100", DLNet.side, folder / "coil100" / "grasp_labels.csv")


def _grey(architecture: str) -> Settings:
    return preset(architecture).changed(network={"colour": False})


def _within(settings: Settings, folder: Path, seed: int) -> dict[str, float]:
    """Every seed has the same 8:1:1 split, on whose validation part the defaults were chosen."""
    return score(settings, split(_coil(folder), "wwc"), seed)


def _between(folder: Path, seed: int) -> dict[str, float]:
    """The seed deals the objects into folds too. Both networks get the same folds and steps."""
    folds = [split(_coil(folder), "boc", seed, FOLDS, fold) for fold in range(FOLDS)]
    figures: dict[str, float] = {}
    for name in "dlnet", "cnngrasp":
        settings = _grey(name).changed(schedule={"epochs": FOLD_EPOCHS, "least_steps": 0})
        each = [score(settings, fold, seed)["accuracy"] for fold in folds]
        figures |= {name: fmean(each), f"{name}_worst": min(each), f"{name}_best": max(each)}
    return figures


def _compare(variants: dict[str, Settings], folder: Path, seed: int) -> dict[str, float]:
    return {name: _within(each, folder, seed)["accuracy"] for name, each in variants.items()}


_DEPTHS = {f"blocks_{count}": SHORT.changed(network={"blocks": count}) for count in BLOCKS}
_PACES = {f"rate_{rate:g}": SHORT.changed(schedule={"rate": rate}) for rate in RATES}
_WASHINGTON = "99.20% on Washington RGB-D"
EXPERIMENTS = [
    Experiment(name, measure, published, "coil100")
    for name, measure, published in (
        ("wwc", partial(_within, _grey("dlnet")), _WASHINGTON),
        ("wwc-cnngrasp", partial(_within, _grey("cnngrasp")), "below DL-Net"),
        ("wwc-paper", partial(_within, preset("dlnet", "paper")), _WASHINGTON),
        ("boc", _between, "DL-Net is first of six on Hit-GPRec, and third on Washington RGB-D"),
        ("blocks", partial(_compare, _DEPTHS), "about 5 points more with 16 than with 4"),
        ("rates", partial(_compare, _PACES), "it uses 1e-4, for 40 epochs"),
    )
]
