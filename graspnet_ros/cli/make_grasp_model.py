"""`graspnet make-grasp-model`."""

import argparse
import time
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from graspnet_ros.cell import load_cell
from graspnet_ros.cli.datasets import check_output
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.model_file import save_model
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL
from graspnet_ros.learning.settings import Variation
from graspnet_ros.learning.trainer import train
from graspnet_ros.resources import shipped
from graspnet_ros.sim.grasp_scenes import grasp_scene
from graspnet_ros.sim.training_crops import render_crops

SETTINGS = DLNet.presets["default"].changed(
    network={"units": 96, "colour": False, "sized": True},
    schedule={"rate": 0.003, "batch_size": 128, "least_steps": 0, "most_steps": None},
    variation=asdict(Variation(turn=0.05, shift=0.02, stretch=0.03, light=0.4, mirror=1)),
)
"""A crop is upright and fills its square already, so little but its light is varied."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="default: replace the shipped model")
    for name, least, default in (("--scenes", 2, 200), ("--epochs", 1, 5), ("--seed", 0, 0)):
        add(name, type=at_least(least), default=default, metavar="N", help=f"default: {default}")


def run(args: argparse.Namespace) -> None:
    start, cell = time.monotonic(), load_cell(args.cell)
    path, labels = args.output or shipped(GRASP_TYPE_MODEL), tuple(map(str, GraspType))
    check_output(path)
    command = (
        f"graspnet make-grasp-model --scenes {args.scenes} --epochs {args.epochs} "
        f"--seed {args.seed}" + (f" --cell {args.cell.name}" if args.cell else "")
    )
    lay = partial(grasp_scene, cell)
    data = render_crops(cell, labels, lay, args.scenes, args.seed, 1, DLNet.side)
    training, validation = data.select(data.targets != data.other).split(0.1)
    settings = SETTINGS.changed(schedule={"epochs": args.epochs})
    trained = train(settings, training, validation, args.seed, command)
    save_model(replace(trained.model, threshold=0.0), path)  # every object has a type
    accuracy, seconds = trained.validation_accuracy, round(time.monotonic() - start, 1)
    record = {"model": str(path), "seconds": seconds, "validation_accuracy": accuracy}
    report(args, record, f"wrote {path} in {seconds:.0f} s; validation accuracy {accuracy:.2%}")
