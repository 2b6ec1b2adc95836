"""Arguments of the commands that run a simulated cell."""

import argparse

from graspnet_ros.cli.output import at_least
from graspnet_ros.motion.planners import PLANNERS
from graspnet_ros.sim.embedded import SIMULATORS
from graspnet_ros.sim.scenes import DIFFICULTIES


def add_simulation_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, choices in (
        ("--sim", SIMULATORS),
        ("--planner", PLANNERS),
        ("--scene", DIFFICULTIES),
    ):
        first = next(iter(choices))
        parser.add_argument(flag, choices=list(choices), default=first, help=f"default: {first}")
    parser.add_argument("--seed", type=at_least(0), default=0, help="of the random scenes")
    parser.add_argument(
        "--no-background",
        dest="background",
        action="store_false",
        help="detect without a picture of the empty table",
    )
