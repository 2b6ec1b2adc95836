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
        return self._hidden(v - self.m)

    def _hidden(self, centred: Tensor) -> Tensor:
        return nn.functional.linear(centred, self.w, self.b).sigmoid_()

    def visible(self, h: Tensor) -> Tensor:
        """P(v = 1 | h)."""
        return torch.addmm(self.a, h, self.w).sigmoid_()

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
                v0 = data.index_select(0, rows.to(data.device)).sub_(self.m)
                h0 = self._hidden(v0)
                start = h0 if chain is None else chain
                v1 = self.visible(torch.rand_like(start).lt_(start)).sub_(self.m)
                h1 = self._hidden(v1)
                chain = h1 if persistent else None
                # <h v> of the data, less <h v> of the model
                for v, h, weight in (v0, h0, rate / len(v0)), (v1, h1, -rate / len(v1)):
                    self.w.addmm_(h.T, v, alpha=weight)
                    self.a.add_(v.sum(0), alpha=weight)
                    self.b.add_(h.sum(0), alpha=weight)
