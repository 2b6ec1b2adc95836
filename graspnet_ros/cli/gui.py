"""`graspnet gui`."""

import argparse
import sys
from contextlib import closing, suppress
from pathlib import Path

from graspnet_ros.cell import load_cell
from graspnet_ros.cli.output import at_least, report
from graspnet_ros.cli.simulation import add_simulation_arguments
from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.desk import Desk
from graspnet_ros.gui.live import LiveCell
from graspnet_ros.gui.server import HOST, PORT, Server
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.scenes import DIFFICULTIES
from graspnet_ros.sim.shuffling import shuffler


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default=HOST, help=f"default: {HOST}; any that others can reach needs a token")
    add("--port", type=at_least(0), default=PORT, help=f"default: {PORT}; 0 for any free one")
    add("--model", type=Path, metavar="FILE", help="the objects to know and teach; default: yours")
    add_simulation_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Serve until Ctrl-C."""
    if args.sim != "mujoco":
        raise GraspnetError("the page runs on MuJoCo; for Gazebo, use gazebo.launch.py gui:=true")
    cell, model = load_cell(args.cell), args.model or own_model()
    with (
        closing(Server(args.host, args.port)) as server,
        closing(EmbeddedCell(cell, args.sim, args.planner, model)) as embedded,
    ):
        board = Board(cell)
        scenes = shuffler(cell, DIFFICULTIES[args.scene], args.seed)
        live = LiveCell(embedded, board, scenes, args.background)
        with closing(Desk(board, live, model)) as desk, suppress(KeyboardInterrupt):
            server.start(board, desk)
            report(args, {"url": server.url}, f"the page is at {server.url}")
            print("Ctrl-C ends it", file=sys.stderr)
            live.run()
