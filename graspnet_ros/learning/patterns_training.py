"""Distilling a pretrained network into `Patterns`. It needs no labels."""

import torch
from torch import Tensor
from tqdm import tqdm, trange

from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.patterns import PATTERNS, Patterns
from graspnet_ros.learning.resnet import ResNet
from graspnet_ros.learning.runtime import seeded

BATCH = 32
RATE = 8e-3
_AXES_FROM = 8000  # crops


def train_patterns(data: Dataset, teacher: ResNet, steps: int, seed: int) -> Patterns:
    with seeded(seed):
        targets = _targets(data, teacher)
        network = Patterns().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.1)
        for _ in trange(steps, desc="training", unit="step", disable=None):
            rows = torch.randint(len(data), (BATCH,))
            error = torch.cat(network.maps(data.batch(rows.numpy()).pictures), 1) - targets[rows]
            optimizer.zero_grad()
            (error.square().mean() + 3 * error.mean((2, 3)).square().mean()).backward()
            optimizer.step()
            schedule.step()
        _keep_main_axes(network.eval(), data)
    return network


@torch.no_grad()
def _targets(data: Dataset, teacher: ResNet) -> Tensor:
    """The teacher's maps of each crop, scaled so that both stages count alike."""
    targets = []
    for batch in tqdm(data.batches(BATCH), "asking ResNet", unit="batch", disable=None):
        maps = teacher(batch.pictures)
        scaled = [8 * it / it.mean((2, 3), True).norm(dim=1, keepdim=True) for it in maps]
        targets.append(torch.cat(scaled, 1).half())
    return torch.cat(targets)


@torch.no_grad()
def _keep_main_axes(network: Patterns, data: Dataset) -> None:
    """Make its output the principal components of its features, which keep their distances."""
    batches = data.select(torch.randperm(len(data))[:_AXES_FROM].numpy()).batches(BATCH)
    features = torch.cat([network.features(batch.pictures, batch.sizes) for batch in batches])
    axes = torch.linalg.eigh(features.T.cov()).eigenvectors.T[-PATTERNS:]
    network.output.weight.copy_(axes)
    network.output.bias.copy_(-axes @ features.mean(0))
