"""Random changes that keep the label of any picture: a photo, a digit or a letter."""

from dataclasses import replace
from functools import cache

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Batch
from graspnet_ros.learning.settings import Variation

_STEPS = torch.linspace(-1, 1, 4)
_KNOTS = torch.cartesian_prod(_STEPS, _STEPS).flip(1).T


@cache
def _following(side: int) -> Tensor:
    follow = (1 - 1.5 * (torch.linspace(-1, 1, side) - _STEPS[:, None]).abs()).relu()
    return torch.kron(follow, follow)


def _within(limit: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(-limit, limit)


def _move(pictures: Tensor, by: Variation) -> Tensor:
    count, side = len(pictures), pictures.shape[-1]
    angle = _within(by.turn, count)
    turn = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    stretch = torch.eye(2) * _within(by.stretch, count, 1, 1).exp()
    linear = turn @ (stretch + _within(by.stretch / 2, count, 2, 2))
    if by.mirror:
        linear[:, 0] *= torch.where(torch.rand(count, 1) < by.mirror / 2, -1, 1)
    # Where 4 x 4 knots come from, between -1 and 1. Each pixel follows the knots around it.
    knots = linear @ _KNOTS
    knots += _within(2 * by.shift, count, 2, 1) + _within(2 * by.warp, count, 2, 16)
    grid = (knots @ _following(side)).view(count, 2, side, side).permute(0, 2, 3, 1)
    return nn.functional.grid_sample(pictures, grid, padding_mode="border", align_corners=True)


def vary(batch: Batch, by: Variation, grey: bool = False) -> Batch:
    """`grey` promises three equal channels, which saves two thirds of the work."""
    by = replace(by, mirror=0) if grey else by
    pictures = batch.pictures[:, :1] if grey else batch.pictures
    if by.turn or by.shift or by.stretch or by.warp or by.mirror:
        kept = int(by.unmoved * len(pictures))
        if kept < len(pictures):
            pictures = torch.cat([pictures[:kept], _move(pictures[kept:], by)])
    if by.light:
        each = (len(pictures), 1, 1, 1)
        lit = pictures * _within(by.light, *each).exp() + _within(by.light / 4, *each)
        pictures = lit.clamp_(0, 1)
    return batch._replace(pictures=pictures.expand_as(batch.pictures))
