"""From labelled crops to a network that knows when to say "unknown"."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

import numpy as np

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.architectures import build, preset
from graspnet_ros.learning.augment import SCALE_ERROR, augment
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.dbn import DBN
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.runtime import best_device, seeded
from graspnet_ros.learning.settings import Schedule, Settings
from graspnet_ros.learning.training import Epoch, fit

THRESHOLD = 0.8
PRETRAINING_CROPS = 20_000
PRETRAINING_EPOCHS = (2, 2, 2)
PATIENCE = 12
"""The paper's 6 can stop while the learning rate is still high and the validation loss noisy."""
RECIPES = {
    "dbn": Settings(architecture="dbn", schedule=Schedule(26, patience=PATIENCE)),
    "mcnn": Settings(
        architecture="mcnn",
        network={"maps": [24, 32], "units": 160, "sized": True},
        schedule=Schedule(12, 0.004, 128, patience=PATIENCE),
    ),
    "dlnet": Settings(
        architecture="dlnet",
        network={"units": 192, "sized": True},
        pretraining=preset("dlnet").pretraining,
        schedule=Schedule(7, 0.002, 128, 0.05, PATIENCE),
    ),
}
"""Each network as a recognizer: it reads sizes too, and `augment` varies its crops."""


def size_limits(data: Dataset) -> dict[str, tuple[float, float, float, float]]:
    """The least length and width, then the greatest, that each label may have, in metres."""
    limits = {}
    for target, label in enumerate(data.labels):
        sizes = data.sizes[data.targets == target].astype(float)
        if len(sizes) == 0:
            raise GraspnetError(f"there is no picture of {label} to learn from")
        extremes = np.r_[sizes.min(0) / SCALE_ERROR, sizes.max(0) * SCALE_ERROR]
        limits[label] = tuple(extremes.round(5).tolist())
    return limits


def train_recognizer(
    data: Dataset,
    heights: Mapping[str, float],
    epochs: int,
    seed: int,
    command: str,
    architecture: str = "dbn",
) -> tuple[Model, list[Epoch]]:
    """Pre-train and fine-tune a network. Returns the learning curves too."""
    training, validation = data.split(0.05)
    limits, vary = size_limits(training), partial(augment, other=data.other)
    settings = RECIPES[architecture].changed(schedule={"epochs": epochs, "least_steps": 0})
    with seeded(seed):
        network = build(settings, data.other + 1).to(best_device())
        if isinstance(network, DBN):
            sample = islice(training.batches(250, shuffle=True), PRETRAINING_CROPS // 250)
            network.pretrain(map(vary, sample), PRETRAINING_EPOCHS)
        else:
            network.prepare(training, validation, settings, vary)
        history = fit(network, training, validation, settings.schedule, vary)
    return Model(network.cpu(), data.labels, dict(heights), limits, THRESHOLD, command), history
