"""How the task's thread waits for other nodes."""

import threading
import time
from collections.abc import Callable

from graspnet_ros.task.outcomes import Outcome, Setback

POLL = 0.01
BRIEF = 0.5
"""Seconds of a wait that a stop leaves alone, so that the arm can be seen to brake."""


class Patience:
    """Waits are timed by the wall, since simulated time may be what has stopped."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.stopping = threading.Event()
        """While it is set, any longer wait ends the request."""

    def pause(self) -> None:
        time.sleep(POLL)

    def until(self, condition: Callable[[], object]) -> bool:
        """Whether the condition came true in time."""
        began = time.monotonic()
        while not condition():
            waited = time.monotonic() - began
            if self.stopping.is_set() and waited > BRIEF:
                raise Setback(Outcome.STOPPED, "a stop was requested; reset to go on")
            if waited > self.seconds:
                return False
            self.pause()
        return True
