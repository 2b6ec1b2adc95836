"""`graspnet bench paper`."""

import argparse
import importlib
import os
import time
from fnmatch import fnmatch
from pathlib import Path
from statistics import fmean

from graspnet_ros.bench.experiment import Experiment
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError

PAPERS = ("mcnn", "dbn", "dlnet", "ga")
"""Each has a module `bench.paper_NAME` with a list `EXPERIMENTS`."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", choices=PAPERS)
    parser.add_argument(
        "data",
        type=Path,
        nargs="?",
        default=os.environ.get("GRASPNET_DATA") or None,
        metavar="DIR",
        help="the folder of public data sets (default: $GRASPNET_DATA)",
    )
    parser.add_argument("--only", metavar="NAME", help="one experiment, or a pattern with *")
    parser.add_argument("--seeds", type=at_least(1), default=3, metavar="N", help="default: 3")


def _chosen(args: argparse.Namespace) -> list[Experiment]:
    experiments = importlib.import_module(f"graspnet_ros.bench.paper_{args.paper}").EXPERIMENTS
    chosen = [each for each in experiments if fnmatch(each.name, args.only or "*")]
    if not chosen:
        names = ", ".join(each.name for each in experiments)
        raise GraspnetError(f"no experiment is named {args.only!r}, only: {names}")
    for each in chosen:
        if each.needs and not (args.data and (args.data / each.needs).exists()):
            raise GraspnetError(
                f"{each.name} needs {(args.data or Path('DIR')) / each.needs}: "
                "name the folder that holds it, or set GRASPNET_DATA"
            )
    return chosen


def _text(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.4g}" for name, value in figures.items())


def run(args: argparse.Namespace) -> None:
    for experiment in _chosen(args):
        name, runs = experiment.name, []
        for seed in range(args.seeds):
            start = time.process_time()
            figures = experiment.measure(args.data or Path(), seed)
            runs.append(figures | {"cpu_seconds": round(time.process_time() - start, 1)})
            record = {"experiment": name, "seed": seed, **runs[-1]}
            report(args, record, f"{name}, seed {seed}: {_text(runs[-1])}")
        means = {key: fmean(figures[key] for figures in runs) for key in runs[0]}
        record = {"experiment": name, "seeds": args.seeds, **means, "paper": experiment.published}
        beside = f" (paper: {experiment.published})" if experiment.published else ""
        report(args, record, f"{name}, mean of {args.seeds}: {_text(means)}{beside}")
