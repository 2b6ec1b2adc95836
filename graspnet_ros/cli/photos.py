"""What the commands share that look for objects in photos."""

import argparse
from pathlib import Path

from graspnet_ros.cell import Cell, load_cell
from graspnet_ros.cell.file import users_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.detector import Detector
from graspnet_ros.perception.images import read_image
from graspnet_ros.perception.window import require_shape


def add_photo_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--background", type=Path, metavar="IMAGE", help="the empty table, from the same place")
    add("--area", type=int, nargs=4, metavar=("X0", "Y0", "X1", "Y1"), help="work area, in pixels")
    add(
        "--scale", type=float, metavar="MM", help="millimetres a pixel; default: as the cell's view"
    )


def given_scale(args: argparse.Namespace) -> float | None:
    """In metres a pixel."""
    if args.scale is not None and not 0.001 <= args.scale <= 100:
        raise GraspnetError("--scale must be from 0.001 to 100 millimetres a pixel")
    return None if args.scale is None else float(args.scale) / 1000


def photo_cell(args: argparse.Namespace) -> Cell:
    """The given one, else the one that `graspnet calibrate` saved, else the shipped one."""
    if args.cell is None and users_cell().exists():
        own = load_cell(users_cell())
        if own.camera.calibrated:
            return own
    return load_cell(args.cell)


def photo_detector(args: argparse.Namespace, first: str) -> Detector:
    """For photos like the `first`."""
    background = None
    if args.background:  # a wrong size comes first, or the area would get the blame
        background = read_image(args.background)
        require_shape(background, "the background", read_image(first).shape)
    return Detector(background, args.area and tuple(args.area))
