"""The life of a node's process: its environment, its signals and its exit status."""

import importlib
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event

from graspnet_ros.errors import GraspnetError

ENVIRONMENT = {
    "FASTRTPS_DEFAULT_PROFILES_FILE": str(Path(__file__).with_name("fastdds.xml")),
    # The arrays are small, and a thread pool in each node would only fight the other nodes.
    "OMP_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}
"""Defaults; a value that the user has set is kept."""


def run(module: str, name: str) -> int:
    """Run a `BaseNode` until SIGINT or SIGTERM. A user's mistake gives one message and status 2."""
    _on_signal(lambda: os._exit(0))  # nothing needs tidying, and extensions hate being interrupted
    os.environ.update(ENVIRONMENT | dict(os.environ))
    try:
        import rclpy

        make = getattr(importlib.import_module(f"graspnet_ros.nodes.{module}"), name)
    except ModuleNotFoundError as error:
        print(f"{error}: source ROS 2 Jazzy, and run `make ros` in the checkout", file=sys.stderr)
        return 2
    ending = Event()
    try:
        # rclpy's own handler would close DDS before a goal could be cancelled.
        rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    except RuntimeError as error:
        print(error, file=sys.stderr)
        return 2
    try:
        _on_signal(lambda: sys.exit(0))  # MoveIt may take long to start
        node = make()
        _on_signal(ending.set)
        try:
            node.spin_until(ending.is_set)
        finally:
            node.close()
            node.destroy_node()
    except GraspnetError as error:
        rclpy.logging.get_logger(module.removesuffix("_node")).fatal(str(error))
        return 2
    finally:
        rclpy.shutdown()
    return 0


def _on_signal(action: Callable[[], object]) -> None:
    """Only the first signal counts: under `ros2 launch`, one Ctrl-C arrives twice."""
    numbers = (signal.SIGINT, signal.SIGTERM)

    def handle(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        action()

    for number in numbers:
        signal.signal(number, handle)
