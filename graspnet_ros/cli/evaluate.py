"""`graspnet evaluate`."""

import argparse
from pathlib import Path

from graspnet_ros.cli.datasets import add_data_arguments
from graspnet_ros.cli.output import report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.evaluation import confusion
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.model_file import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="FILE")
    add_data_arguments(parser)
    parser.add_argument("--draw", type=Path, metavar="PNG", help="draw the confusion matrix")


def run(args: argparse.Namespace) -> None:
    model = load_model(args.model)
    data = load_dataset(args.data, model.network.side, args.labels, "test", model.framing)
    try:
        counts = confusion(model, data)
    except GraspnetError as error:
        hint = "" if args.labels else "; if it was trained with --labels, give that here too"
        raise GraspnetError(f"{args.data} does not match {args.model}: {error}{hint}") from None
    if args.draw:
        from graspnet_ros.learning.plots import draw_confusion  # takes a second to import

        draw_confusion(counts, model.labels, args.draw)
    right, count = int(counts.trace()), len(data)
    record = {"accuracy": right / count, "count": count}
    report(
        args,
        record | {"labels": model.labels, "confusion": counts.tolist()},
        f"{right} of {count} pictures are right ({right / count:.2%})",
    )
