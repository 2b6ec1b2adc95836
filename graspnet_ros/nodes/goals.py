"""An action client that another thread can command and poll."""

import threading
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.task import Future

from graspnet_ros.errors import GraspnetError
from graspnet_ros.nodes.base import BaseNode


@dataclass
class _Goal:
    message: Any
    handle: Any = None
    answer: Any = None
    cancelled: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class Goals:
    """One goal at a time. rclpy's client is not thread-safe, so the executor makes every call."""

    def __init__(self, node: BaseNode, kind: type, name: str) -> None:
        self._later, self._client = node.spinner.create_task, ActionClient(node, kind, name)
        self.name: str = node.resolve_topic_name(name)
        self._goal = _Goal(None)
        self._goal.ended.set()

    def served(self) -> bool:
        return bool(self._client.server_is_ready())

    def send(self, message: Any) -> None:
        self._goal = _Goal(message)
        self._later(self._send, self._goal)

    def done(self) -> bool:
        """Whether the goal has ended. Raises if it was rejected."""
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
        """Also cancels a goal that is yet to be accepted. Waits this long for it to end."""
        self._later(self._cancel, self._goal)
        self._goal.ended.wait(seconds)

    def _send(self, goal: _Goal) -> None:
        if goal.cancelled or goal is not self._goal:  # tasks do not run in order
            goal.ended.set()
        else:
            sent = self._client.send_goal_async(goal.message)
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
