"""`graspnet doctor`."""

import argparse
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from graspnet_ros.cli.output import at_least, report
from graspnet_ros.doctor.installation import examine_installation
from graspnet_ros.doctor.ros import Ros
from graspnet_ros.doctor.workplace import Workplace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--real", action="store_true", help="it is for a real arm; a calibrated cell implies this")
    add("--camera", metavar="SOURCE", help="open this camera, by its number or device, or a video")
    add("--model", type=Path, metavar="FILE", help="taught objects other than your default ones")
    add("--namespace", default="/", metavar="NAME", help="of the running ROS nodes")
    add("--wait", type=at_least(1), default=3, metavar="S", help="for ROS topics; default: 3 s")


def run(args: argparse.Namespace) -> int:
    """Status 1 if a check failed. Nothing is moved or changed."""
    workplace, failed = Workplace(args.cell, args.camera, args.real), False
    with ExitStack() as stack:
        ros = Ros(workplace, args.namespace, stack)
        checks = examine_installation(args.model), workplace.examine(), ros.examine(args.wait)
        for finding in chain(*checks):
            report(args, asdict(finding), str(finding))
            failed |= finding.status == "failed"
    return int(failed)
