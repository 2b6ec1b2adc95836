"""The arguments of the commands that read a data set or write a model."""

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.settings import Settings, load_settings
from graspnet_ros.learning.trainer import check_network


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        metavar="DATA",
        help="class folders, object folders, the Washington RGB-D set or IDX files; or a zip",
    )
    parser.add_argument(
        "--labels", type=Path, metavar="CSV", help="a table that gives each folder its label"
    )


def settings_for(network: str, path: Path) -> Settings:
    settings = load_settings(path)
    if settings.architecture != network:
        raise GraspnetError(f"{path} is for {settings.architecture}, not {network}")
    try:
        check_network(settings)
    except GraspnetError as error:
        raise GraspnetError(f"cannot use the settings {path}: {error}") from None
    return settings


def check_output(path: Path) -> None:
    """Refuse, before any long work, a model file that could not be written."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise GraspnetError(f"cannot write the model {path}: name a file in a writable folder")


def recorded_command(args: argparse.Namespace, head: list[str], options: Sequence[str]) -> str:
    """For a model's metadata. Files go by their last names, which tell nothing of this machine."""
    words = ["graspnet", *head, args.data.absolute().name]
    for option in options:
        if (value := getattr(args, option)) is not None:
            words += [f"--{option}", value.name if isinstance(value, Path) else str(value)]
    return shlex.join(words).encode(errors="replace").decode()
