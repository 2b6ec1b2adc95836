"""`graspnet evaluate`."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from graspnet_ros.cli.datasets import add_data_arguments
from graspnet_ros.cli.output import report
from graspnet_ros.cli.photos import photo_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.photo import PhotoGrasper
from graspnet_ros.learning.archive import Archive
from graspnet_ros.learning.evaluation import confusion
from graspnet_ros.learning.layouts import list_pictures
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.namer import Namer
from graspnet_ros.learning.pictures import name_picture
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.perception.images import read_image


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="FILE")
    add_data_arguments(parser)
    parser.add_argument("--draw", type=Path, metavar="PNG", help="draw the confusion matrix")


def _mismatch(args: argparse.Namespace, problem: object) -> GraspnetError:
    hint = "" if args.labels else "; if it was trained with --labels, give that here too"
    return GraspnetError(f"{args.data} does not match {args.model}: {problem}{hint}")


def _by_network(args: argparse.Namespace, model: Model) -> NDArray[np.int64]:
    data = load_dataset(args.data, model.network.side, args.labels, "test", model.framing)
    try:
        return confusion(model, data)
    except GraspnetError as error:
        raise _mismatch(args, error) from None


def _as_taught(args: argparse.Namespace, namer: Namer) -> NDArray[np.int64]:
    """Each picture is read at its full size, for the detector."""
    archive, labels = Archive(args.data), namer.labels
    entries, guess = list_pictures(archive, args.labels, "test"), PhotoGrasper(photo_cell(args))
    if strange := sorted({entry.label for entry in entries} - set(labels)):
        raise _mismatch(args, f"no object is called {strange[0]!r}, only: {', '.join(labels)}")
    counts = np.zeros((len(labels),) * 2, np.int64)
    for entry in tqdm(entries, "naming", unit="picture", disable=None, leave=False):
        naming = name_picture(namer, read_image(archive.open(entry.file)), guess.scale)
        counts[labels.index(entry.label), labels.index(naming.best)] += 1
    return counts


def run(args: argparse.Namespace) -> None:
    namer = Recognizer(args.model).current()
    taught = namer.taught.objects or namer.taught.renamed
    counts = _as_taught(args, namer) if taught else _by_network(args, namer.model)
    if args.draw:
        from graspnet_ros.learning.plots import draw_confusion  # takes a second to import

        draw_confusion(counts, namer.labels, args.draw)
    right, count = int(counts.trace()), int(counts.sum())
    record = {"accuracy": right / count, "count": count}
    report(
        args,
        record | {"labels": namer.labels, "confusion": counts.tolist()},
        f"{right} of {count} pictures are right ({right / count:.2%})",
    )
