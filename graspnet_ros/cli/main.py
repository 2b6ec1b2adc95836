"""Entry point. Only the chosen command's module is imported, so `--help` is instant."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from graspnet_ros.errors import GraspnetError

# Each has a module here, named like the command, with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "demo": "fetch objects in a simulated cell and save an animation",
    "gui": "serve a web page that runs a simulated cell",
    "teach": "learn a new object from one to five views",
    "objects": "list, rename, forget or export the taught objects",
    "calibrate": "measure the camera, and record the empty table",
    "doctor": "check the installation and the cell, and name each fix",
    "detect": "find, name and choose grasps for the objects in photos",
    "train": "train a network on your own pictures",
    "predict": "name pictures with a trained network",
    "evaluate": "score a trained network on labelled pictures",
    "tune": "search for a DBN's settings with a genetic algorithm",
    "make-model": "render scenes and train the shipped recognizer on them",
    "make-embedder": "draw objects and train a shipped network that teaching uses",
    "make-grasp-model": "render objects and train the shipped grasp-type model on them",
    "bench pick": "score simulated picks against ground truth",
    "bench faults": "inject faults into simulated picks, and count the breaches",
    "bench endurance": "make thousands of simulated picks in one process",
    "bench detect": "score the detector on labelled photos of tools",
    "bench grasp": "score grasp choice on labelled photos",
    "bench teach": "score teaching on labelled photos and simulated objects",
    "bench speed": "time each path beside its baseline",
    "bench paper": "repeat the experiments of a paper",
}


def build_parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """The parser for every command, with the arguments of the one that `words` begin with."""
    parser = argparse.ArgumentParser(
        prog="graspnet", description="Ask for an object, and a 6-axis arm fetches it."
    )
    top = parser.add_subparsers(required=True, metavar="COMMAND")
    bench = top.add_parser("bench", help="measure the product")
    groups = {"": top, "bench": bench.add_subparsers(required=True, metavar="BENCHMARK")}
    for command, summary in COMMANDS.items():
        group, _, name = command.rpartition(" ")
        sub = groups[group].add_parser(name, help=summary, description=summary)
        if list(words[: len(command.split())]) == command.split():
            module = importlib.import_module(
                f"graspnet_ros.cli.{command.replace(' ', '_').replace('-', '_')}"
            )
            module.add_arguments(sub)
            sub.add_argument("--cell", type=Path, metavar="FILE", help="another cell file")
            sub.add_argument("--json", action="store_true", help="print JSON Lines on stdout")
            sub.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. A user's mistake gives one message and status 2."""
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold what the terminal cannot
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = build_parser(words).parse_args(words)
        return int(args.run(args) or 0)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (GraspnetError, OSError) as error:
        print(f"graspnet: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("graspnet: out of memory", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
