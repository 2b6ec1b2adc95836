"""The real-valued island GA of Hossain, Capi and Jindai (section 3 and table 1), on DEAP.

It minimises any function of genes that each run from 0 to 1.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean

from deap import tools

Genes = tuple[float, ...]

CROWDING = 3.0
"""Of crossover and mutation. The smaller, the further children stray from their parents."""
SMALLEST_ISLAND = 3


@dataclass(frozen=True)
class Plan:
    """The defaults are table 1."""

    individuals: int = 25
    """On each island, at the start."""
    generations: int = 30
    """The random first one included."""
    crossover: float = 0.8
    """The chance that a pair of parents is crossed."""
    mutation: tuple[float, ...] = (0.1, 0.03, 0.01, 0.003)
    """The chance that a gene mutates, on each island."""
    isolation: int = 10
    """Generations between two rounds of competition and migration."""
    migration: float = 0.1
    competition: float = 0.1
    """Shares of an island, one individual at least."""


@dataclass(frozen=True)
class Individual:
    genes: Genes
    objective: float

    @property
    def fitness(self) -> float:
        """As DEAP takes it: more is better."""
        return -self.objective


Island = list[Individual]


def evolve(
    plan: Plan,
    length: int,
    seed: int,
    assess: Callable[[Sequence[Genes]], Sequence[float]],
    guesses: Sequence[Genes] = (),
) -> Iterator[list[Island]]:
    """Each generation's islands, best individual first. `assess` gets a generation at a time.

    Each of the `guesses` is among the founders of one island. The others are random.
    """
    islands: list[Island] = [[] for _ in plan.mutation]
    for generation in range(plan.generations):
        with _seeded(f"{seed}/{generation}"):
            if generation and generation % plan.isolation == 0 and len(islands) > 1:
                islands = migrate(compete(islands, plan.competition), plan.migration)
            broods = [
                _breed(island, plan.crossover, rate) if island else _found(plan.individuals, length)
                for island, rate in zip(islands, plan.mutation, strict=True)
            ]
        for brood, guess in zip(broods, () if generation else guesses, strict=False):
            brood[0] = guess
        objectives = iter(assess([genes for brood in broods for genes in brood]))
        islands = [
            _survivors(island + [Individual(g, next(objectives)) for g in brood], len(brood))
            for island, brood in zip(islands, broods, strict=True)
        ]
        yield islands


def compete(islands: Sequence[Island], share: float) -> list[Island]:
    """The island with the best mean takes in the worst individuals of every other."""
    result = [tools.selBest(island, len(island)) for island in islands]
    winner = min(result, key=lambda island: fmean(one.objective for one in island))
    for island in result:
        if island is not winner:
            lost = min(_part(share, island), len(island) - SMALLEST_ISLAND)
            winner.extend(island.pop() for _ in range(lost))
    return result


def migrate(islands: Sequence[Island], share: float) -> list[Island]:
    """Copies of each island's best replace the worst of the next, in a ring."""
    result = [list(island) for island in islands]
    count = _part(share, min(result, key=len))
    tools.migRing(result, count, tools.selBest, replacement=tools.selWorst)
    return result


def _part(share: float, island: Island) -> int:
    return max(1, int(share * len(island)))


def _found(count: int, length: int) -> list[Genes]:
    return [tuple(random.random() for _ in range(length)) for _ in range(count)]


def _breed(island: Island, crossover: float, mutation: float) -> list[Genes]:
    children = [list(one.genes) for one in tools.selTournament(island, len(island), 2)]
    for first, second in zip(children[::2], children[1::2], strict=False):
        if random.random() < crossover:
            tools.cxSimulatedBinaryBounded(first, second, CROWDING, 0.0, 1.0)
    return [tuple(tools.mutPolynomialBounded(c, CROWDING, 0.0, 1.0, mutation)[0]) for c in children]


def _survivors(rivals: Island, places: int) -> Island:
    """The best of parents and children. Copies come last, so that an island stays varied."""
    distinct = list(dict.fromkeys(rivals))
    chosen = (tools.selBest(distinct, places) * places)[:places]
    return list(tools.selBest(chosen, places))


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """DEAP draws on Python's global generator."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
