"""What all nodes share: parameters, subscriptions that cost nothing until read, and spinning."""

import math
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.time_source import CLOCK_TOPIC

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError

Value = TypeVar("Value", bool, int, float, str)
REPEAT = 10.0
"""Seconds before the same warning is logged again."""
_LENIENT = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class _OnDemand(ReentrantCallbackGroup):
    """The executor leaves these subscriptions to `BaseNode.catch_up`."""

    def can_execute(self, entity: object) -> bool:
        return False


class BaseNode(Node):
    """A simulator's clock and a controller's joint states may come a thousand times a second.

    Waking rclpy for each would take a whole core. So they are read `on_demand`: they wait in
    their DDS queues, and are never staler than each other when `catch_up` has delivered them.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._on_demand = _OnDemand()
        for subscription in self.subscriptions:
            if subscription.topic == CLOCK_TOPIC:
                self.on_demand(subscription)
        self.spinner = SingleThreadedExecutor()
        self.spinner.add_node(self)
        self._warned = ("", -math.inf)
        self.cell = load_cell(self.path_parameter("cell", "The cell file; empty for the shipped."))

    def parameter(self, name: str, default: Value, description: str, kind: Any = None) -> Value:
        """Declare and read a parameter. `kind` narrows its type, as pydantic's `PositiveFloat`."""
        about = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
        given = self.declare_parameter(name, default, about).value
        try:
            return TypeAdapter(kind or type(default), config=_LENIENT).validate_python(given)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].lower()
            raise GraspnetError(f"parameter {name} is {given!r}: {problem}") from None

    def path_parameter(self, name: str, description: str) -> Path | None:
        given = self.parameter(name, "", description)
        return Path(given).expanduser() if given else None

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """A timer on the wall's clock, which runs whether or not simulated time does."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def on_demand(self, subscription: Any) -> None:
        """Leave a subscription's messages waiting until `catch_up`."""
        # Its QoS events go too: in Fast DDS, an unread message keeps waking whoever awaits those.
        subscription.callback_group = self._on_demand
        for event in subscription.event_handlers:
            event.callback_group = self._on_demand

    def catch_up(self) -> None:
        """Deliver the waiting messages of the `on_demand` subscriptions, on this thread."""
        for subscription in self.subscriptions:
            if subscription.callback_group is self._on_demand:
                with (handle := subscription.handle):
                    for _ in range(subscription.qos_profile.depth):
                        if (taken := handle.take_message(subscription.msg_type, False)) is None:
                            break
                        subscription.callback(taken[0])

    def now(self) -> float:
        """Seconds, on the clock that `use_sim_time` selects."""
        self.catch_up()
        return float(self.get_clock().now().nanoseconds / 1e9)

    def warn(self, text: str) -> None:
        last, when = self._warned
        if text != last or time.monotonic() > when + REPEAT:
            self._warned = (text, time.monotonic())
            self.get_logger().warning(text)

    def spin_until(self, done: Callable[[], bool]) -> None:
        """A callback that fails costs its message, never the node."""
        while not done() and self.context.ok():
            try:
                self.spinner.spin_once(0.05)  # a signal is seen only between two waits
            except GraspnetError as error:
                self.warn(str(error))
            except Exception:
                self.warn(traceback.format_exc())

    def close(self) -> None:
        """Tidy up at the end, while messages can still be sent."""
