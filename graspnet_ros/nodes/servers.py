"""Finding a driver's action server, whichever of several types it has."""

import math
import time
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient, get_action_names_and_types
from rclpy.clock import Clock, ClockType
from rclpy.task import Future

from graspnet_ros.nodes.base import BaseNode

ASK_AGAIN = 2.0
"""Seconds. A server's first answer is lost if it has yet to discover its client."""


class Server:
    """Once it is found, `kind` is its type, one of `kinds`, and `client` talks to it.

    With `take_over`, what it is doing then is cancelled: a node that has died may have begun it.
    """

    def __init__(self, node: BaseNode, name: str, *kinds: type, take_over: bool = False) -> None:
        self._node, self.name = node, str(node.resolve_topic_name(name))
        self._kinds = {f"control_msgs/action/{kind.__name__}": kind for kind in kinds}
        self.kind: Any = None
        self.client: Any = None
        self._cleared, self._asked = Future(), -math.inf
        if take_over:
            self._canceller = node.create_client(CancelGoal, f"{self.name}/_action/cancel_goal")
        else:
            self._cleared.set_result(None)
        self._timer = node.create_timer(
            0.1, self._find, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )

    def problem(self) -> str:
        """Why no goal may be sent; empty if one may."""
        if self._node.count_publishers(f"{self.name}/_action/status") > 1:
            return f"several controllers serve {self.name}: does a simulator run beside a real arm?"
        if self.client and self.client.server_is_ready() and self._cleared.done():
            return ""
        others = ", ".join(name for name in self._offered() if name != self.name)
        hint = f". The cell file's `action` can name another: {others}" if others else ""
        return f"no controller serves the action {self.name} as {' or '.join(self._kinds)}{hint}"

    def _offered(self) -> dict[str, type]:
        actions, known = get_action_names_and_types(self._node), self._kinds
        return {name: known[kind] for name, kinds in actions for kind in kinds if kind in known}

    def _find(self) -> None:
        if self.client is None:
            if kind := self._offered().get(self.name):
                self.kind, self.client = kind, ActionClient(self._node, kind, self.name)
        elif self._cleared.done():
            self._timer.cancel()
        elif self._canceller.service_is_ready() and time.monotonic() > self._asked + ASK_AGAIN:
            self._asked = time.monotonic()
            self._cleared = self._canceller.call_async(CancelGoal.Request())  # no id: every goal
