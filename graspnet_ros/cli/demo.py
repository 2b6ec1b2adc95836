"""`graspnet demo`."""

import argparse
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np

from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import report
from graspnet_ros.cli.simulation import add_simulation_arguments
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.film import Film
from graspnet_ros.sim.scenes import DIFFICULTIES, random_scene
from graspnet_ros.task.outcomes import Outcome

NAMES = [item.name for item in CATALOGUE]
FALLING = 0.4
"""Seconds that the animation goes on after the last request."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--request",
        action="append",
        metavar="NAME",
        help=f"an object to fetch; may be repeated (default: {', '.join(NAMES)})",
    )
    add_simulation_arguments(parser)
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="default: the shipped objects and yours"
    )
    parser.add_argument(
        "--animation", type=_gif, default=Path("demo.gif"), metavar="FILE", help="default: demo.gif"
    )
    parser.add_argument("--no-animation", dest="animation", action="store_const", const=None)


def _gif(text: str) -> Path:
    if Path(text).suffix.lower() != ".gif":
        raise argparse.ArgumentTypeError("the name must end in .gif")
    return Path(text)


def run(args: argparse.Namespace) -> int:
    """Status 1 if a request ended in a fault; any other outcome is an answer."""
    cell, faults = load_cell(args.cell), 0
    if args.animation and not args.animation.parent.is_dir():
        raise GraspnetError(f"--animation: there is no folder {args.animation.parent}")
    scene = random_scene(cell, DIFFICULTIES[args.scene], np.random.default_rng(args.seed))
    with closing(EmbeddedCell(cell, args.sim, args.planner, args.model or own_model())) as embedded:
        film = Film(embedded.sim)
        task = embedded.start(scene, args.background, film if args.animation else None)
        for request in args.request or NAMES:
            film.begin(request)
            result = task.fetch(request)
            film.end(result)
            faults += result.outcome == Outcome.FAULT
            tries = f", {result.attempts} attempts" * (result.attempts > 1)
            text = f"{request}: {result.outcome} ({result.seconds:.1f} s{tries}). {result.reason}"
            report(args, asdict(result) | {"seconds": round(result.seconds, 3)}, text)
        if args.animation:
            for _ in range(4):
                film.sleep(FALLING / 4)
            film.save(args.animation)
            print(f"saved {args.animation}", file=sys.stderr)
    return int(faults > 0)
