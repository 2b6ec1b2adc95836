"""`graspnet make-model`."""

import argparse
import time
from pathlib import Path

import numpy as np

from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.recipe import train_recognizer
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.training_crops import render_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--scenes", type=at_least(2), default=800, help="default: %(default)s")
    parser.add_argument("--epochs", type=at_least(1), default=20, help="default: %(default)s")
    parser.add_argument("--seed", type=at_least(0), default=0, help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    start, cell = time.monotonic(), load_cell(args.cell)
    command = (
        f"graspnet make-model --scenes {args.scenes} --epochs {args.epochs} --seed {args.seed}"
    )
    data = render_dataset(cell, CATALOGUE, args.scenes, args.seed)
    heights = {item.name: round(item.height, 5) for item in CATALOGUE}
    model, history = train_recognizer(data, heights, args.epochs, args.seed, command)
    save_model(model, args.output)
    record = {
        "model": str(args.output),
        "seconds": round(time.monotonic() - start, 1),
        "validation_accuracy": history[-1].validation_accuracy,
    }
    report(args, record, f"wrote {args.output}")
