"""An action client that another thread can command and poll."""

import threading
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.task import Future

from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.servers import Server


@dataclass(eq=False)
class _Goal:
    message: Any
    handle: Any = None
    answer: Any = None
    cancelled: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class Goals:
    """A new goal replaces the last. rclpy is not thread-safe, so the executor makes every call."""

    def __init__(self, node: BaseNode, server: Server) -> None:
        self._later, self.server, self.name = node.spinner.create_task, server, server.name
        self._goal = _Goal(None)
        self._goal.ended.set()
        self._sent: list[_Goal] = []

    def send(self, message: Any) -> None:
        self._goal = goal = _Goal(message)
        self._sent = [*self._unsettled(), goal]
        self._later(self._send, goal)

    def done(self) -> bool:
        """Whether the newest goal has ended. Raises if it was rejected."""
        goal = self._goal
        ended = goal.ended.is_set()
        if ended and goal.handle is not None and not goal.handle.accepted:
            raise GraspnetError(f"{self.name} rejected the goal: see that controller's log")
        return ended

    def failure(self) -> Any:
        """The result of a goal that has ended without success, else None."""
        answer = self._goal.answer
        return answer.result if answer and answer.status != GoalStatus.STATUS_SUCCEEDED else None

    def cancel(self, seconds: float = 0.0) -> None:
        """Cancel every goal that may still run, accepted or not. Waits this long for their end."""
        goals, deadline = self._unsettled(), time.monotonic() + seconds
        for goal in goals:
            self._later(self._cancel, goal)
        for goal in goals:
            goal.ended.wait(max(0.0, deadline - time.monotonic()))

    def _unsettled(self) -> list[_Goal]:
        """An accepted goal has replaced all before it, and a rejected one none."""
        accepted = [n for n, goal in enumerate(self._sent) if goal.handle and goal.handle.accepted]
        return [g for g in self._sent[max(accepted, default=0) :] if not g.ended.is_set()]

    def _send(self, goal: _Goal) -> None:
        if goal.cancelled or goal is not self._goal:  # tasks do not run in order
            goal.ended.set()
        else:
            sent = self.server.client.send_goal_async(goal.message)
            sent.add_done_callback(partial(self._on_response, goal))

    def _cancel(self, goal: _Goal) -> None:
        goal.cancelled = True
        if goal.handle is not None and not goal.ended.is_set():
            goal.handle.cancel_goal_async()

    def _on_response(self, goal: _Goal, response: Future) -> None:
        goal.handle = response.result()
        if not goal.handle.accepted:
            goal.ended.set()
            return
        goal.handle.get_result_async().add_done_callback(partial(self._on_result, goal))
        if goal.cancelled:
            self._cancel(goal)

    def _on_result(self, goal: _Goal, answer: Future) -> None:
        goal.answer = answer.result()
        goal.ended.set()
