"""`graspnet make-model`."""

import argparse
import time
from pathlib import Path

from graspnet_ros.cell import load_cell
from graspnet_ros.cli.datasets import check_output
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.learning.architectures import picture_side
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.recipe import RECIPES, train_recognizer
from graspnet_ros.resources import shipped
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.training_crops import render_dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: replace the shipped model"
    )
    parser.add_argument("--network", choices=list(RECIPES), default="dbn", help="default: dbn")
    usual = ", ".join(f"{recipe.schedule.epochs} for {name}" for name, recipe in RECIPES.items())
    parser.add_argument(
        "--epochs", type=at_least(1), metavar="N", help=f"of fine-tuning (default: {usual})"
    )
    for name, least, default, meaning in (
        ("--scenes", 2, 400, "crowded tables to render"),
        ("--seed", 0, 0, "of the scenes and the training"),
        ("--workers", 1, 1, "processes that render; the model is the same for any number"),
    ):
        text = f"{meaning} (default: {default})"
        parser.add_argument(name, type=at_least(least), default=default, metavar="N", help=text)


def run(args: argparse.Namespace) -> None:
    start, cell = time.monotonic(), load_cell(args.cell)
    path = args.output or shipped("models") / f"{args.network}.safetensors"
    check_output(path)
    recipe = RECIPES[args.network]
    epochs = args.epochs or recipe.schedule.epochs
    command = (
        f"graspnet make-model --scenes {args.scenes} --epochs {epochs} --seed {args.seed}"
        + (f" --network {args.network}" if args.network != "dbn" else "")
        + (f" --cell {args.cell.name}" if args.cell else "")
    )
    data = render_dataset(
        cell, CATALOGUE, args.scenes, args.seed, args.workers, picture_side(recipe), tilted=True
    )
    heights = {item.name: round(item.height, 5) for item in CATALOGUE}
    model, history = train_recognizer(data, heights, epochs, args.seed, command, args.network)
    save_model(model, path)
    accuracy = min(history, key=lambda epoch: epoch.validation_loss).validation_accuracy
    seconds = round(time.monotonic() - start, 1)
    record = {"model": str(path), "seconds": seconds, "validation_accuracy": accuracy}
    report(args, record, f"wrote {path} in {seconds:.0f} s; validation accuracy {accuracy:.2%}")
