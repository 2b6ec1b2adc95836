"""A small network that tells whether two crops show the same object, whatever object that is."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings
from graspnet_ros.perception.crops import OUTSIDE

LOOKS = 48
"""Numbers that describe an object's looks."""
_SPREAD, _SIZE, _SIZE_SPREAD = range(LOOKS, LOOKS + 3)
WIDTH = LOOKS + 3
"""Of an embedding: the looks and their variance, then the log of the size and its variance."""


def _layer(inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> list[nn.Module]:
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
        self.patches = nn.Sequential(*_layer(4, 32, 4, 3, 0))
        self.parts = nn.Sequential(*_layer(32, 40, 3, 2, 1))
        self.hidden = nn.Linear(40 * 5 * 5, 224)
        self.overall = nn.Linear(32 + 40 + 1, 224)
        self.mixing = nn.Sequential(nn.LayerNorm(224), nn.Linear(224, 224), nn.ReLU())
        self.output = nn.Linear(224, WIDTH)
        self.odds = nn.Parameter(torch.tensor([8.0, 4.0]))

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
        """The size is the length and width, corrected for what seems lost or added."""
        out, aspect = self.output(self.features(pictures, sizes)), _log_aspect(sizes)
        size = sizes[:, :1].log() - 0.2 * aspect + 0.05 * out[:, _SIZE, None]
        spread = (0.5 * out[:, _SPREAD, None]).clamp(-3, 3).exp()
        size_spread = 0.0004 + 0.002 * (0.5 * out[:, _SIZE_SPREAD, None]).clamp(-4, 3).exp()
        return torch.cat([2 * aspect, out[:, 1:LOOKS], spread, size, size_spread], 1)

    @staticmethod
    def resized(embeddings: Tensor, change: Tensor) -> Tensor:
        """Those of the same objects, larger by the log factor `change`."""
        return embeddings + change[:, None] * (torch.arange(WIDTH) == _SIZE)

    def compare(self, these: Tensor, those: Tensor) -> tuple[Tensor, Tensor]:
        """For each pair of embeddings: log odds by looks, and what their sizes take off those."""
        a, b = these[:, :LOOKS], those[:, :LOOKS]
        distance = torch.addmm(
            a.square().sum(1, keepdim=True) + b.square().sum(1), a, b.T, alpha=-2
        )
        spread = these[:, _SPREAD, None] + those[:, _SPREAD]
        looks = self.odds[0] - 4 * (distance / spread + 1).sqrt() - self.odds[1] * spread.log()
        size_spread = these[:, _SIZE_SPREAD, None] + those[:, _SIZE_SPREAD]
        misfit = (these[:, _SIZE, None] - those[:, _SIZE]).square() / size_spread
        return looks + 8, 2 * (misfit + 1).sqrt() - 2


def _log_aspect(sizes: Tensor) -> Tensor:
    return (sizes[:, :1] / sizes[:, 1:]).log()
