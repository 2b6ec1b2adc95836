"""CPU time until a search on MNIST has a DBN of a given fitness.

Ours is `graspnet tune --pictures 400 --steps 100`, which saves each better candidate at once.
Optuna has the same space, pictures and code for scoring, but not our search's first guesses.
Each side's best fitness so far is averaged over the seeds, and the given fitness is the best that
both averages reach.
"""

import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import trange

from graspnet_ros.bench.speed.needs import missing
from graspnet_ros.bench.speed.row import Row, Trial
from graspnet_ros.learning import fitness
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.encoding import SIDE
from graspnet_ros.learning.genes import LAYERS, Candidate
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.splits import hold_out
from graspnet_ros.learning.tuning import BUDGETS, VALIDATION_PARTS, Search

BASELINE = "Optuna's default sampler on the same space"
BUDGET = replace(BUDGETS["default"], pictures=400, steps=100)
SEEDS = 4
OUR_SECONDS, THEIR_SECONDS = 10.0, 36.0
"""After which each search starts no further candidate."""

Curve = list[tuple[float, float]]
"""CPU seconds, and the best fitness by then."""


class _TimeIsUp(Exception):
    pass


def _ours(search: Search) -> Curve:
    began, curve = time.process_time(), []

    def watch(_: Candidate, best: fitness.Score) -> None:
        curve.append((time.process_time() - began, best.fitness))
        if curve[-1][0] > OUR_SECONDS:
            raise _TimeIsUp

    with suppress(_TimeIsUp):
        list(search.run(watch=watch))
    return curve


def _theirs(trial: fitness.Trial) -> Curve:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    default: type = type(optuna.create_study().sampler)
    study, space = optuna.create_study(sampler=default(seed=trial.seed)), BUDGET.space
    began, layers = time.process_time(), range(LAYERS)
    curve: Curve = []
    with trial.start() as score:
        while not curve or curve[-1][0] <= THEIR_SECONDS:
            asked = study.ask()
            candidate = Candidate(
                tuple(asked.suggest_int(f"units {n}", *space.hidden, log=True) for n in layers),
                tuple(asked.suggest_int(f"epochs {n}", *space.epochs, log=True) for n in layers),
                tuple(asked.suggest_float(f"rate {n}", *space.rates, log=True) for n in layers),
            )
            study.tell(asked, score(candidate).fitness)
            curve.append((time.process_time() - began, study.best_value))
    return curve


def averaged(curves: Sequence[Curve]) -> Curve:
    """From the moment when each has a value."""
    start = max(curve[0][0] for curve in curves)
    moments = sorted(moment for curve in curves for moment, _ in curve if moment >= start)
    bests = [[min(f for t, f in curve if t <= moment) for curve in curves] for moment in moments]
    return list(zip(moments, np.mean(bests, 1).tolist(), strict=True))


def measure(trial: Trial) -> Row:
    if trial.data is None or missing(trial, "optuna"):
        return Row(BASELINE, note=missing(trial, "optuna"))
    data, runs = load_dataset(trial.data / "mnist", SIDE), []
    for seed in trange(SEEDS * trial.seed, SEEDS * (trial.seed + 1), disable=None, leave=False):
        with tempfile.TemporaryDirectory() as folder:
            parts = hold_out(data, "wwc", seed, VALIDATION_PARTS)
            search = Search(BUDGET, preset("dbn"), *parts, seed, Path(folder, "checkpoint"))
            runs.append((_ours(search), _theirs(search.trial)))
    ours, theirs = map(averaged, zip(*runs, strict=True))
    goal = max(ours[-1][1], theirs[-1][1])
    ours_s, baseline_s = (next(t for t, best in side if best <= goal) for side in (ours, theirs))
    extra = {
        "fitness": goal,
        "ours_fitness": [round(run[-1][1], 3) for run, _ in runs],
        "baseline_fitness": [round(run[-1][1], 3) for _, run in runs],
        "baseline_trials": [len(run) for _, run in runs],
    }
    return Row(BASELINE, ours_s, baseline_s, extra=extra)
