"""`graspnet train`."""

import argparse
import time
from pathlib import Path

from graspnet_ros.cli.datasets import (
    add_data_arguments,
    check_output,
    recorded_command,
    settings_for,
)
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.architectures import ARCHITECTURES, picture_side, preset
from graspnet_ros.learning.evaluation import accuracy
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.plots import draw_all
from graspnet_ros.learning.settings import Settings, save_settings
from graspnet_ros.learning.splits import hold_out, split
from graspnet_ros.learning.trainer import train

_RECORDED = ("labels", "preset", "settings", "epochs", "split", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", choices=list(ARCHITECTURES))
    add_data_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="S", help="default: 0")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--preset", metavar="NAME", help="`default`, `paper` or, for dbn, `quick`")
    source.add_argument("--settings", type=Path, metavar="FILE", help="as `train` or `tune` wrote")
    parser.add_argument(
        "--epochs", type=at_least(1), metavar="N", help="passes over the labelled pictures"
    )
    parser.add_argument(
        "--split",
        choices=["wwc", "boc"],
        help="also hold out a tenth of the pictures (wwc) or of the objects (boc), and test on it",
    )
    parser.add_argument(
        "--report", type=Path, metavar="DIR", help="for plots and settings (default: FILE.report)"
    )


def _settings(args: argparse.Namespace) -> Settings:
    if args.settings is None:
        settings = preset(args.network, args.preset or "default")
    else:
        settings = settings_for(args.network, args.settings)
    if args.epochs is None:
        return settings
    return settings.changed(schedule={"epochs": args.epochs, "least_steps": 0, "most_steps": None})


def run(args: argparse.Namespace) -> None:
    start, settings, path = time.monotonic(), _settings(args), args.output
    check_output(path)
    folder = args.report or path.with_name(f"{path.name}.report")
    data = load_dataset(args.data, picture_side(settings), args.labels)
    if len(data.labels) < 2:
        raise GraspnetError(f"{args.data} has one class, {data.labels[0]}: training needs two")
    if args.split:
        training, validation, test = split(data, args.split, args.seed)
    else:
        (training, validation), test = hold_out(data, seed=args.seed), None
    command = recorded_command(args, ["train", args.network], _RECORDED)
    trained = train(settings, training, validation, args.seed, command)
    save_model(trained.model, path)
    draw_all(trained, test or validation, folder)
    save_settings(settings, folder / "settings.yaml")
    scores = {"validation_accuracy": trained.validation_accuracy}
    if test is not None:
        scores["test_accuracy"] = accuracy(trained.model, test)
    seconds = round(time.monotonic() - start, 1)
    told = ", ".join(f"{name.replace('_', ' ')} {score:.2%}" for name, score in scores.items())
    report(
        args,
        {"model": str(path), "seconds": seconds, **scores, "report": str(folder)},
        f"wrote {path} in {seconds:.0f} s, from {len(training)} pictures of {len(data.labels)} "
        f"classes; {told}; plots are in {folder}",
    )
