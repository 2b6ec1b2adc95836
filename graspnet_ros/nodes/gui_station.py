"""pick_place and the simulator as the page's `Station`. It shows others' requests too."""

import queue
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.nodes import topics
from graspnet_ros.nodes.base import BaseNode
from graspnet_ros.nodes.status import DONE, IDLE, KEPT, KILLED
from graspnet_ros.task.outcomes import Outcome, Result

ANSWERING, SHUFFLING = 2.5, 20.0
"""Seconds to wait for pick_place to answer, and for a new scene."""


@dataclass
class _Request:
    text: str
    serial: str = ""
    result: Result | None = None


class RosStation:
    def __init__(self, node: BaseNode, board: Board) -> None:
        self._node, self._board = node, board
        self._own, self._served = _Request(""), _Request("")
        """The page's last request, and the one that pick_place is serving."""
        self._requests = node.create_publisher(String, topics.REQUEST, 1)
        self._statuses = node.create_subscription(
            DiagnosticStatus, topics.STATUS, self._on_status, topics.latched(KEPT)
        )
        node.create_subscription(Bool, topics.STOPPED, self._on_stopped, topics.latched())
        self._stop, self._reset, self._shuffle = (
            node.create_client(Trigger, name)
            for name in (topics.STOP, topics.RESET, topics.SHUFFLE)
        )
        self.check()

    def fetch(self, request: str) -> Result:
        own = self._own = _Request(request)
        self._requests.publish(String(data=request))
        if not self._board.wait_for(lambda: own.serial, 4 * ANSWERING):
            raise GraspnetError(f"pick_place did not answer on {self._statuses.topic_name}")
        self._board.wait_for(lambda: own.result)
        assert own.result is not None
        return own.result

    def stop(self) -> None:
        self._call(self._stop, ANSWERING)

    def reset(self) -> None:
        self._call(self._reset, ANSWERING)

    def shuffle(self) -> None:
        self._call(self._shuffle, SHUFFLING)

    def check(self) -> None:
        """Tell the board who is there."""
        there = self._statuses.get_publisher_count() and self._requests.get_subscription_count()
        absent = "" if there else f"no pick_place node listens on {self._requests.topic_name}"
        self._board.update(absent=absent, simulated=self._shuffle.service_is_ready())
        if not self._statuses.get_publisher_count():
            self._abandon()

    def _call(self, client: Any, seconds: float) -> None:
        """rclpy's client is not thread-safe, so the executor makes the call."""
        answers: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def call() -> None:
            client.call_async(Trigger.Request()).add_done_callback(answers.put)

        self._node.spinner.create_task(call)
        try:
            answer = answers.get(timeout=seconds).result()
        except queue.Empty:
            raise GraspnetError(f"{client.service_name} did not answer") from None
        if not answer.success:
            raise GraspnetError(answer.message)

    def _on_stopped(self, stopped: Bool) -> None:
        self._board.update(stopped=stopped.data)

    def _on_status(self, status: DiagnosticStatus) -> None:
        values = {pair.key: pair.value for pair in status.values}
        serial, text, phase = values["serial"], values["request"], values["phase"]
        attempts, request = int(values["attempts"]), self._served
        if phase == IDLE or values.get("reason") == KILLED:  # the page may have said so already
            self._abandon()
            return
        with self._board.together():
            if serial != request.serial:
                ours = text == self._own.text and not self._own.serial
                request = self._own if ours else _Request(text)
                request.serial = serial
            if phase == DONE:
                outcome, seconds = Outcome(values["outcome"]), float(values["seconds"])
                self._end(request, Result(text, outcome, values["reason"], attempts, seconds))
                return
            if request is not self._served:
                self._served = request
                self._board.begin(text)
            grasp = tuple(map(float, values.get("grasp", "").split()))
            self._board.progress(phase, attempts, grasp or None)

    def _abandon(self) -> None:
        if (request := self._served).serial:
            self._end(request, Result(request.text, Outcome.FAULT, KILLED, 0, 0.0))

    def _end(self, request: _Request, result: Result) -> None:
        with self._board.together():
            request.result, begun = result, request is self._served
            if begun:
                self._served = _Request("")
            self._board.end(result, begun)
