"""From settings and pictures to a model."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from graspnet_ros.learning.architectures import build
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.runtime import best_device, seeded
from graspnet_ros.learning.settings import Settings
from graspnet_ros.learning.training import Epoch, assess, fit
from graspnet_ros.learning.variation import vary

THRESHOLD = 0.6


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    history: list[Epoch]
    validation_accuracy: float
    """Of the weights that were kept."""
    pretraining_seconds: float
    """Processor time, as is `fitting_seconds`."""
    fitting_seconds: float


def train(
    settings: Settings,
    training: Dataset,
    validation: Dataset,
    seed: int,
    command: str = "",
    pretrained: Callable[[Network], None] = lambda network: None,
) -> Trained:
    """Both stages, on a CUDA device if there is one. The model comes back on the CPU.

    `pretrained` is shown the network between the stages.
    """
    grey = training.is_grey()
    augment = partial(vary, by=settings.variation, grey=grey)
    # Even batches: in a small data set, a few pictures left over would jolt every epoch.
    batches = math.ceil(len(training) / settings.schedule.batch_size)
    schedule = replace(settings.schedule, batch_size=math.ceil(len(training) / batches))
    with seeded(seed):
        network = build(settings, training.other + 1, grey).to(best_device())
        start = time.process_time()
        network.prepare(training, validation, settings, augment)
        pretrained(network)
        middle = time.process_time()
        history = fit(network, training, validation, schedule, augment, vary_validation=False)
        end = time.process_time()
        _, accuracy = assess(network, validation.batches(256))
    model = Model(network.cpu(), training.labels, {}, {}, THRESHOLD, command, training.framing)
    return Trained(model, history, accuracy, middle - start, end - middle)
