"""Training the embedder: which pairs of crops show the same object?"""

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
            _loss(network, embeddings, batch).backward()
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


def _loss(network: Embedder, embeddings: Tensor, batch: Batch) -> Tensor:
    """Each crop's other views should pass 0, and no other object, nor itself at another size.

    Another size is one that lies well outside the scatter of the object's own views.
    """
    same, count = batch.targets[:, None] == batch.targets, len(embeddings)
    partner = same & ~torch.eye(count, dtype=torch.bool)
    logs, share = batch.sizes.log(), same / same.sum(1, keepdim=True)
    scatter = (share @ (logs - share @ logs).square()).sqrt()
    change = (0.04 + 4 * scatter) * (1 + 2 * torch.rand(count, 1)) * torch.randn(count, 1).sign()
    change *= torch.tensor([[1, 0], [1, 1], [0, 1.5]])[torch.randint(3, (count,))]
    looks = network.likeness(embeddings, embeddings)
    odds = looks - network.misfit(embeddings, embeddings)
    resized = looks - network.misfit(embeddings, network.resized(embeddings, change))
    mistaken = torch.stack([odds, looks - 2]).masked_fill(same, -30).clamp(min=-30).logsumexp(2)
    missed, oversized = softplus(-odds[partner]), softplus(resized[partner])
    return missed.mean() + softplus(mistaken).mean() + 0.3 * oversized.mean()
