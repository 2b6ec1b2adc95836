"""Random changes to upright crops: those that keep an object's name, and those that void it."""

import math

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Batch
from graspnet_ros.perception.crops import OUTSIDE

SCALE_ERROR = 1.08
"""An object may seem larger or smaller by this factor, and is still itself."""
ANOTHER_SIZE = 1.25
"""From this factor on, it is another object."""
ANOTHER_HUE = math.radians(22)
"""From this turn of its colours on, too."""


def _uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def _sometimes(share: float, count: int) -> Tensor:
    return torch.rand(count, 1, 1, 1) < share


def _bump(count: int, side: int, narrowest: float, widest: float) -> Tensor:
    """Bell curves along a crop's side, with widths as shares of it."""
    offset = torch.linspace(0, 1, side) - torch.rand(count, 1)
    return torch.exp(-(offset / _uniform(narrowest, widest, count, 1)).square().clamp(max=20))


def _patch(pictures: Tensor, along: tuple[float, float], across: tuple[float, float]) -> Tensor:
    count, _, rows, columns = pictures.shape
    return (
        _bump(count, rows, *across)[:, None, :, None]
        * _bump(count, columns, *along)[:, None, None, :]
    )


def _cast_shadow(pictures: Tensor) -> Tensor:
    """1 in the dark and 0 in the light, on the two sides of a sharp edge that may miss the crop."""
    count, _, rows, columns = pictures.shape
    each = (count, 1, 1, 1)
    angle = 0.6 * torch.randn(each) + math.pi * torch.randint(2, each)  # mostly across the object
    u, v = torch.linspace(-0.5, 0.5, columns), torch.linspace(-0.5, 0.5, rows)[:, None]
    return (20 * (u * angle.cos() + v * angle.sin() + _uniform(-0.4, 0.7, *each))).clamp_(0, 1)


def _relight(pictures: Tensor) -> Tensor:
    """Another lamp and camera: shade, highlights, exposure, white balance, gamma and noise."""
    count = len(pictures)
    each = (count, 1, 1, 1)
    shade = _patch(pictures, (0.2, 1.5), (0.2, 1.0)) * _uniform(-0.3, 0.3, *each)
    shade -= _cast_shadow(pictures) * _uniform(0.15, 0.55, *each) * _sometimes(0.3, count)
    exposure = torch.exp(_uniform(-0.35, 0.3, *each) + 0.05 * torch.randn(count, 3, 1, 1))
    glint = _patch(pictures, (0.08, 1.5), (0.04, 0.2)) * _uniform(0, 0.6, *each)
    lit = pictures * (1 + shade) * exposure + glint * _sometimes(0.3, count)
    gamma = 1.4 ** (torch.rand(each) - torch.rand(each))
    toned = lit.clamp_(1e-3, 1).log_().mul_(gamma).exp_()
    grey = toned.mean(1, keepdim=True)
    toned = grey.lerp(toned, _uniform(0.8, 1.15, *each))
    return toned.addcmul_(torch.randn(pictures.shape[1:]), _uniform(0, 0.02, *each)).clamp_(0, 1)


def _turn_hue(pictures: Tensor) -> Tensor:
    """Rotate colours about the grey axis, more often by a little than by a lot."""
    draw = _uniform(-1, 1, len(pictures), 1, 1, 1)
    angle = draw.sign() * (ANOTHER_HUE + (math.pi - ANOTHER_HUE) * draw**2)
    grey = pictures.mean(1, keepdim=True)
    quarter = (pictures.roll(1, 1) - pictures.roll(-1, 1)) / math.sqrt(3)
    return (grey + angle.cos() * (pictures - grey) + angle.sin() * quarter).clamp(0, 1)


def _mottle(pictures: Tensor) -> Tensor:
    """Blotches about each crop's mean colour: the rough and printed things that no decoy is."""
    count, grain = len(pictures), int(torch.randint(3, 16, ()))
    tint = _uniform(0, 0.7, count, 1, 1, 1) ** 2 * torch.randn(count, 3, grain, grain)
    coarse = (torch.randn(count, 1, grain, grain) + tint) * _uniform(0.02, 0.3, count, 1, 1, 1)
    blotches = nn.functional.interpolate(coarse, pictures.shape[2:], mode="bilinear")
    return (pictures.mean((2, 3), keepdim=True) + blotches).clamp(0, 1)


def _other_sizes(sizes: Tensor) -> Tensor:
    """Longer or shorter, or larger or smaller altogether, or much thicker or thinner."""
    count = len(sizes)
    change = (math.log(ANOTHER_SIZE) + 0.9 * torch.rand(count, 1) ** 2) * torch.randn(
        count, 1
    ).sign()
    ways = torch.tensor([[1, 0], [1, 1], [1, 1], [0, 2]])[torch.randint(4, (count,))]
    return sizes * torch.exp(change * ways)


def augment(batch: Batch, other: int) -> Batch:
    """Vary every crop. Some get another hue, size or surface, and with it the target `other`."""
    pictures, sizes, targets = (column.clone() for column in batch)
    count = len(targets)
    for axis, share in ((2, 0.5), (3, 0.2)):
        flipped = torch.rand(count) < share
        pictures[flipped] = pictures[flipped].flip(axis)
    turned = (sizes[:, 0] < 1.25 * sizes[:, 1]) & (torch.rand(count) < 0.5)  # no long axis
    pictures[turned] = pictures[turned].transpose(2, 3)
    inside = (pictures - OUTSIDE / 255).abs_().sum(1, keepdim=True).gt_(0.5 / 255)
    looks = pictures.clone()

    draw, named = torch.rand(count), targets != other
    vivid = (pictures[:, :2] - pictures[:, 1:]).abs_().gt_(0.2).mean((1, 2, 3)) > 0.08
    resized = named & (draw < 0.08)
    recoloured = (draw > 0.92) & vivid
    mottled = (draw - 0.5).abs() < 0.02
    sizes[resized] = _other_sizes(sizes[resized])
    looks[recoloured] = _turn_hue(looks[recoloured])
    looks[mottled] = _mottle(looks[mottled])
    targets[resized | recoloured | mottled] = other
    if named.any():  # the right size alone must earn nothing a name
        disguised = ~named & (draw < 0.25)
        sizes[disguised] = batch.sizes[named.float().multinomial(count, True)][disguised]

    sizes *= SCALE_ERROR ** _uniform(-1, 1, count, 1)
    return Batch(pictures.lerp_(_relight(looks), inside), sizes, targets)
