"""A small network that tells whether two crops show the same object, whatever object that is."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings
from graspnet_ros.perception.crops import OUTSIDE

LOOKS = 48
"""Numbers that describe an object's looks."""
_SPREAD, _SIZES, _SIZE_SPREADS = LOOKS, slice(LOOKS + 1, LOOKS + 3), slice(LOOKS + 3, LOOKS + 5)
WIDTH = LOOKS + 5
"""Of an embedding: the looks and their variance, then log length and width and theirs."""


def layer(inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


class Embedder(Network):
    """Called on crops and sizes, it gives embeddings. A ragged or glaring crop gets a vague one."""

    architecture = "embedder"
    presets: ClassVar[dict[str, Settings]] = {}
    preprocessing = "grey, two chromaticities, outline"
    side = 28

    def __init__(self, classes: int = 2) -> None:
        super().__init__(classes)
        self.patches = nn.Sequential(*layer(4, 32, 4, 3, 0))
        self.parts = nn.Sequential(*layer(32, 40, 3, 2, 1))
        self.hidden = nn.Linear(40 * 5 * 5, 224)
        self.overall = nn.Linear(32 + 40 + 1, 224)
        self.mixing = nn.Sequential(nn.LayerNorm(224), nn.Linear(224, 224), nn.ReLU())
        self.output = nn.Linear(224, WIDTH)
        self.odds = nn.Parameter(torch.tensor([16.0, 4.0]))

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        red, green, blue = pictures.unbind(1)
        total = red + green + blue
        inside = ((pictures - OUTSIDE / 255).abs().sum(1) * 100).clamp(max=1)
        hues = (red - green, (red + green) / 2 - blue)
        planes = [(total - 1.5) * 1.5, *(5 * hue / (total + 0.3) for hue in hues), inside - 0.5]
        patches = self.patches(torch.stack(planes, 3).permute(0, 3, 1, 2))
        parts = self.parts(patches)
        overall = torch.cat([patches.mean((2, 3)), parts.mean((2, 3)), _log_aspect(sizes)], 1)
        layout = parts.permute(0, 2, 3, 1).flatten(1)
        hidden = (0.3 * self.hidden(layout - 0.4) + self.overall(2 * overall - 1)).relu()
        return hidden + self.mixing(hidden)

    def forward(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        """Length and width are corrected for what seems to be lost, or added."""
        out = self.output(self.features(pictures, sizes))
        spread = (0.5 * out[:, _SPREAD, None]).clamp(-3, 3).exp()
        corrected = sizes.log() + 0.05 * out[:, _SIZES]
        size_spreads = 0.0002 + 0.002 * (0.5 * out[:, _SIZE_SPREADS]).clamp(-4, 4).exp()
        looks = (2 * _log_aspect(sizes), out[:, 1:LOOKS])
        return torch.cat([*looks, spread, corrected, size_spreads], 1)

    @staticmethod
    def resized(embeddings: Tensor, change: Tensor) -> Tensor:
        """Those of the same objects, with `change` added to their log lengths and widths."""
        return embeddings + nn.functional.pad(change, (_SIZES.start, WIDTH - _SIZES.stop))

    @staticmethod
    def distance(these: Tensor, those: Tensor) -> tuple[Tensor, Tensor]:
        """For each pair: how far apart their looks are, from 1 up, and how vague the two are."""
        a, b = these[:, :LOOKS], those[:, :LOOKS]
        lengths = a.square().sum(1, keepdim=True) + b.square().sum(1)
        spread = these[:, _SPREAD, None] + those[:, _SPREAD]
        return (torch.addmm(lengths, a, b.T, alpha=-2) / spread + 1).sqrt(), spread

    def likeness(self, these: Tensor, those: Tensor) -> Tensor:
        """For each pair, the log odds in training that they are of one object, by its looks."""
        distance, spread = self.distance(these, those)
        return self.odds[0] - 4 * distance - self.odds[1] * spread.log()

    @staticmethod
    def misfit(these: Tensor, those: Tensor) -> Tensor:
        """For each pair, what a difference in size takes off those odds."""
        a, b = these.T[:, :, None], those.T[:, None]
        errors = (a[_SIZES] - b[_SIZES]).square() / (a[_SIZE_SPREADS] + b[_SIZE_SPREADS])
        return 2.5 * (errors[0] + errors[1] + 2).sqrt() - 2.5 * 2**0.5


def _log_aspect(sizes: Tensor) -> Tensor:
    return (sizes[:, :1] / sizes[:, 1:]).log()
