"""The genetic algorithm, on functions whose minimum is known."""

import random

from graspnet_ros.learning.islands import Individual, Plan, compete, evolve, migrate


def bowl(generation):
    return [sum((gene - 0.3) ** 2 for gene in genes) for genes in generation]


def best(islands):
    return min(one.objective for island in islands for one in island)


def island(*objectives):
    return [Individual((objective / 100,), objective) for objective in objectives]


def objectives(islands):
    return [sorted(one.objective for one in island) for island in islands]


def test_the_papers_plan_beats_as_many_random_draws_and_never_loses_its_best():
    history = list(evolve(Plan(), 9, 0, bowl))
    curve = [best(islands) for islands in history]
    drawn = best(next(evolve(Plan(individuals=750), 9, 0, bowl)))
    assert len(curve) == 30 and curve == sorted(curve, reverse=True)
    assert curve[-1] < drawn / 20
    assert all(0 <= gene <= 1 for island in history[-1] for one in island for gene in one.genes)


def test_islands_change_size_only_after_isolation_and_the_total_stays():
    sizes = [sorted(map(len, islands)) for islands in evolve(Plan(), 9, 0, bowl)]
    assert sizes[:10] == [[25] * 4] * 10
    assert sizes[10:20] == [[23, 23, 23, 31]] * 10
    assert sum(sizes[-1]) == 100


def test_the_seed_alone_decides_and_the_global_generator_is_left_alone():
    def noisy(generation):
        random.random()
        return bowl(generation)

    plan, state = Plan(individuals=5, generations=5, isolation=2), random.getstate()
    first = list(evolve(plan, 3, 1, bowl))
    assert random.getstate() == state
    assert first == list(evolve(plan, 3, 1, noisy)) != list(evolve(plan, 3, 2, bowl))


def test_without_crossover_only_an_island_that_mutates_finds_anything_new():
    first, *_, last = evolve(Plan(8, 6, crossover=0, mutation=(0.5, 0)), 4, 0, bowl)
    assert not set(last[0]) <= set(first[0])
    assert set(last[1]) <= set(first[1])


def test_the_best_migrate_and_replace_the_worst():
    moved = migrate([island(1, 2, 3), island(11, 12, 13), island(21, 22, 23)], 0.1)
    assert objectives(moved) == [[1, 2, 21], [1, 11, 12], [11, 21, 22]]


def test_weaker_islands_lose_their_worst_but_do_not_die_out():
    after = compete([island(11, 12, 13, 14), island(1, 2, 3, 4), island(21, 22, 23)], 0.1)
    assert objectives(after) == [[11, 12, 13], [1, 2, 3, 4, 14], [21, 22, 23]]
