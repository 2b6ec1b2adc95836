"""The embedded cell as a `Station`."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.paced import Paced
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.world import Scene
from graspnet_ros.task.outcomes import Outcome, Result

Answer = TypeVar("Answer")
SETTLING = 1.5
"""Simulated seconds after a job in which something may still fall, roll or brake."""
RESTING = 1.0
"""Seconds between the pictures of a cell at rest, in which no time is simulated."""
_TICK, _WAKING = 0.02, 0.1


class LiveCell:
    """OpenGL belongs to the thread that made `embedded`, so that one must `run` it."""

    def __init__(
        self,
        embedded: EmbeddedCell,
        board: Board,
        scenes: Callable[[], Scene],
        background: bool = True,
    ) -> None:
        self._embedded, self._board = embedded, board
        self._scenes, self._background = scenes, background
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._swapping, self.ending = threading.Lock(), threading.Event()
        self._lay_out()
        board.update(simulated=True)

    def fetch(self, request: str) -> Result:
        return self._on_own_thread(partial(self._fetch, request))

    def stop(self) -> None:
        with self._swapping:
            self._task.stop()
            self._board.update(stopped=True)

    def reset(self) -> None:
        with self._swapping:
            if not self._task.reset():
                raise GraspnetError("a request has not ended yet")
            self._board.update(stopped=False)

    def shuffle(self) -> None:
        self._on_own_thread(self._lay_out)

    def run(self) -> None:
        """Simulate until `ending` is set. A cell at rest that nobody watches costs nothing."""
        try:
            while not self.ending.is_set():
                self._tick()
        finally:
            self.ending.set()

    def _tick(self) -> None:
        paced = self._paced
        if moving := paced.now() < self._at_rest:
            paced.sleep(_TICK)
        elif time.monotonic() > paced.looked + RESTING:
            paced.look()
            paced.show_view()
        try:
            job, answer = self._jobs.get(timeout=0 if moving else _WAKING)
        except queue.Empty:
            return
        try:
            answer.set_result(job())
        except GraspnetError as error:
            answer.set_exception(error)

    def _on_own_thread(self, job: Callable[[], Answer]) -> Answer:
        answer: Future[Answer] = Future()
        self._jobs.put((job, answer))
        while not wait([answer], _WAKING).done:
            if self.ending.is_set():
                raise GraspnetError("the simulator was shut down")
        return answer.result()

    def _lay_out(self) -> None:
        paced = Paced(self._embedded, self._board)
        task = self._embedded.start(self._scenes(), self._background, paced)
        with self._swapping:
            self._paced, self._task, self._at_rest = paced, task, paced.now()
            if self._board.state.stopped:
                task.stop()

    def _fetch(self, request: str) -> Result:
        self._board.begin(request)
        try:
            result = self._task.fetch(request)
        except Exception as error:  # even a bug leaves no request unanswered
            result = Result(request, Outcome.FAULT, f"internal error: {error!r}", 0, 0.0)
        self._at_rest = self._paced.now() + SETTLING
        with self._swapping:
            self._board.update(stopped=self._task.stopped)
        self._board.end(result)
        return result
