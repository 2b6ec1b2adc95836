"""`graspnet predict`."""

import argparse
from pathlib import Path

from graspnet_ros.cli.output import report
from graspnet_ros.cli.photos import photo_cell
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.learning.framing import detail
from graspnet_ros.learning.pictures import name_picture
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.images import read_image


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="FILE")
    parser.add_argument("images", nargs="+", metavar="IMAGE")


def run(args: argparse.Namespace) -> None:
    namer, guess = Recognizer(args.model).current(), PhotoGrasper(photo_cell(args)).scale
    least = None if namer.matcher else detail(namer.model.network.side, namer.model.framing)
    for path in args.images:
        naming = name_picture(namer, read_image(path, least), guess)
        label, score, known = naming.best, naming.score, naming.label is not None
        report(
            args,
            {"image": path, "label": label, "score": round(score, 4), "known": known},
            f"{path}: {label} ({score:.0%}{'' if known else ', unsure'})",
        )
