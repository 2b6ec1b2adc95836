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
from graspnet_ros.learning.lessons import EncodedDBN, Lessons
from graspnet_ros.learning.runtime import best_device, seeded
from graspnet_ros.learning.settings import Settings, Variation
from graspnet_ros.learning.training import fit, kept_epoch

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
        with self.start() as score:
            return score(candidate)

    @contextmanager
    def start(self) -> Iterator[Callable[[Candidate], Score]]:
        """For `workers`. The pictures are varied and encoded once, for all candidates."""
        grey, count = self.training.is_grey(), len(self.training)
        settings = EncodedDBN.for_grey(self.base.network) if grey else self.base.network
        inputs = EncodedDBN(2, **settings).inputs
        schedule = self.base.schedule.evened(count)
        size = schedule.batch_size
        varied = Lessons(self.training, inputs, self.base.variation, size, self.seed)
        plain, checks = (
            Lessons(data, inputs, Variation(), 256, self.seed)
            for data in (self.training, self.validation)
        )

        def score(candidate: Candidate) -> Score:
            # Without progress bars: those of several workers would mingle.
            with seeded(self.seed), redirect_stderr(io.StringIO()):
                network = EncodedDBN(self.training.other + 1, candidate.hidden, inputs)
                network.to(best_device()).pretrain(
                    varied.rewound().batches(size), candidate.epochs, candidate.rates
                )
                before = readout_error(network, plain, checks)
                history = fit(network, varied, checks, schedule, curves=False)
            after = 1 - kept_epoch(history, schedule).validation_accuracy
            passes = schedule.steps(count) / math.ceil(count / size)
            passes = passes if schedule.patience is None else min(len(history), passes)
            visible = network.get_parameter("rbms.0.w").shape[1]
            cost = work(candidate, visible, passes) / work(ARBITRARY, visible, 0)
            return Score(*(round(x, 6) for x in (before, after, cost)))

        yield score


def work(candidate: Candidate, visible: int, passes: float) -> float:
    """Multiplications for each picture, with that many passes of back-propagation.

    A weight is used five times in a step of contrastive divergence, and three times in a pass.
    """
    weights = map(math.prod, pairwise([visible, *candidate.hidden]))
    return sum(w * (5 * e + 3 * passes) for w, e in zip(weights, candidate.epochs, strict=True))


@torch.no_grad()
def readout_error(network: EncodedDBN, training: Lessons, validation: Lessons) -> float:
    """The validation error of a least-squares classifier on the last hidden layer."""

    def read(data: Lessons) -> tuple[Tensor, Tensor]:
        units, _, targets = map(torch.cat, zip(*data.batches(256), strict=True))
        rows = network.rbms(units.to(network.device)).cpu().double()
        return nn.functional.pad(rows, (0, 1), value=1), targets

    (x, targets), (others, truth) = read(training), read(validation)
    ridge, y = RIDGE * len(x) * torch.eye(x.shape[1]), nn.functional.one_hot(targets).double()
    weights = torch.linalg.solve(x.T @ x + ridge, x.T @ y)
    return float(((others @ weights).argmax(1) != truth).double().mean())
