"""All that the pages show. Any thread may write, and only the newest of each part is kept."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Image
from graspnet_ros.cell import Cell
from graspnet_ros.gui.picture import STALE, Picture, as_jpeg, title
from graspnet_ros.perception.camera import CameraModel
from graspnet_ros.perception.drawing import pads
from graspnet_ros.task.outcomes import Result

HISTORY = 100
"""Outcomes that are kept."""


@dataclass(frozen=True)
class State:
    places: tuple[str, ...]
    spots: dict[str, list[Any]]
    """The corners, in pixels, of each place that is a spot on the table."""
    names: tuple[str, ...] = ()
    """That can be asked for."""
    simulated: bool = False
    """Whether the scene can be shuffled."""
    stopped: bool = False
    trouble: str = ""
    """Why there are no pictures or names, if that is known."""
    absent: str = ""
    """Why no request can be served, if none can."""
    job: str = ""
    """What a page has begun, in words."""
    request: str = ""
    """What is being fetched, whoever asked for it."""
    phase: str = ""
    attempt: int = 0
    grasp: list[Any] | None = None
    """The two ends of each pad, in pixels."""
    stale: float = STALE


class Board:
    def __init__(self, cell: Cell) -> None:
        self.cell, self.camera = cell, CameraModel(cell)
        spots = {name: self._pixels(p.corners) for name, p in cell.places.items() if p.spot}
        self.state = State(tuple(cell.places), spots)
        self.picture: Picture | None = None
        self.view: str | None = None
        """The simulated arm, as a data URL."""
        self.history: tuple[dict[str, object], ...] = ()
        """The newest first."""
        self.pages = 0
        """How many are open and visible."""
        self.listeners: list[Callable[[], object]] = []
        """Each is called on every change, by the thread that made it, and must not wait."""
        self._changed, self._serials = threading.Condition(), count(1)
        self._request = ""

    @property
    def watched(self) -> bool:
        """Whether pictures are of use to anyone."""
        return bool(self.pages or self.state.job)

    def update(self, **changes: Any) -> None:
        with self._changed:
            if (state := replace(self.state, **changes)) != self.state:
                self._set(state=state)

    def count_page(self, change: int) -> None:
        """An old picture is no sign of a lost camera if nobody has been watching."""
        with self._changed:
            self._set(picture=self.picture if self.watched else None, pages=self.pages + change)

    def show(self, picture: Picture | None) -> None:
        self._set(picture=picture)

    def show_view(self, image: Image | None) -> None:
        self._set(view=None if image is None else as_jpeg(image))

    def begin(self, request: str) -> None:
        self._request = self._in_words(request)
        self.update(request=self._request, phase="accepted", attempt=0, grasp=None)

    def progress(self, phase: str, attempt: int, grasp: tuple[float, ...] | None) -> None:
        """`grasp` is the x, y, angle and opening of the planned one, in the base frame."""
        pixels = None
        if grasp is not None:
            x, y, angle, opening = grasp
            pixels = self._pixels(pads((x, y), angle, opening, self.cell.gripper.finger_width))
        self.update(phase=phase, attempt=attempt, grasp=pixels)

    def end(self, result: Result, begun: bool = True) -> None:
        """A request that was turned away has not `begun`: the one under way goes on."""
        what = self._request if begun else self._in_words(result.request)
        more = {"attempts": result.attempts, "seconds": round(result.seconds, 1)}
        self.note(what, result.outcome, result.reason, **more)
        if begun:
            self.update(request="", phase="", attempt=0, grasp=None)

    def note(self, what: str, outcome: str, reason: str, **more: object) -> None:
        """Add to the history."""
        with self._changed:
            entry = {"serial": next(self._serials), "what": what, "outcome": outcome}
            self._set(history=(entry | {"reason": reason} | more, *self.history[: HISTORY - 1]))

    def together(self) -> AbstractContextManager[object]:
        """Within this, no other thread changes anything."""
        return self._changed

    def wait_for(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Whether some change made the condition true in time."""
        with self._changed:
            return bool(self._changed.wait_for(condition, seconds))

    def _pixels(self, on_table: ArrayLike) -> list[Any]:
        points = np.insert(np.asarray(on_table, float), 2, self.cell.table.height, axis=-1)
        return list(self.camera.project(points).round(1).tolist())

    def _in_words(self, request: str) -> str:
        wanted, picture = request.partition("->")[0].strip(), self.picture
        titles = {f"#{s.number}": title(s) for s in picture.sightings} if picture else {}
        return titles.get(wanted, wanted) or "(no name)"

    def _set(self, **parts: object) -> None:
        with self._changed:
            vars(self).update(parts)
            self._changed.notify_all()
            for listener in self.listeners:
                listener()
