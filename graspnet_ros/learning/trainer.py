"""From settings and pictures to a model."""

import time
from dataclasses import dataclass
from functools import partial

import torch

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.architectures import build
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.runtime import best_device, seeded
from graspnet_ros.learning.settings import Settings
from graspnet_ros.learning.training import Epoch, fit, kept_epoch
from graspnet_ros.learning.variation import vary

THRESHOLD = 0.6
MOST_WEIGHTS = 100_000_000


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    history: list[Epoch]
    validation_accuracy: float
    """Of the weights that were kept."""
    pretraining_seconds: float
    """Processor time, as is `fitting_seconds`."""
    fitting_seconds: float


def check_network(settings: Settings) -> None:
    """Refuse, at no cost in memory, settings that describe no network or too large a one."""
    with torch.device("meta"):
        weights = sum(each.numel() for each in build(settings, 2).parameters())
    if weights > MOST_WEIGHTS:
        raise GraspnetError(f"the network has {weights:,} weights; the limit is {MOST_WEIGHTS:,}")


def train(
    settings: Settings,
    training: Dataset,
    validation: Dataset,
    seed: int,
    command: str = "",
) -> Trained:
    """Both stages, on a CUDA device if there is one. The model comes back on the CPU."""
    grey = training.is_grey()
    augment = partial(vary, by=settings.variation, grey=grey)
    schedule = settings.schedule.evened(len(training))
    with seeded(seed):
        network = build(settings, training.other + 1, grey).to(best_device())
        start = time.process_time()
        network.prepare(training, validation, settings, augment)
        middle = time.process_time()
        history = fit(network, training, validation, schedule, augment, vary_validation=False)
        end = time.process_time()
    kept = kept_epoch(history, schedule)
    model = Model(network.cpu(), training.labels, {}, {}, THRESHOLD, command, training.framing)
    return Trained(model, history, kept.validation_accuracy, middle - start, end - middle)
