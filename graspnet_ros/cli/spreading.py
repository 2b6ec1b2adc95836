"""Arguments of the commands that spread their jobs over workers."""

import argparse
import os

from graspnet_ros.cli.output import at_least


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        type=at_least(1),
        default=min(cores or 1, 8),
        metavar="N",
        help="local processes (default: %(default)s)",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead")
