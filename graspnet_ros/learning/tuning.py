"""The genetic search for a DBN's settings, from pictures to the best candidate."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.checkpoint import Checkpoint
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.fitness import Score, Trial
from graspnet_ros.learning.genes import FOUND, GENES, Candidate, Space
from graspnet_ros.learning.islands import Genes, Plan, evolve
from graspnet_ros.learning.settings import Settings
from graspnet_ros.workers import workers

VALIDATION_PARTS = 5
"""One of so many parts of the pictures judges the candidates."""


@dataclass(frozen=True)
class Budget:
    plan: Plan
    space: Space
    pictures: int | None = None
    """A candidate trains on at most this many, and is judged on at most as many."""
    steps: int | None = None
    """Of a candidate's fine-tuning, at most."""
    guesses: tuple[Candidate, ...] = ()
    """Founders of the first islands, which are tried before the random ones."""


BUDGETS = {
    "default": Budget(
        Plan(individuals=4, generations=5, mutation=(0.5, 0.3, 0.2, 0.1), isolation=2),
        Space(hidden=(64, 600), epochs=(2, 60), rates=(0.01, 0.5)),
        pictures=1000,
        steps=300,
        guesses=tuple(map(FOUND.narrowed, (2 / 3, 1))),
    ),
    "paper": Budget(Plan(), Space(hidden=(100, 2000), epochs=(20, 250), rates=(0.001, 0.5))),
}


@dataclass(frozen=True)
class Generation:
    number: int
    """From 1."""
    best: Candidate
    """Of all so far."""
    score: Score
    islands: list[list[float]]
    """Each individual's fitness, best first."""
    trained: int
    """Different candidates so far."""


class Search:
    """Only the genes of `base` are varied. With the checkpoint of the same search, it resumes."""

    def __init__(
        self,
        budget: Budget,
        base: Settings,
        training: Dataset,
        validation: Dataset,
        seed: int,
        checkpoint: Path,
    ) -> None:
        if base.architecture != "dbn":
            raise GraspnetError(f"only a dbn can be tuned, not {base.architecture}")
        if len(training.labels) < 2:
            raise GraspnetError(f"there is one class, {training.labels[0]}: tuning needs two")
        samples = [sample(data, budget.pictures, seed) for data in (training, validation)]
        self._budget = budget
        # However many pictures there are, the RBMs get the updates that they were judged by.
        self._base = base.changed(pretraining={"pictures": len(samples[0])})
        caps = [steps for steps in (base.schedule.most_steps, budget.steps) if steps]
        short = self._base.changed(schedule={"most_steps": min(caps, default=None)})
        self.trial = Trial(short, samples[0], samples[1], seed)
        limits = asdict(budget)
        del limits["plan"]["generations"]  # so that a search can be taken further
        del limits["guesses"]  # they go with the checkpoint's format
        search = {
            "seed": seed,
            "settings": base.model_dump(mode="json", exclude_defaults=True),
            "budget": limits,
            "data": _digest(training, validation),  # last, since another seed splits it otherwise
        }
        self.checkpoint = Checkpoint(checkpoint, search)

    def settings(self, candidate: Candidate) -> Settings:
        """For training in full."""
        return candidate.applied_to(self._base)

    def run(
        self,
        count: int = 1,
        scheduler: str | None = None,
        watch: Callable[[Candidate, Score], None] = lambda best, score: None,
    ) -> Iterator[Generation]:
        """The same generations on any workers, and after any interruption.

        After each training, `watch` is shown the best candidate so far.
        """
        scores, space = self.checkpoint.scores, self._budget.space
        guesses = [space.encode(one) for one in self._budget.guesses if self.checkpoint.format > 1]
        met: dict[Candidate, Score] = {}

        def assess(generation: Sequence[Genes]) -> list[float]:
            candidates = list(map(space.decode, generation))
            first = [space.decode(genes) for genes in guesses if genes in generation]
            new = [one for one in dict.fromkeys(first + candidates) if one not in scores]
            results = tqdm(spread(new), "training", len(new), False, unit="DBN", disable=None)
            for score, candidate in zip(results, new, strict=True):
                self.checkpoint.add(candidate, score)
                watch(*min(scores.items(), key=lambda trial: trial[1].fitness))
            met.update({one: scores[one] for one in candidates})
            return [scores[one].fitness for one in candidates]

        with workers(self.trial.start, count, scheduler) as spread:
            history = evolve(self._budget.plan, GENES, self.trial.seed, assess, guesses)
            for number, islands in enumerate(history, 1):
                best = min(met, key=lambda one: met[one].fitness)
                fitness = [[one.objective for one in island] for island in islands]
                yield Generation(number, best, met[best], fitness, len(met))


def sample(data: Dataset, count: int | None, seed: int) -> Dataset:
    """At most `count` pictures. Classes keep their shares, and a rare one is not lost."""
    order = np.random.default_rng(seed).permutation(len(data))
    targets = data.targets[order]
    by_class = np.argsort(targets, kind="stable")
    places = np.argsort(by_class) - np.searchsorted(targets[by_class], targets)
    shares = places / np.bincount(targets)[targets]
    return data.select(np.sort(order[np.argsort(shares, kind="stable")[:count]]))


def _digest(*parts: Dataset) -> str:
    digest = hashlib.sha256()
    for data in parts:
        digest.update(repr((data.labels, data.images.shape)).encode())
        for column in (*data.blocks(), data.sizes, data.targets):
            digest.update(np.ascontiguousarray(column).data)
    return digest.hexdigest()
