"""How good a candidate is: its error before and after fine-tuning, and the work that it takes."""

import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.genes import ARBITRARY, Candidate
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings
from graspnet_ros.learning.trainer import train

AFTER, BEFORE, COST = 100, 2, 10
"""The weights. One point of fitness is 1% of error after fine-tuning."""
RIDGE = 1e-3
"""Of the read-out that stands in for the untrained softmax layer, for each picture."""


@dataclass(frozen=True)
class Score:
    error_before: float
    """The share of the validation pictures that is misclassified, as is `error_after`."""
    error_after: float
    cost: float
    """Multiplications of both stages, over those of pre-training the paper's arbitrary DBN."""

    @property
    def fitness(self) -> float:
        """Less is better, as in the paper."""
        return AFTER * self.error_after + BEFORE * self.error_before + COST * self.cost


@dataclass(frozen=True, eq=False)
class Trial:
    """All that is the same for every candidate. There is no test data in it."""

    base: Settings
    training: Dataset
    validation: Dataset
    seed: int

    def score(self, candidate: Candidate) -> Score:
        before = []

        def look(network: Network) -> None:
            before.append(readout_error(network, self.training, self.validation))

        settings = candidate.applied_to(self.base)
        with redirect_stderr(io.StringIO()):  # several workers' progress bars would mingle
            done = train(settings, self.training, self.validation, self.seed, pretrained=look)
        visible = done.model.network.get_parameter("rbms.0.w").shape[1]
        steps = math.ceil(len(self.training) / settings.schedule.batch_size)
        passes = min(len(done.history), (settings.schedule.most_steps or math.inf) / steps)
        cost = work(candidate, visible, passes) / work(ARBITRARY, visible, 0)
        return Score(*(round(x, 6) for x in (before[0], 1 - done.validation_accuracy, cost)))

    @contextmanager
    def start(self) -> Iterator[Callable[[Candidate], Score]]:
        """For `workers`."""
        yield self.score


def work(candidate: Candidate, visible: int, passes: float) -> float:
    """Multiplications for each picture, with that many passes of back-propagation.

    A weight is used five times in a step of contrastive divergence, and three times in a pass.
    """
    weights = map(math.prod, pairwise([visible, *candidate.hidden]))
    return sum(w * (5 * e + 3 * passes) for w, e in zip(weights, candidate.epochs, strict=True))


@torch.no_grad()
def readout_error(network: Network, training: Dataset, validation: Dataset) -> float:
    """The validation error of a least-squares classifier on the last hidden layer."""

    def features(data: Dataset) -> Tensor:
        batches = (batch.to(network.device) for batch in data.batches(256))
        rows = torch.cat([network.features(batch.pictures, batch.sizes) for batch in batches])
        return nn.functional.pad(rows.cpu().double(), (0, 1), value=1)

    x, y = features(training), nn.functional.one_hot(torch.tensor(training.targets)).double()
    weights = torch.linalg.solve(x.T @ x + RIDGE * len(x) * torch.eye(x.shape[1]), x.T @ y)
    return float(((features(validation) @ weights).argmax(1).numpy() != validation.targets).mean())
