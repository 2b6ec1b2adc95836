"""A small network that says which patterns a crop holds: print, edges, holes, gloss."""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate, normalize, softplus

from graspnet_ros.learning.embedder import layer
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings

PATTERNS = 32
"""Numbers that describe them."""


class _Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(*layer(width, width, 3, 1, 1))

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


class Patterns(Network):
    """It imitates `ResNet` with a ninth of the arithmetic."""

    architecture = "patterns"
    presets: ClassVar[dict[str, Settings]] = {}
    preprocessing = "colour"
    side = 28

    def __init__(self, classes: int = 2) -> None:
        super().__init__(classes)
        stem = (*layer(3, 32, 4, 2, 1), _Residual(32))
        self.fine = nn.Sequential(*stem, *layer(32, 64, 3, 2, 1), _Residual(64), _Residual(64))
        self.coarse = nn.Sequential(*layer(64, 96, 3, 2, 1), _Residual(96), _Residual(96))
        self.second, self.third = nn.Conv2d(64, 128, 1), nn.Conv2d(96, 256, 1)
        self.output = nn.Linear(128 + 256, PATTERNS)

    def maps(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Its guess at those of `ResNet`."""
        levels = (4 * pictures - 2).contiguous(memory_format=torch.channels_last)
        fine = self.fine(interpolate(levels, 32, mode="bilinear"))
        second, third = self.second(fine), self.third(self.coarse(fine))
        return avg_pool2d(softplus(second, 4), 2), softplus(third, 4)

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        """How much there is of each pattern, wherever it lies. They have a length of 1."""
        return torch.cat([normalize(it.mean((2, 3))) for it in self.maps(pictures)], 1) / 2**0.5
