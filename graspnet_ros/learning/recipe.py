"""From labelled crops to a DBN that knows when to say "unknown"."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

import numpy as np

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.augment import SCALE_ERROR, augment
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.dbn import DBN
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.runtime import seeded
from graspnet_ros.learning.training import Epoch, Schedule, fit

THRESHOLD = 0.8
PRETRAINING_CROPS = 20_000
PRETRAINING_EPOCHS = (2, 2, 2)
PATIENCE = 12
"""The paper's 6 can stop while the learning rate is still high and the validation loss noisy."""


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
    data: Dataset, heights: Mapping[str, float], epochs: int, seed: int, command: str
) -> tuple[Model, list[Epoch]]:
    """Pre-train and fine-tune a DBN. Returns the learning curves too."""
    training, validation = data.split(0.05)
    limits, vary = size_limits(training), partial(augment, other=data.other)
    with seeded(seed):
        network = DBN(data.other + 1)
        sample = islice(training.batches(250, shuffle=True), PRETRAINING_CROPS // 250)
        network.pretrain(map(vary, sample), PRETRAINING_EPOCHS)
        history = fit(network, training, validation, Schedule(epochs, patience=PATIENCE), vary)
    return Model(network, data.labels, dict(heights), limits, THRESHOLD, command), history
