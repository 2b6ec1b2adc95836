"""Torch's fused updates, by their functions: its `Optimizer` classes import a whole compiler."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from graspnet_ros.learning.settings import Schedule


class Optimizer:
    def __init__(self, network: nn.Module, schedule: Schedule) -> None:
        self._weights, self._schedule = list(network.parameters()), schedule
        self._state: dict[str, dict[Tensor, Tensor]] = defaultdict(dict)

    def _kept(self, name: str, weights: list[Tensor], whole: bool = True) -> list[Tensor]:
        """A value for each weight, or one for each tensor of them. It starts at zero."""
        state = self._state[name]
        for each in weights:
            if each not in state:
                state[each] = torch.zeros_like(each) if whole else each.new_zeros(())
        return [state[each] for each in weights]

    def descend(self, loss: Tensor, rate: float) -> None:
        """One update of the weights on which `loss` depends."""
        loss.backward()
        weights: list[Tensor] = [each for each in self._weights if each.grad is not None]
        slopes = [each.grad for each in weights if each.grad is not None]
        with torch.no_grad():
            (self._sgd if self._schedule.optimizer == "sgd" else self._adamw)(weights, slopes, rate)
        for each in weights:
            each.grad = None

    def _sgd(self, weights: list[Tensor], slopes: list[Tensor], rate: float) -> None:
        sgd(
            weights,
            slopes,
            [*self._kept("momentum", weights)],
            fused=True,
            lr=rate,
            weight_decay=self._schedule.weight_decay,
            momentum=self._schedule.momentum,
            dampening=0,
            nesterov=False,
            maximize=False,
        )

    def _adamw(self, weights: list[Tensor], slopes: list[Tensor], rate: float) -> None:
        adamw(
            weights,
            slopes,
            self._kept("mean", weights),
            self._kept("mean square", weights),
            [],
            self._kept("steps", weights, whole=False),
            fused=True,
            lr=rate,
            weight_decay=self._schedule.weight_decay,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )
