"""From a picture and its object's size to the DBN's visible units, all from 0 to 1."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

SIDE = 28
"""Of a crop, in pixels."""
SIZE_UNITS = 48
SIZE_RANGE = (0.006, 0.24)
"""Metres."""
DIRECTIONS, CELL = 8, 4
SHADES = 8
UNITS = {
    "grey": SIDE**2,
    "opponent-colour": 2 * (SIDE // 2) ** 2,
    "edges": DIRECTIONS * (SIDE // CELL) ** 2,
    "palette": SHADES**3,
    "size": 2 * SIZE_UNITS,
}
"""How many each kind of input has. The paper's 784 are `grey`."""
CROP_INPUTS = ("grey", "opponent-colour", "size")

_STEPS = torch.linspace(math.log(SIZE_RANGE[0]), math.log(SIZE_RANGE[1]), SIZE_UNITS)
_SHARPNESS = 3 / float(_STEPS[1] - _STEPS[0])
_SLOPE = torch.gradient(torch.eye(SIDE), dim=0)[0]
_ANGLES = torch.arange(DIRECTIONS) * (2 * math.pi / DIRECTIONS)
_TUNING = torch.stack([_ANGLES.cos(), _ANGLES.sin(), torch.full_like(_ANGLES, -0.7)], 1)
"""Of the two slopes and their length. A direction takes nothing from 45 degrees off."""
_PIXELS = torch.arange(SIDE)
_TENTS = (1 - (_PIXELS - _PIXELS[::CELL, None] - (CELL - 1) / 2).abs() / CELL).relu()


def size_units(sizes: Tensor) -> Tensor:
    """Length and width as thermometers: a unit turns on at its step, and steps are 8% apart."""
    return torch.sigmoid(_SHARPNESS * (sizes.log()[..., None] - _STEPS.to(sizes))).flatten(1)


def _colour(red: Tensor, green: Tensor, blue: Tensor) -> Tensor:
    """Two opponent channels at half the resolution."""
    opponents = torch.stack([red - green, (red + green) / 2 - blue], 1)
    return torch.sigmoid(6 * nn.functional.avg_pool2d(opponents, 2))


def _edges(grey: Tensor) -> Tensor:
    """How strongly each cell's brightness rises in each direction, for the picture's contrast."""
    count, slope = len(grey), _SLOPE.to(grey)
    grey = grey.permute(1, 2, 0).contiguous()  # with the pictures last, all products are wide
    right, down = (slope @ grey).flatten(), (slope @ grey.flatten(1)).flatten()
    rises = (_TUNING.to(grey) @ torch.stack([right, down, torch.hypot(right, down)])).relu_()
    bands = _TENTS.to(grey) @ rises.view(DIRECTIONS, SIDE, SIDE * count)
    cells = _TENTS.to(grey) @ bands.unflatten(2, (SIDE, count))
    cells = cells.permute(3, 0, 2, 1).flatten(1)
    return (cells / (cells.amax(1, keepdim=True) + 0.02)).sqrt_()


def _palette(pictures: Tensor) -> Tensor:
    """How much there is of each colour, wherever it is: a histogram of brightness and tint."""
    red, green, blue = pictures.flatten(2).unbind(1)
    total = red + green + blue
    tints = torch.stack([red - green, (red + green) / 2 - blue]) / (total + 0.2)
    axes = torch.cat([total[None] / 3, torch.sigmoid(8 * tints)])
    light, first, second = (axes * SHADES).long().clamp_(max=SHADES - 1)
    bins = (light * SHADES + first) * SHADES + second
    counts = pictures.new_zeros(len(pictures), SHADES**3).scatter_add_(
        1, bins, torch.ones_like(red)
    )
    return counts / (counts + 4)


def encode(pictures: Tensor, sizes: Tensor, inputs: Sequence[str] = CROP_INPUTS) -> Tensor:
    red, green, blue = pictures.unbind(1)
    grey = (red + green + blue) / 3
    parts = {
        "grey": lambda: grey,
        "opponent-colour": lambda: _colour(red, green, blue),
        "edges": lambda: _edges(grey),
        "palette": lambda: _palette(pictures),
        "size": lambda: size_units(sizes),
    }
    return torch.cat([parts[name]().flatten(1) for name in inputs], 1)
