"""`graspnet bench grasp`."""

import argparse
from pathlib import Path

from tqdm import tqdm

from graspnet_ros.bench.cornell import AREA, evaluate, labelled_photos
from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.errors import GraspnetError
from graspnet_ros.grasping.photo import PhotoGrasper


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="cornell, or its parent")
    parser.add_argument("--step", type=at_least(1), default=1, metavar="N", help="every Nth photo")


def run(args: argparse.Namespace) -> None:
    inner = args.folder / "cornell"
    archive = (inner if inner.is_dir() else args.folder) / "cornell.zip"
    photos = tqdm(labelled_photos(archive, args.step), unit="photo", disable=None, leave=False)
    results = evaluate(PhotoGrasper(load_cell(args.cell)), photos)
    if not results:
        raise GraspnetError(f"{archive} holds no labelled photos")
    matched, share = sum(results), sum(results) / len(results)
    report(
        args,
        {"photos": len(results), "matched": matched, "accuracy": round(share, 4), "area": AREA},
        f"the top grasp matches a labelled one in {matched} of {len(results)} photos ({share:.1%})",
    )
