"""`graspnet make-embedder`."""

import argparse
import time
from pathlib import Path

from graspnet_ros.cli.datasets import check_output
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.learning.embedder_training import train_embedder
from graspnet_ros.learning.matcher import EMBEDDER
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.resources import shipped
from graspnet_ros.sim.sketch_crops import sketch_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="default: replace the shipped one")
    add("--families", type=at_least(1), default=5000, metavar="N", help="to draw (default: 5000)")
    add("--steps", type=at_least(20), default=9000, metavar="N", help="default: 9000")
    add("--seed", type=at_least(0), default=0, metavar="S", help="default: 0")


def run(args: argparse.Namespace) -> None:
    start, path = time.monotonic(), args.output or shipped(EMBEDDER)
    check_output(path)
    network = train_embedder(sketch_dataset(args.families, args.seed), args.steps, args.seed)
    options = f"--families {args.families} --steps {args.steps} --seed {args.seed}"
    save_model(Model(network, ("same",), {}, {}, 0.5, f"graspnet make-embedder {options}"), path)
    seconds = round(time.monotonic() - start, 1)
    report(args, {"model": str(path), "seconds": seconds}, f"wrote {path} in {seconds:.0f} s")
