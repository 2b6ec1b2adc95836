"""From a crop and its size to the DBN's visible units."""

import math

import torch
from torch import Tensor, nn

SIDE = 28
"""Of a crop, in pixels."""
SIZE_UNITS = 48
SIZE_RANGE = (0.006, 0.24)
"""Metres."""
VISIBLE_UNITS = SIDE**2 + 2 * (SIDE // 2) ** 2 + 2 * SIZE_UNITS

_STEPS = torch.linspace(math.log(SIZE_RANGE[0]), math.log(SIZE_RANGE[1]), SIZE_UNITS)
_SHARPNESS = 3 / float(_STEPS[1] - _STEPS[0])


def encode(pictures: Tensor, sizes: Tensor) -> Tensor:
    """Values from 0 to 1: the paper's 784 grey pixels, then colour, then size.

    Colour is two opponent channels at half the resolution. Length and width are each a
    thermometer: a unit turns on as the size passes its step, and steps are 8% apart.
    """
    red, green, blue = pictures.unbind(1)
    grey = (red + green + blue) / 3
    opponents = torch.stack([red - green, (red + green) / 2 - blue], 1)
    colour = torch.sigmoid(6 * nn.functional.avg_pool2d(opponents, 2))
    size = torch.sigmoid(_SHARPNESS * (sizes.log()[..., None] - _STEPS))
    return torch.cat([grey.flatten(1), colour.flatten(1), size.flatten(1)], 1)
