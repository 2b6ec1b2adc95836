"""The restricted Boltzmann machine (Hossain, Capi and Jindai, section 2.1).

Visible units v with biases a, hidden units h with biases b, and weights w have the energy

    E(v, h) = -a.v - b.h - h.w(v - m)

The offset m, the mean of the training data, is not in the paper. It only shifts b, so the
machine is the same, but its gradients are far better conditioned.
"""

import torch
from torch import Tensor, nn


class RBM(nn.Module):
    """Called on v, it gives P(h = 1 | v)."""

    m: Tensor

    def __init__(self, visible: int, hidden: int) -> None:
        super().__init__()
        # Not `randn`: on the meta device, where files are checked, that imports for seconds.
        self.w = nn.Parameter(torch.empty(hidden, visible).uniform_(-0.02, 0.02))
        self.a = nn.Parameter(torch.zeros(visible))
        self.b = nn.Parameter(torch.zeros(hidden))
        self.register_buffer("m", torch.zeros(visible))

    def forward(self, v: Tensor) -> Tensor:
        return torch.sigmoid(nn.functional.linear(v - self.m, self.w, self.b))

    def visible(self, h: Tensor) -> Tensor:
        """P(v = 1 | h)."""
        return torch.sigmoid(torch.addmm(self.a, h, self.w))

    @torch.no_grad()
    def learn(
        self, data: Tensor, epochs: int, rate: float, persistent: bool, batch_size: int = 100
    ) -> None:
        """Contrastive divergence with one Gibbs step, on rows of values from 0 to 1.

        CD starts each chain at the data. PCD (`persistent`) goes on from the previous step's.
        """
        self.m.copy_(data.mean(0))
        self.a.copy_(torch.logit(self.m, 1e-3))
        chain = None
        for _ in range(epochs):
            for rows in torch.randperm(len(data)).split(batch_size):
                v0 = data[rows]
                h0 = self(v0)
                start = h0 if chain is None else chain
                v1 = self.visible((torch.rand_like(start) < start).to(start.dtype))
                h1 = self(v1)
                chain = h1 if persistent else None
                # <h v> of the data, less <h v> of the model
                self.w.addmm_(h0.T, v0 - self.m, alpha=rate / len(v0))
                self.w.addmm_(h1.T, v1 - self.m, alpha=-rate / len(v1))
                self.a.add_(v0.mean(0) - v1.mean(0), alpha=rate)
                self.b.add_(h0.mean(0) - h1.mean(0), alpha=rate)
