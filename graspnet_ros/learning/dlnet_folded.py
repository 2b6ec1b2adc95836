"""DL-Net's sparse coder for fixed weights: all that does not depend on Y is worked out once.

With W = (D'D + mu I)^-1 and z = x + l / mu, equation 14 becomes

    x = W D' y - W (l - mu a),    a = S(z),    l = mu (z - a)

and the LayerNorm that follows l sees the factor mu only in its epsilon.
"""

# ruff: noqa: E741
from typing import NamedTuple

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dlnet_blocks import SIDE, Block, G, SparseCoder, XLayer, h

_CHUNK = 64
"""Pictures whose matrices stay in a processor's cache together."""
_Norm = tuple[tuple[int, ...], Tensor, Tensor, float]


class _X(NamedTuple):
    DW: Tensor
    minus_W: Tensor
    mu: float


def _fold(layer: XLayer) -> _X:
    W = layer.inverse()
    return _X(G(layer.D) @ W, -W, float(h(layer.mu)))


def _norm(layer: nn.LayerNorm, factor: float = 1.0) -> _Norm:
    """The arguments with which `layer_norm(x)` gives `layer(factor * x)`."""
    return layer.normalized_shape, layer.weight.data, layer.bias.data, layer.eps / factor**2


class FoldedCoder:
    """Gives what the `SparseCoder` gave when it was folded, without gradients."""

    @torch.no_grad()
    def __init__(self, coder: SparseCoder) -> None:
        blocks = [block for block in coder.blocks if isinstance(block, Block)]
        xs = [_fold(layer) for layer in (*(block.x_layer for block in blocks), coder.last)]
        self._first, self.device = xs[0].DW, xs[0].DW.device
        self._steps = [
            (x.mu, float(h(b.lam)), _norm(b.norm_x), _norm(b.norm_a), _norm(b.norm_l, x.mu), then)
            for b, x, then in zip(blocks, xs[:-1], xs[1:], strict=True)
        ]

    def __call__(self, y: Tensor) -> Tensor:
        if y.is_cuda or len(y) <= _CHUNK:
            return self._code(y)
        return torch.cat([self._code(some) for some in y.split(_CHUNK)])

    def _code(self, y: Tensor) -> Tensor:
        norm, shrink, rows = torch.native_layer_norm, nn.functional.softshrink, y.reshape(-1, SIDE)
        x_rows, pull_rows, l = rows.mm(self._first), torch.empty_like(rows), y.new_zeros(())
        x, pull = x_rows.view(y.shape), pull_rows.view(y.shape)
        for mu, lam, of_x, of_a, of_l, then in self._steps:
            z = norm(x, *of_x)[0].add_(l, alpha=1 / mu)
            a = norm(shrink(z, lam / mu), *of_a)[0]
            l = norm(z.sub_(a), *of_l)[0]
            torch.sub(l, a, alpha=then.mu, out=pull)
            torch.mm(rows, then.DW, out=x_rows).addmm_(pull_rows, then.minus_W)
        return x
