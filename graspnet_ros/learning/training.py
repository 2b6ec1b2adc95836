"""Supervised training with early stopping, for any network."""

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch
from torch import nn
from tqdm import tqdm

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.network import Network


@dataclass(frozen=True)
class Schedule:
    epochs: int
    """At most. The learning rate rises to `rate` and falls to nothing over that many."""
    rate: float = 0.003
    batch_size: int = 256
    weight_decay: float = 0.02
    patience: int = 6
    """Stop after this many epochs without a better validation loss."""


@dataclass(frozen=True)
class Epoch:
    """A point on the learning curves. Losses are mean cross-entropies."""

    loss: float
    validation_loss: float
    validation_accuracy: float


@torch.no_grad()
def assess(network: Network, batches: Iterable[Batch]) -> tuple[float, float]:
    """The mean cross-entropy, and the share that is classed rightly."""
    network.eval()
    pairs = [(network(batch.pictures, batch.sizes), batch.targets) for batch in batches]
    logits, targets = (torch.cat(column) for column in zip(*pairs, strict=True))
    loss = nn.functional.cross_entropy(logits, targets)
    return float(loss), float((logits.argmax(1) == targets).float().mean())


def fit(
    network: Network,
    training: Dataset,
    validation: Dataset,
    schedule: Schedule,
    augment: Callable[[Batch], Batch] = lambda batch: batch,
) -> list[Epoch]:
    """Back-propagate, and leave the network as it was at its best validation loss."""
    steps = schedule.epochs * math.ceil(len(training) / schedule.batch_size)
    optimizer = torch.optim.AdamW(
        network.parameters(), schedule.rate, weight_decay=schedule.weight_decay, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
    )
    checks = [augment(batch) for batch in validation.batches(schedule.batch_size)]
    history: list[Epoch] = []
    best, weights = 0, network.state_dict()
    with tqdm(range(schedule.epochs), "training", unit="epoch", disable=None) as progress:
        for epoch in progress:
            network.train()
            total = 0.0
            for batch in map(augment, training.batches(schedule.batch_size, shuffle=True)):
                logits = network(batch.pictures, batch.sizes)
                loss = nn.functional.cross_entropy(logits, batch.targets)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                rates.step()
                total += loss.item() * len(logits)
            if not math.isfinite(total):
                raise GraspnetError("training diverged: lower the learning rate")
            history.append(Epoch(total / len(training), *assess(network, checks)))
            progress.set_postfix(accuracy=f"{history[-1].validation_accuracy:.2%}")
            if epoch == 0 or history[-1].validation_loss < history[best].validation_loss:
                best, weights = epoch, copy.deepcopy(network.state_dict())
            if epoch - best >= schedule.patience:
                break
    network.load_state_dict(weights)
    return history
