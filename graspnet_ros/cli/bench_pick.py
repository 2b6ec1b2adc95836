"""`graspnet bench pick`."""

import argparse
import sys

from tqdm import tqdm

from graspnet_ros.bench.pick import Setup, jobs, run_jobs, summarise
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.cli.simulation import add_simulation_arguments
from graspnet_ros.cli.spreading import add_worker_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_simulation_arguments(parser)
    parser.add_argument("--trials", type=at_least(1), default=100, help="default: %(default)s")
    parser.add_argument(
        "--no-grasp-types", action="store_true", help="grip every object in the same way"
    )
    add_worker_arguments(parser)


def run(args: argparse.Namespace) -> None:
    cell, todo = load_cell(args.cell), jobs(args.trials)
    setup = Setup(
        cell,
        args.sim,
        args.planner,
        args.scene,
        args.seed,
        args.background,
        not args.no_grasp_types,
    )
    verdicts = []
    results = run_jobs(setup, todo, args.workers, args.scheduler)
    progress = tqdm(results, total=len(todo), disable=None, leave=False)
    for some, job in zip(progress, todo, strict=True):
        verdicts.append(some)
        for verdict in some:
            if flaws := verdict.flaws:
                kind = "table" if job.whole_table else "trial"
                tqdm.write(f"{kind} {job.number}, {verdict.result.request}: {flaws}", sys.stderr)
    summary = summarise(todo, verdicts)
    lines = (f"{key.replace('_', ' '):<15}{value}" for key, value in summary.items())
    report(args, summary, "\n".join(lines))
