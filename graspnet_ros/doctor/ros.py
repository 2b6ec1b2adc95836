"""Checks of the running ROS system, if there is one."""

import importlib.util
import os
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from graspnet_ros.doctor.findings import Failed, Finding, Skipped, examine
from graspnet_ros.doctor.workplace import Workplace
from graspnet_ros.nodes.running import ENVIRONMENT

if TYPE_CHECKING:
    from graspnet_ros.doctor.node import DoctorNode

DEPENDENCIES = "source ROS 2 Jazzy, then run `rosdep install -y --from-paths .` and `make ros`"


class Ros:
    """It joins the graph when it is made, so that other checks can run during discovery."""

    def __init__(self, workplace: Workplace, namespace: str, stack: ExitStack) -> None:
        self._node: DoctorNode | None = None
        fix = "check ROS_DOMAIN_ID and RMW_IMPLEMENTATION, and that --namespace is like /cell_a"
        self._joined = examine("ROS", lambda: self._join(workplace, namespace, stack), fix)

    def examine(self, seconds: float) -> Iterator[Finding]:
        yield self._joined
        if self._node is not None:
            yield from self._node.examine(seconds)

    def _join(self, workplace: Workplace, namespace: str, stack: ExitStack) -> str:
        if importlib.util.find_spec("rclpy") is None:
            if "AMENT_PREFIX_PATH" in os.environ:
                fix = "run `make ros`, and use .venv-ros/bin/graspnet"
                raise Failed("ROS is sourced, but this Python does not find rclpy", fix)
            raise Skipped("it is not installed or not sourced; only the launch files need it")
        os.environ.update(ENVIRONMENT | dict(os.environ))
        try:
            import rclpy

            from graspnet_ros.doctor.node import DoctorNode
        except ImportError as error:
            raise Failed(f"a ROS package cannot be loaded: {error}", DEPENDENCIES) from None
        cell, words = workplace.needed(), ["--ros-args", "-r", f"__ns:=/{namespace.strip('/')}"]
        rclpy.init(args=words, signal_handler_options=rclpy.SignalHandlerOptions.NO)
        stack.callback(rclpy.shutdown)
        self._node = node = DoctorNode(cell, workplace.real)
        stack.callback(node.destroy_node)
        return f"listening on domain {node.context.get_domain_id()}, in {node.get_namespace()}"
