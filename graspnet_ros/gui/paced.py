"""A simulator that keeps to the wall's clock, and shows itself on the board meanwhile."""

import math
import time
from types import SimpleNamespace
from typing import Any, cast

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.picture import Picture
from graspnet_ros.sim.embedded import EmbeddedCell
from graspnet_ros.sim.mujoco_sim import MujocoSim
from graspnet_ros.task.eyes import CameraEyes
from graspnet_ros.task.hardware import Camera
from graspnet_ros.task.pick_place import Progress
from graspnet_ros.task.watcher import Watcher

CAMERA_PERIOD, VIEW_PERIOD = 0.25, 0.08
"""Seconds between pictures while things move."""
LAG = 0.2
"""Seconds of delay that are made up for. A machine that falls further behind simulates slowly."""
HURRIED_PERIOD = 0.5
"""Seconds between pictures on such a machine."""


class Paced:
    """A `StandIn` for the embedded cell's MuJoCo."""

    watcher: Watcher

    def __init__(self, embedded: EmbeddedCell, board: Board) -> None:
        self._embedded, self._board = embedded, board
        self._sim = cast(MujocoSim, embedded.sim)
        self._start = -math.inf
        """When, by the wall's clock, simulated time was zero."""
        self.looked = self._viewed = -math.inf
        self._viewed_at: float | None = None
        """The simulated time that the view shows."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sim, name)

    def sleep(self, seconds: float) -> None:
        self._sim.sleep(seconds)
        late = time.monotonic() - self._start - self._sim.now()
        if late > LAG:
            self._start = time.monotonic() - self._sim.now() - LAG
        least = HURRIED_PERIOD if late > LAG / 2 else 0
        if time.monotonic() > self.looked + max(CAMERA_PERIOD, least):
            self.look()
        if time.monotonic() > self._viewed + max(VIEW_PERIOD, least):
            self.show_view()
        time.sleep(max(0, self._start + self._sim.now() - time.monotonic()))

    def progress(self, progress: Progress) -> None:
        grasp = progress.route and progress.route.grasp
        planned = (*grasp.center, grasp.angle, grasp.opening) if grasp else None
        self._board.progress(progress.phase, progress.attempt, planned)

    def look(self) -> None:
        """Through the task's own watcher, so that a number on the page is one that it knows."""
        embedded, board, taken = self._embedded, self._board, time.monotonic()
        if board.watched:
            instant = cast(Camera, SimpleNamespace(capture=self._sim.frame))
            eyes = CameraEyes(instant, self._sim, self.watcher, embedded.recognizer)
            try:
                sightings, trouble = eyes.look(self._sim.now()).sightings, ""
            except GraspnetError as error:  # such as a dark picture
                sightings, trouble = (), str(error)
            board.update(names=tuple(eyes.names()), trouble=trouble or embedded.recognizer.problem)
            board.show(Picture(self.watcher.view, sightings, taken))
            self.looked = time.monotonic()

    def show_view(self) -> None:
        if self._board.pages and self._viewed_at != self._sim.now():
            self._viewed_at = self._sim.now()
            self._board.show_view(self._sim.view(shadows=False))
            self._viewed = time.monotonic()
