"""Training the embedder: which pairs of crops show the same object?"""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus
from tqdm import trange

from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.embedder import Embedder
from graspnet_ros.learning.runtime import seeded
from graspnet_ros.perception.crops import OUTSIDE

FAMILIES = 8
"""In a batch."""
RATE = 3e-3


def train_embedder(data: Dataset, steps: int, seed: int) -> Embedder:
    """`data` has groups of equal size, each in a row. Crops of one object have one target."""
    families = np.arange(len(data)).reshape(len(np.unique(data.groups)), -1)
    with seeded(seed):
        network = Embedder().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.03, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.1)
        for _ in trange(steps, desc="training", unit="step", disable=None):
            rows = families[torch.randperm(len(families))[:FAMILIES].numpy()]
            batch = _disguised(data.batch(rows.ravel()), len(rows))
            embeddings = network(batch.pictures, batch.sizes)
            optimizer.zero_grad()
            _loss(network, embeddings, batch.targets).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
            optimizer.step()
            schedule.step()
    return network.eval()


def _disguised(batch: Batch, families: int) -> Batch:
    """Each family mirrored, stretched and with its hues changed, so that it is a new one."""
    pictures = batch.pictures.unflatten(0, (families, -1))
    for index, family in enumerate(pictures):
        axes = [axis for axis in (2, 3) if torch.rand(()) < 0.5]
        turn = torch.eye(3)[torch.randperm(3)].lerp(
            torch.eye(3)[torch.randperm(3)], torch.rand(()) ** 4
        )
        pictures[index] = (turn @ family.flip(axes).flatten(2)).view_as(family)
    pictures = pictures.flatten(0, 1)
    inside = (pictures - OUTSIDE / 255).abs().sum(1, keepdim=True) > 0.002
    noise = torch.randn(pictures.shape[1:]) * 0.012 * torch.rand(len(pictures), 1, 1, 1)
    stretch = (0.1 * torch.randn(families, 2)).exp().repeat_interleave(len(pictures) // families, 0)
    return Batch(pictures + inside * noise, batch.sizes * stretch, batch.targets)


def _loss(network: Embedder, embeddings: Tensor, targets: Tensor) -> Tensor:
    """Each crop's other views should pass 0, and no other object, nor itself at another size."""
    same = targets[:, None] == targets
    partner = same & ~torch.eye(len(targets), dtype=torch.bool)
    looks, misfit = network.compare(embeddings, embeddings)
    change = (math.log(1.2) + 0.5 * torch.rand(len(targets))) * torch.randn(len(targets)).sign()
    resized = network.compare(embeddings, network.resized(embeddings, change))[1]
    missed = softplus(misfit - looks)[partner].mean()
    mistaken = softplus((looks - misfit).masked_fill(same, -30).clamp(min=-30).logsumexp(1)).mean()
    unscaled = softplus((looks - 2).masked_fill(same, -30).clamp(min=-30).logsumexp(1)).mean()
    return missed + 0.5 * (mistaken + unscaled) + 0.3 * softplus(looks - resized)[partner].mean()
