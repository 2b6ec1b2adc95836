"""`graspnet bench pick`."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from graspnet_ros.bench.lessons import prepare
from graspnet_ros.bench.pick import Setup, by_object, jobs, run_jobs, summarise
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.cli.simulation import add_simulation_arguments
from graspnet_ros.cli.spreading import add_worker_arguments
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.scans import load_scans


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_simulation_arguments(parser)
    parser.add_argument("--trials", type=at_least(1), default=100, help="default: %(default)s")
    parser.add_argument(
        "--no-grasp-types", action="store_true", help="grip every object in the same way"
    )
    parser.add_argument(
        "--objects",
        type=Path,
        metavar="DIR",
        help="teach and pick the scanned objects of a folder or zip of OBJ meshes, each in turn",
    )
    add_worker_arguments(parser)


def _note(text: str) -> None:
    tqdm.write(text, sys.stderr)


def run(args: argparse.Namespace) -> None:
    cell, todo, objects = load_cell(args.cell), jobs(args.trials), None
    if args.objects is not None:
        if args.sim != "mujoco":
            raise GraspnetError("scanned objects are simulated in MuJoCo only: leave out --sim")
        cell, objects = prepare(cell, load_scans(args.objects), args.seed, args.background, _note)
    setup = Setup(
        cell,
        args.sim,
        args.planner,
        args.scene,
        args.seed,
        args.background,
        not args.no_grasp_types,
        objects,
    )
    verdicts = []
    results = run_jobs(setup, todo, args.workers, args.scheduler)
    progress = tqdm(results, total=len(todo), disable=None, leave=False)
    for some, job in zip(progress, todo, strict=True):
        verdicts.append(some)
        for verdict in some:
            if flaws := verdict.flaws:
                kind = "table" if job.whole_table else "trial"
                _note(f"{kind} {job.number}, {verdict.result.request}: {flaws}")
    summary = summarise(todo, verdicts) | (by_object(todo, verdicts) if objects else {})
    counts = {key.replace("_", " "): value for key, value in summary.items() if key != "objects"}
    width = max(map(len, counts)) + 1
    lines = [f"{key:<{width}}{value}" for key, value in counts.items()]
    for name, row in summary.get("objects", {}).items():
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in row["outcomes"].items())
        lines.append(f"{name:<24} should be {row['expected'] or 'either'}: {outcomes}")
    report(args, summary, "\n".join(lines))
