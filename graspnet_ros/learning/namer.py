"""Naming crops by a network and by taught views together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.learning.dataset import as_pictures
from graspnet_ros.learning.matcher import Matcher
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.runtime import one_thread
from graspnet_ros.learning.taught import Taught

MARGIN = 1.5
"""Log odds by which a taught object must beat every other."""
ALIKE = 1.5
"""Log odds that two views of one object nearly always reach."""


@dataclass(frozen=True)
class Naming:
    label: str | None
    """None if the object is unknown."""
    best: str
    """The likeliest taught name, however unlikely it is."""
    score: float
    """The probability of `best`."""


class Namer:
    """`model` names what it was trained on, and `taught` the rest."""

    def __init__(self, taught: Taught, model: Model) -> None:
        self.taught, self.model = taught, model
        names = {label: taught.renamed.get(label, label) for label in model.labels}
        self.trained = {label: name for label, name in names.items() if name}
        """By the network's own label, the names that it still gives."""
        self.labels = tuple(dict.fromkeys([*self.trained.values(), *taught.objects]))
        heights = {name: model.heights.get(label) for label, name in self.trained.items()}
        for name, each in taught.objects.items():
            heights[name] = each.height
        self.heights = {name: height for name, height in heights.items() if height}
        self.refuses = bool(model.size_limits)
        """Whether the network learned to refuse other objects, as those of `make-model` do."""
        self.matcher = Matcher(list(taught.objects.values())) if taught.objects else None
        unlimited = (0, 0, np.inf, np.inf)
        self._limits = np.array([model.size_limits.get(name, unlimited) for name in model.labels])

    def name(
        self, crops: Sequence[Image], sizes: NDArray[np.float32], measured: bool
    ) -> list[Naming]:
        if self.matcher is None:
            return list(map(self.renamed, self.by_network(crops, sizes)))
        nothing = [Naming(None, "", 0)] * len(crops)
        trained = self.by_network(crops, sizes) if self.trained else nothing
        return list(map(self._decide, trained, self.matcher.odds(crops, sizes, measured)))

    def by_network(self, crops: Sequence[Image], sizes: NDArray[np.float32]) -> list[Naming]:
        """Under its own labels. One needs a high probability, and a size that it was seen in."""
        model = self.model
        with torch.inference_mode(), one_thread():
            logits = model.network(as_pictures(crops), torch.tensor(sizes))
            best = logits[:, :-1].argmax(1).numpy()
            scores = logits.softmax(1).numpy()[np.arange(len(best)), best]
        limits = self._limits[best]
        fits = ((sizes >= limits[:, :2]) & (sizes <= limits[:, 2:])).all(1)
        known = fits & (scores >= model.threshold)
        return [
            Naming(model.labels[index] if sure else None, model.labels[index], float(score))
            for index, sure, score in zip(best, known, scores, strict=True)
        ]

    def renamed(self, naming: Naming) -> Naming:
        """The network's naming in the user's words."""
        if name := self.trained.get(naming.best):
            return Naming(naming.label and name, name, naming.score)
        return Naming(None, next(iter(self.labels), ""), 0.0)

    def _decide(self, by_network: Naming, odds: NDArray[np.float32]) -> Naming:
        """What might be either of two objects gets neither name."""
        index, trained = int(odds.argmax()), self.renamed(by_network)
        name, lead = list(self.taught.objects)[index], float(odds[index])
        rival = float(np.partition(odds, -2)[-2]) if len(odds) > 1 else -np.inf
        score = float(np.exp(lead - np.logaddexp(0, np.logaddexp(lead, rival))))
        matched = Naming(name if lead > max(0, rival + MARGIN) else None, name, score)
        if trained.label is None:
            return trained if lead <= 0 and trained.score > max(score, 0.5) else matched
        if lead <= 0 or name == trained.label:
            return trained
        if not self.refuses:
            return matched
        if lead > ALIKE or by_network.best in self.taught.objects[name].mistaken_for:
            return Naming(None, trained.best, trained.score / 2)
        return trained
