"""The pick benchmark: single requests in fresh scenes, and whole tables against the clock."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from graspnet_ros.bench.objects import Objects
from graspnet_ros.bench.referee import SETTLING, Referee, Verdict
from graspnet_ros.cell import Cell
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.task.outcomes import Outcome
from graspnet_ros.workers import workers

TRIALS_PER_TABLE = 25
"""One whole table is cleared for every so many trials."""


@dataclass(frozen=True)
class Setup:
    cell: Cell
    sim: str
    planner: str
    scene: str
    seed: int
    background: bool = True
    grasp_types: bool = True
    objects: Objects | None = None
    """In place of the six that are shipped."""


@dataclass(frozen=True)
class Job:
    number: int
    whole_table: bool


def jobs(trials: int) -> list[Job]:
    tables = range(-(-trials // TRIALS_PER_TABLE))
    return [Job(n, True) for n in tables] + [Job(n, False) for n in range(trials)]


def run_job(embedded: EmbeddedCell, setup: Setup, job: Job) -> list[Verdict]:
    """A job depends on the seed and its own number alone, not on which worker runs it."""
    rng = np.random.default_rng([setup.seed, job.whole_table, job.number])
    difficulty, objects = DIFFICULTIES[setup.scene], setup.objects
    expected: dict[str, Outcome | None]
    if objects is None:
        scene = random_scene(setup.cell, difficulty, rng)
        expected = {item.name: Outcome.PLACED for item in CATALOGUE}
    else:
        scene, expected = objects.scene(setup.cell, difficulty, rng, job.number), objects.expected
    referee = Referee(setup.cell, embedded.sim, scene, embedded.start(scene, setup.background))
    embedded.sim.sleep(SETTLING)  # a screwdriver that is laid down level may tip onto its shaft
    names = [placed.item.name for placed in scene.placements if placed.item.name in expected]
    asked = names if job.whole_table else names[:1]
    return [referee.judge(name, expected[name]) for name in asked]


@contextmanager
def _start(setup: Setup, urdf: bytes) -> Iterator[Callable[[Job], list[Verdict]]]:
    """A worker keeps one cell. It may be on another machine, so its files come along."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory(prefix="graspnet-arm-") as folder:
        arm = setup.cell.arm
        if not (arm.urdf.is_file() and arm.urdf.read_bytes() == urdf):
            arm = arm.model_copy(update={"urdf": Path(folder, arm.urdf.name)})
            arm.urdf.write_bytes(urdf)
        cell = setup.cell.model_copy(update={"arm": arm})
        model = None
        if setup.objects is not None:
            model = Path(folder, "objects.safetensors")
            model.write_bytes(setup.objects.model)
        embedded = EmbeddedCell(cell, setup.sim, setup.planner, model, setup.grasp_types)
        with closing(embedded):
            yield partial(run_job, embedded, setup)


def run_jobs(
    setup: Setup, todo: Sequence[Job], count: int, scheduler: str | None = None
) -> Iterator[list[Verdict]]:
    """Each job's verdicts, in order, from `count` local processes or from a Dask cluster."""
    start = partial(_start, setup, setup.cell.arm.urdf.read_bytes())
    with workers(start, count, scheduler) as spread:
        yield from spread(todo)


def summarise(todo: Sequence[Job], verdicts: Sequence[list[Verdict]]) -> dict[str, Any]:
    """Successes count over the trials; harm counts over the cleared tables too."""
    done = list(zip(todo, verdicts, strict=True))
    trials = [v for job, some in done for v in some if not job.whole_table]
    timed = [v for job, some in done for v in some if job.whole_table]
    return {
        "trials": len(trials),
        "placed": sum(v.placed for v in trials),
        "first_try": sum(v.placed and v.result.attempts == 1 for v in trials),
        "wrong_object": sum(v.wrong_object for v in trials + timed),
        "false_success": sum(v.false_success for v in trials + timed),
        "collisions": sum(bool(v.collisions) for v in trials + timed),
        "picks_per_hour": round(
            3600 * sum(v.placed for v in timed) / sum(v.seconds for v in timed)
        ),
        "timed_picks": len(timed),
    }


def by_object(todo: Sequence[Job], verdicts: Sequence[list[Verdict]]) -> dict[str, Any]:
    """The trials by what each object's width calls for, and by object."""
    trials = [some[0] for job, some in zip(todo, verdicts, strict=True) if not job.whole_table]
    fitting = [v for v in trials if v.expected == Outcome.PLACED]
    wide = [v for v in trials if v.expected == Outcome.UNGRASPABLE]
    objects = {}
    for name in sorted({v.result.request for v in trials}):
        own = [v for v in trials if v.result.request == name]
        objects[name] = {
            "expected": own[0].expected,
            "trials": len(own),
            "placed": sum(v.placed for v in own),
            "outcomes": dict(Counter(v.result.outcome for v in own).most_common()),
        }
    return {
        "fitting": len(fitting),
        "fitting_placed": sum(v.placed for v in fitting),
        "too_wide": len(wide),
        "too_wide_refused": sum(v.result.outcome == Outcome.UNGRASPABLE for v in wide),
        "objects": objects,
    }
