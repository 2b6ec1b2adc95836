"""Clearing the table, one request at a time."""

import threading
import time

from graspnet_ros.errors import GraspnetError
from graspnet_ros.gui.board import Board
from graspnet_ros.gui.picture import STALE, Picture, title
from graspnet_ros.gui.station import Station
from graspnet_ros.task.outcomes import Outcome
from graspnet_ros.task.sight import Sighting

_ENDING = (Outcome.STOPPED, Outcome.FAULT, Outcome.BUSY)


class Clearing:
    """Fetches the objects of one picture. What comes into view later, a hand perhaps, is left."""

    def __init__(self, board: Board, station: Station, place: str, stop: threading.Event) -> None:
        self._board, self._station, self._place, self._stop = board, station, place, stop
        self._placed = 0

    def run(self, first: Picture) -> None:
        """The history gets each outcome, and then a summary."""
        total, outcome, rest = len(self._astray(first)), "unfinished", ""
        try:
            if left := ", ".join(map(title, self._astray(self._fetch_all(first)))):
                rest = f"still in view: {left}"
            elif self._placed < total:
                rest = "the camera no longer sees the others"
            else:
                outcome = "cleared"
        except GraspnetError as error:
            stopped = self._stop.is_set() or self._board.state.stopped
            outcome, rest = ("stopped", "") if stopped else ("unfinished", str(error))
        tally = f"placed {self._placed} of {total} in {self._place}"
        self._board.note("the table", outcome, f"{tally}; {rest}" if rest else tally)

    def _astray(self, picture: Picture) -> list[Sighting]:
        """The objects that are not in the place yet: it may be a spot within view."""
        place, locate = self._board.cell.places[self._place], self._board.camera.locate
        return [s for s in picture.sightings if not place.contains(*locate(s.detection.center))]

    def _fetch_all(self, first: Picture) -> Picture:
        """Known objects go first. A blocked one is tried again once a neighbour has gone."""
        waiting, now = sorted(self._astray(first), key=lambda s: s.label is None), first
        while waiting:
            before, blocked = self._placed, []
            for wanted in waiting:
                if found := _find(wanted, now):
                    if self._fetch(found) == Outcome.BLOCKED:
                        blocked.append(wanted)
                    now = self._next_picture()
            waiting = blocked if self._placed > before else []
        return now

    def _fetch(self, sighting: Sighting) -> Outcome:
        if self._stop.is_set():
            raise GraspnetError("a stop was requested")
        result = self._station.fetch(f"#{sighting.number} -> {self._place}")
        if result.outcome in _ENDING:
            raise GraspnetError(result.reason)
        self._placed += result.outcome == Outcome.PLACED
        return result.outcome

    def _next_picture(self) -> Picture:
        board, since = self._board, time.monotonic()
        board.wait_for(lambda: board.picture and board.picture.taken >= since, STALE)
        if (picture := board.picture) is None or picture.taken < since:
            raise GraspnetError(board.state.trouble or "the camera gives no new picture")
        return picture


def _find(wanted: Sighting, now: Picture) -> Sighting | None:
    """An object that was nudged, or lost for a frame, has a new number in about its old place."""
    numbered = (s for s in now.sightings if s.number == wanted.number)
    alike = (s for s in now.near(wanted.detection.center) if s.label == wanted.label)
    return next(numbered, None) or next(alike, None)
