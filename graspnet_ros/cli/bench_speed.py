"""`graspnet bench speed`."""

import argparse
import importlib
import os
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from graspnet_ros.bench.speed import TARGETS
from graspnet_ros.bench.speed.row import Row, Trial
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.runtime import one_thread


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(TARGETS)}; default: all")
    add("--seed", type=at_least(0), default=0, help="of the inputs; default: 0")
    add(
        "--data",
        type=Path,
        default=os.environ.get("GRASPNET_DATA") or None,
        metavar="DIR",
        help="the folder of public data sets (default: $GRASPNET_DATA)",
    )


def run(args: argparse.Namespace) -> None:
    for name in args.names:
        if name not in TARGETS:
            raise GraspnetError(f"no comparison is named {name!r}, only: {', '.join(TARGETS)}")
    trial = Trial(load_cell(args.cell), args.seed, args.data)
    cv2.setNumThreads(1)
    for name in args.names or TARGETS:
        module = importlib.import_module(f"graspnet_ros.bench.speed.{name}")
        with one_thread(), threadpool_limits(1):
            row = module.measure(trial)
        record = {"name": name, "ours_s": row.ours_s, "baseline_s": row.baseline_s}
        record |= {"baseline": row.baseline, "ratio": row.ratio, "target": TARGETS[name]}
        report(args, record | {"note": row.note, **row.extra}, _text(name, row))


def _text(name: str, row: Row) -> str:
    parts = [f"{name}: {_duration(row.ours_s)}", f"{row.baseline}: {_duration(row.baseline_s)}"]
    if row.ratio:
        parts.append(f"{row.ratio:.3g} times as fast (target: {TARGETS[name]:g})")
    return "; ".join(filter(None, [*parts, row.note]))


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "not timed"
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
