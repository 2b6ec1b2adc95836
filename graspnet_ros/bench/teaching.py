"""Teach some objects from a few of their samples, and name all other samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graspnet_ros.bench.teaching_samples import Sample
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.namer import Namer
from graspnet_ros.learning.recognizer import namer_of
from graspnet_ros.learning.taught import Taught
from graspnet_ros.learning.teaching import learn

LEAST = 8
"""Whole samples that an object needs to be taught. One with fewer is always untaught."""
_ALL = slice(None)
COUNTS = ("taught", "right", "unknown", "wrong", "untaught", "named", "shipped", "lost", "refused")


@dataclass(frozen=True)
class Plan:
    views: int
    objects: int | None = None
    """How many are taught, at random. None teaches all, and then leaves out each in turn."""
    first: bool = False
    """Teach from the earliest samples, and not from random ones."""


class Examiner:
    """`taught` samples are `right`, `unknown` or `wrong`. An `untaught` one may be `named`.

    `shipped` are those that the shipped network names rightly, and `lost` those that it no longer
    does. The samples of an object whose lesson is `refused` count as unknown, or as wrong.
    """

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples, self._blank = samples, namer_of(Taught())
        self._names = np.array([sample.name for sample in samples])
        self._whole = np.array([sample.whole for sample in samples])
        crops, sizes = zip(*(sample.view.upright(28) for sample in samples), strict=True)
        self._crops, self._sizes = np.array(crops), np.array(sizes, np.float32)
        self._shipped = np.isin(self._names, self._blank.labels)
        self._before = self._answers(self._blank)
        counts = Counter(self._names[self._whole & ~self._shipped].tolist())
        self._teachable = [
            name for name in counts if counts[name] >= LEAST and not name.startswith("untaught")
        ]

    def _answers(self, namer: Namer, rows: np.ndarray | slice = _ALL) -> np.ndarray:
        namings = namer.name(
            list(self._crops[rows]), self._sizes[rows], self._samples[0].view.measured
        )
        return np.array([naming.label or "" for naming in namings])

    def examine(
        self, plan: Plan, draws: int, rng: np.random.Generator
    ) -> tuple[Counter[str], Counter[str]]:
        """The counts, and how often each sample's object got each wrong name."""
        total, mistakes = Counter(dict.fromkeys(COUNTS, 0)), Counter[str]()
        for _ in range(1 if plan.first else draws):
            lessons = {}
            for name in rng.permutation(self._teachable)[: plan.objects].tolist():
                rows = np.flatnonzero((self._names == name) & self._whole)
                lessons[name] = (rows if plan.first else rng.permutation(rows))[: plan.views]
            namer, refused = self._teach(lessons)
            answers = self._answers(namer)
            total.update(self._score(answers, lessons), refused=refused)
            pairs = list(zip(self._names, answers, strict=True))
            for name in lessons if plan.objects is None else ():
                rest = {other: it for other, it in namer.taught.objects.items() if other != name}
                answers = self._answers(Namer(Taught(rest), namer.model), self._names == name)
                total.update(untaught=len(answers), named=int((answers != "").sum()))
                pairs += [(name, answer) for answer in answers]
            mistakes.update(f"{name} as {said}" for name, said in pairs if said not in ("", name))
        return total, mistakes

    def _teach(self, lessons: dict[str, np.ndarray]) -> tuple[Namer, int]:
        taught, model, refused = Taught(), self._blank.model, 0
        for name, rows in lessons.items():
            try:
                learn(Namer(taught, model), name, [self._samples[row].view for row in rows])
            except GraspnetError:
                refused += 1
        return Namer(taught, model), refused

    def _score(self, answers: np.ndarray, lessons: dict[str, np.ndarray]) -> dict[str, int]:
        taught, right = np.isin(self._names, list(lessons)), answers == self._names
        untaught, unknown = ~taught & ~self._shipped, answers == ""
        shipped = self._before == self._names
        for rows in lessons.values():
            taught[rows] = False
        cases = (
            *(taught, taught & right, taught & unknown, taught & ~right & ~unknown),
            *(untaught, untaught & ~unknown, shipped, shipped & ~right),
        )
        return {name: int(case.sum()) for name, case in zip(COUNTS, cases, strict=False)}
