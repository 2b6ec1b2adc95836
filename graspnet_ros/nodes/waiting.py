"""How the task's thread waits for other nodes."""

import threading
import time
from collections.abc import Callable

from graspnet_ros.task.outcomes import Outcome, Setback

POLL = 0.01


class Patience:
    """Waits are timed by the wall, since simulated time may be what has stopped."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.stopping = threading.Event()
        """While it is set, every wait ends the request."""

    def pause(self) -> None:
        if self.stopping.wait(POLL):
            raise Setback(Outcome.STOPPED, "a stop was requested; reset to go on")

    def until(self, condition: Callable[[], object]) -> bool:
        """Whether the condition came true in time."""
        deadline = time.monotonic() + self.seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            self.pause()
        return True
