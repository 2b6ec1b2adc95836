"""Carries out the pages' commands: one job at a time, and a stop at any time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui import commands
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.clearing import Clearing
from graspnet_ros.gui.picture import STALE, Picture, title
from graspnet_ros.gui.station import Station
from graspnet_ros.learning import teaching
from graspnet_ros.learning.views import View
from graspnet_ros.task.outcomes import Outcome
from graspnet_ros.task.sight import Sighting


class Desk:
    def __init__(self, board: Board, station: Station, model: Path) -> None:
        """`model` is the file that the cell's recognizer follows."""
        self._board, self._station, self._model = board, station, model
        self._working, self._stop = threading.Lock(), threading.Event()
        self._shuffled = 0.0
        self._mover: threading.Thread | None = None

    def obey(self, command: commands.Command) -> None:
        """Returns once a motion has been begun, or anything else is done. Raises if refused."""
        if command.do == "stop":
            self._stop.set()
            self._station.stop()
            return
        with ExitStack() as job:
            job.enter_context(self._alone())
            if motion := self._begin(command):
                work = partial(self._move, motion, job.pop_all())
                self._mover = threading.Thread(target=work, daemon=True)
                self._mover.start()

    def close(self) -> None:
        """Begin no further request, and give the one under way a moment to end."""
        self._stop.set()
        if self._mover is not None:
            self._mover.join(0.5)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self._board.state.request or not self._working.acquire(blocking=False):
            raise GraspnetError("the cell is busy: wait until it has finished")
        try:
            self._stop.clear()
            yield
        finally:
            with self._board.together():  # a page that is told of the end may begin at once
                self._board.update(job="")
                self._working.release()

    def _move(self, motion: Callable[[], object], job: ExitStack) -> None:
        with job:
            try:
                motion()
            except GraspnetError as error:
                self._board.note(self._board.state.job, Outcome.FAULT, str(error))

    def _begin(self, command: commands.Command) -> Callable[[], object] | None:
        """Do what is quick. Returns the motion that is left, if there is any."""
        board, station = self._board, self._station
        match command:
            case commands.Fetch(what=what):
                picture = self._ready(command)
                if isinstance(what, commands.Clicked):
                    what = f"#{_find(what, picture).number}"
                elif what not in board.state.names:
                    raise GraspnetError(f"no object is called {what!r}")
                board.update(job="Fetching")
                return lambda: station.fetch(f"{what} -> {command.place}")
            case commands.Clear():
                if not (picture := self._ready(command)).sightings:
                    raise GraspnetError("the camera sees nothing on the table")
                board.update(job="Clearing the table")
                return lambda: Clearing(board, station, command.place, self._stop).run(picture)
            case commands.Teach():
                self._teach(command)
            case commands.Rename():
                teaching.rename(self._model, command.name, command.to)
                board.note(command.name, "renamed", f"it is now called {command.to.strip()}")
            case commands.Forget():
                teaching.forget(self._model, command.name)
                board.note(command.name, "forgotten", "it is an unknown object again")
            case commands.Plain(do="reset"):
                station.reset()
            case commands.Plain(do="shuffle"):
                self._require_going()
                board.update(job="Shuffling")
                station.shuffle()
                self._shuffled = time.monotonic()
        return None

    def _teach(self, command: commands.Teach) -> None:
        board, picture = self._board, self._fresh(command.seen)
        sighting = _find(command.what, picture)
        board.update(job="Learning")
        view = View.of(picture.image, sighting.detection, board.camera.scale)
        lesson = teaching.teach(self._model, command.name, [view], command.height)
        reason = (
            f"learnt from {title(sighting)}; it has {lesson.views} view{'s' * (lesson.views > 1)}"
        )
        if lesson.resembles:
            reason += f", and looks much like {', '.join(lesson.resembles)}"
        board.note(lesson.label, "taught", reason)

    def _require_going(self) -> None:
        if self._board.state.stopped:
            raise GraspnetError("the arm is stopped: press Reset to go on")

    def _ready(self, command: commands.Fetch | commands.Clear) -> Picture:
        self._require_going()
        if self._board.state.absent:
            raise GraspnetError(self._board.state.absent)
        if command.place not in self._board.state.places:
            raise GraspnetError(f"no place is called {command.place!r}")
        return self._fresh(command.seen)

    def _fresh(self, seen: float) -> Picture:
        """The newest picture, if the one that the person looked at was a recent one."""
        picture, oldest = self._board.picture, max(time.monotonic() - STALE, self._shuffled)
        if picture is None or not oldest < seen <= picture.taken:
            raise GraspnetError("the picture was out of date, so nothing was done")
        return picture


def _find(clicked: commands.Clicked, picture: Picture) -> Sighting:
    """A number alone is not enough: a restarted detector gives it to another object."""
    for sighting in picture.near(clicked.center):
        if sighting.number == clicked.number:
            return sighting
    raise GraspnetError(f"#{clicked.number} is no longer where it was: choose it again")
