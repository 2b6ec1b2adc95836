"""What the genetic search varies: each RBM's hidden units, epochs and learning rate."""

import math
from dataclasses import dataclass, replace

from graspnet_ros.learning.dbn import HIDDEN_UNITS, LEARNING_RATES
from graspnet_ros.learning.islands import Genes
from graspnet_ros.learning.settings import Settings

LAYERS = 3
GENES = 3 * LAYERS


@dataclass(frozen=True)
class Candidate:
    """A value for each RBM, from the bottom up."""

    hidden: tuple[int, ...]
    epochs: tuple[int, ...]
    rates: tuple[float, ...]

    def narrowed(self, share: float) -> "Candidate":
        return replace(self, hidden=tuple(math.ceil(share * units) for units in self.hidden))

    def applied_to(self, base: Settings) -> Settings:
        stages = {"epochs": self.epochs, "rates": self.rates}
        return base.changed(network={"hidden": list(self.hidden)}, pretraining=stages)


ARBITRARY = Candidate((1000, 1000, 2000), (200, 200, 200), (0.001, 0.1, 0.1))
"""The DBN with which the paper compares its result (section 4)."""
FOUND = Candidate(HIDDEN_UNITS, (120, 207, 221), LEARNING_RATES)
"""The result of the paper's search."""


@dataclass(frozen=True)
class Space:
    """The least and the greatest values. A gene runs between them on a logarithmic scale."""

    hidden: tuple[int, int]
    epochs: tuple[int, int]
    rates: tuple[float, float]

    def encode(self, candidate: Candidate) -> Genes:
        """Of the nearest candidate that the space holds."""
        spans = self.hidden, self.epochs, self.rates
        return tuple(
            min(max(math.log(value / low, high / low), 0.0), 1.0) if high > low else 0.0
            for layer in zip(candidate.hidden, candidate.epochs, candidate.rates, strict=True)
            for value, (low, high) in zip(layer, spans, strict=True)
        )

    def decode(self, genes: Genes) -> Candidate:
        """A layer's three genes are neighbours. Rates keep three digits."""

        def scaled(kind: int, low: float, high: float) -> list[float]:
            return [low * (high / low) ** gene for gene in genes[kind::3]]

        return Candidate(
            tuple(map(round, scaled(0, *self.hidden))),
            tuple(map(round, scaled(1, *self.epochs))),
            tuple(float(f"{rate:.3g}") for rate in scaled(2, *self.rates)),
        )
