"""What DL-Net's default classifier adds to the paper's: pooled magnitudes, colour, and a norm."""

import math

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dlnet_blocks import SIDE

TILE = (6, 8)
"""The height and width of a sample y, where the paper has a column of the picture."""
_ROWS, _COLUMNS = SIDE // TILE[0], SIDE // TILE[1]
_CELLS, _HUES = 12, 16
ENERGY_UNITS = SIDE * ((_ROWS - 1) * (_COLUMNS - 1) + 1)
COLOUR_UNITS = 2 * _CELLS**2 + 2 * _HUES


def energies(x: Tensor) -> list[Tensor]:
    """How much each atom is used in every 2 x 2 tiles, and in all of them.

    A small shift turns the signs of X about, and hardly changes these.
    """
    squares = x.square().view(-1, _ROWS, _COLUMNS, SIDE)
    pairs = squares[:, 1:] + squares[:, :-1]
    fours = pairs[:, :, 1:] + pairs[:, :, :-1]
    return [fours.add_(4e-5).sqrt_().sqrt_(), 2 * squares.mean((1, 2)).sqrt_().sqrt_()]


def colours(pictures: Tensor) -> list[Tensor]:
    """Two coarse opponent channels, and the mean and greatest strength of each hue in them."""
    red, green, blue = nn.functional.avg_pool2d(pictures, SIDE // _CELLS).flatten(2).unbind(1)
    u, v = 3 * (red - green), 3 * ((red + green) / 2 - blue)
    angles = torch.arange(_HUES, device=u.device) * (2 * math.pi / _HUES)
    tuning = torch.stack([angles.cos(), angles.sin(), torch.full_like(angles, -0.85)], 1)
    hues = (tuning @ torch.stack([u, v, torch.hypot(u, v)], 1)).relu_()
    return [u, v, 8 * hues.mean(2).sqrt_(), 3 * hues.amax(2).sqrt_()]


class _BatchNorm(nn.BatchNorm1d):
    """An epoch's last batch may be one picture, which has no spread of its own."""

    def forward(self, input: Tensor) -> Tensor:
        learn, weights = self.training and len(input) > 1, (self.weight, self.bias)
        return nn.functional.batch_norm(input, self.running_mean, self.running_var, *weights, learn)


def hidden_layer(inputs: int, units: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, units), _BatchNorm(units), nn.ReLU(), nn.Dropout(0.2))
