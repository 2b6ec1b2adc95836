"""DL-Net's sparse coder: ADMM, unrolled ("DL-Net: Sparsity Prior Learning...", section III).

Y, X, A and Λ are 48 x 48 for each picture. They are held transposed, with a sample y, x, a or l in
each row, so that a whole batch is one matrix product: the paper's D x is `x @ D.T` here.
"""

# ruff: noqa: E741
import torch
from torch import Tensor, nn

SIDE = 48
"""Of a picture, and of each dictionary."""
ALPHA = 1e-4
MU, LAMBDA, SPREAD = 0.5, 0.02, 0.25
"""At the start. SPREAD is the root mean square of an ordinary picture's Y."""


def G(D: Tensor) -> Tensor:
    """Equation 17: every atom gets unit length."""
    return D / D.norm(dim=0)


def h(x: Tensor) -> Tensor:
    """Equation 18: positive."""
    return x.clamp(min=0) + ALPHA


def S(theta: Tensor, x: Tensor) -> Tensor:
    """Equation 10: soft thresholding."""
    return x.detach().sign() * (x.abs() - theta).relu_()


class XLayer(nn.Module):
    """The first line of equation 14."""

    def __init__(self, D: Tensor) -> None:
        super().__init__()
        self.D, self.mu = nn.Parameter(D.clone()), nn.Parameter(torch.tensor(MU))

    def inverse(self) -> Tensor:
        D = G(self.D)
        return torch.linalg.inv(D.T @ D + h(self.mu) * torch.eye(SIDE, device=D.device))

    def forward(self, y: Tensor, a: Tensor, l: Tensor) -> Tensor:
        return (h(self.mu) * a + y @ G(self.D) - l) @ self.inverse()


class Block(nn.Module):
    """Equation 14, with a LayerNorm after each of its three layers (section IV-C)."""

    def __init__(self, D: Tensor) -> None:
        super().__init__()
        self.x_layer, self.lam = XLayer(D), nn.Parameter(torch.tensor(LAMBDA))
        self.norm_x, self.norm_a, self.norm_l = (nn.LayerNorm([SIDE, SIDE]) for _ in range(3))
        # The norms start at the sizes that plain ADMM gives, so the untrained blocks already code.
        for norm, gain in (self.norm_x, SPREAD), (self.norm_a, SPREAD), (self.norm_l, LAMBDA):
            nn.init.constant_(norm.weight, gain)

    def forward(self, y: Tensor, a: Tensor, l: Tensor) -> tuple[Tensor, Tensor]:
        mu, lam = h(self.x_layer.mu), h(self.lam)
        x = self.norm_x(self.x_layer(y, a, l))
        a = self.norm_a(S(lam / mu, x + l / mu))
        return a, self.norm_l(l + mu * (x - a))


class SparseCoder(nn.Module):
    """n blocks and the layer X^(n+1). Called on Y, it gives X^(n+1), by the printed equations."""

    def __init__(self, blocks: int, D: Tensor) -> None:
        """Every dictionary starts as a copy of `D`."""
        super().__init__()
        self.blocks = nn.ModuleList(Block(D) for _ in range(blocks))
        self.last = XLayer(D)

    def forward(self, y: Tensor) -> Tensor:
        a = l = torch.zeros_like(y)
        for block in self.blocks:
            a, l = block(y, a, l)
        return self.last(y, a, l)

    def reconstruct(self, x: Tensor) -> Tensor:
        """D^(n+1) X, which equation 16 compares with Y."""
        return x @ G(self.last.D).T
