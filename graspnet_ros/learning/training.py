"""Back-propagation, for any network."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor, nn
from tqdm import tqdm

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Batch
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.optimizers import Optimizer
from graspnet_ros.learning.settings import Schedule

_DECAYS: dict[str, Callable[[int, int], float]] = {
    "linear": lambda step, steps: min(20 * (step + 1) / steps, 1 - step / steps),
    "cosine": lambda step, steps: 0.01 + 0.99 * (1 + math.cos(math.pi * step / steps)) / 2,
    "none": lambda step, steps: 1.0,
}


class Batches(Protocol):
    """Such as a `Dataset`."""

    def __len__(self) -> int: ...

    def batches(self, size: int, shuffle: bool = False) -> Iterator[Batch]: ...


@dataclass(frozen=True)
class Epoch:
    """A point on the learning curves. Losses are means over pictures."""

    loss: float
    validation_loss: float
    validation_accuracy: float


@torch.no_grad()
def assess(network: Network, batches: Iterable[Batch]) -> tuple[float, float]:
    """The mean cross-entropy, and the share that is classed rightly."""
    network.eval()
    moved = (batch.to(network.device) for batch in batches)
    pairs = [(network(batch.pictures, batch.sizes), batch.targets) for batch in moved]
    logits, targets = (torch.cat(column) for column in zip(*pairs, strict=True))
    loss = nn.functional.cross_entropy(logits, targets)
    return float(loss), float((logits.argmax(1) == targets).float().mean())


def kept_epoch(history: Sequence[Epoch], schedule: Schedule) -> Epoch:
    """The one whose weights `fit` leaves in the network."""
    if schedule.patience is None:
        return history[-1]
    return min(history, key=lambda epoch: epoch.validation_loss)


def fit(
    network: Network,
    training: Batches,
    validation: Batches,
    schedule: Schedule,
    augment: Callable[[Batch], Batch] = lambda batch: batch,
    *,
    vary_validation: bool = True,
    objective: Callable[[Batch], Tensor] | None = None,
    curves: bool = True,
) -> list[Epoch]:
    """Minimize the cross-entropy, or `objective`, on the device where the network is.

    Without `curves`, only the epochs whose validation decides something are in the result.
    """

    def cross_entropy(batch: Batch) -> Tensor:
        logits = network(batch.pictures, batch.sizes)
        return nn.functional.cross_entropy(
            logits, batch.targets, label_smoothing=schedule.smoothing
        )

    def check() -> tuple[float, float]:
        loss, accuracy = assess(network, checks)
        if objective is not None:
            with torch.no_grad():
                sums = [objective(part.to(network.device)) * len(part.targets) for part in checks]
            loss = float(sum(sums)) / len(validation)
        return loss, accuracy

    each = math.ceil(len(training) / schedule.batch_size)
    steps = schedule.steps(len(training))
    optimizer, decay = Optimizer(network, schedule), _DECAYS[schedule.decay]
    checks = list(validation.batches(max(schedule.batch_size, 256)))
    checks = list(map(augment, checks)) if vary_validation else checks
    history: list[Epoch] = []
    best, weights = 0, None
    with tqdm(desc="training", total=steps, unit="step", disable=None, leave=False) as progress:
        for epoch in range(math.ceil(steps / each)):
            network.train()
            total, count = 0.0, 0
            batches = training.batches(schedule.batch_size, shuffle=True)
            for step, batch in zip(range(epoch * each, steps), map(augment, batches), strict=False):
                loss = (objective or cross_entropy)(batch.to(network.device))
                optimizer.descend(loss, schedule.rate * decay(step, steps))
                total += loss.item() * len(batch.targets)
                count += len(batch.targets)
                progress.update()
            if not math.isfinite(total):
                raise GraspnetError("training diverged: lower the learning rate")
            if not curves and schedule.patience is None and step + 1 < steps:
                continue
            history.append(Epoch(total / count, *check()))
            progress.set_postfix(accuracy=f"{history[-1].validation_accuracy:.2%}", refresh=False)
            if schedule.patience is None:
                continue
            if epoch == 0 or history[-1].validation_loss < history[best].validation_loss:
                best, weights = epoch, copy.deepcopy(network.state_dict())
            if epoch - best >= schedule.patience:
                break
    if weights is not None:
        network.load_state_dict(weights)
    return history
