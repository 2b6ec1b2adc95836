"""`graspnet predict`."""

import argparse
from pathlib import Path

from graspnet_ros.cli.output import report
from graspnet_ros.learning.evaluation import probabilities
from graspnet_ros.learning.framing import frame
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.perception.images import read_image


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="FILE")
    parser.add_argument("images", nargs="+", metavar="IMAGE")


def run(args: argparse.Namespace) -> None:
    model = load_model(args.model)
    for path in args.images:
        picture = frame(read_image(path), model.network.side, model.framing)
        scores = probabilities(model, picture[None])[0]
        label, score = model.labels[scores.argmax()], float(scores.max())
        known = score >= model.threshold
        report(
            args,
            {"image": path, "label": label, "score": round(score, 4), "known": known},
            f"{path}: {label} ({score:.0%}{'' if known else ', unsure'})",
        )
