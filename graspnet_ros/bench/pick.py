"""The pick benchmark: single requests in fresh scenes, and whole tables against the clock."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from graspnet_ros.bench.referee import SETTLING, Referee, Verdict
from graspnet_ros.cell import Cell
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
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
    scene = random_scene(setup.cell, DIFFICULTIES[setup.scene], rng)
    referee = Referee(setup.cell, embedded.sim, scene, embedded.start(scene, setup.background))
    embedded.sim.sleep(SETTLING)  # a screwdriver that is laid down level may tip onto its shaft
    names = [placed.item.name for placed in scene.placements if placed.item in CATALOGUE]
    return [referee.judge(name) for name in (names if job.whole_table else names[:1])]


@contextmanager
def _start(setup: Setup, urdf: bytes) -> Iterator[Callable[[Job], list[Verdict]]]:
    """A worker keeps one cell. It may be on another machine, so the arm's file comes along."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory(prefix="graspnet-arm-") as folder:
        arm = setup.cell.arm
        if not (arm.urdf.is_file() and arm.urdf.read_bytes() == urdf):
            arm = arm.model_copy(update={"urdf": Path(folder, arm.urdf.name)})
            arm.urdf.write_bytes(urdf)
        cell = setup.cell.model_copy(update={"arm": arm})
        embedded = EmbeddedCell(cell, setup.sim, setup.planner, grasp_types=setup.grasp_types)
        with closing(embedded):
            yield partial(run_job, embedded, setup)


def run_jobs(
    setup: Setup, todo: Sequence[Job], count: int, scheduler: str | None = None
) -> Iterator[list[Verdict]]:
    """Each job's verdicts, in order, from `count` local processes or from a Dask cluster."""
    start = partial(_start, setup, setup.cell.arm.urdf.read_bytes())
    with workers(start, count, scheduler) as spread:
        yield from spread(todo)


def summarise(todo: Sequence[Job], verdicts: Sequence[list[Verdict]]) -> dict[str, float]:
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
