"""What a row of the speed benchmark is given, and what it gives back."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import TypeVar

from graspnet_ros.cell import Cell

Input = TypeVar("Input")


@dataclass(frozen=True)
class Trial:
    cell: Cell
    seed: int
    """Of every input."""
    data: Path | None = None
    """The folder of public data sets."""


@dataclass(frozen=True)
class Row:
    """A time that could not be taken is None, and `note` says why."""

    baseline: str
    """What ours is compared with."""
    ours_s: float | None = None
    baseline_s: float | None = None
    note: str | None = None
    extra: Mapping[str, object] = field(default_factory=dict)
    """More keys for the JSON line."""

    @property
    def ratio(self) -> float | None:
        """How many times as fast as the baseline ours is."""
        return self.baseline_s / self.ours_s if self.ours_s and self.baseline_s else None


def median_times(inputs: Iterable[Input], *paths: Callable[[Input], object]) -> list[float]:
    """Each path's median CPU seconds. They take turns, so a busy machine slows all alike."""
    seconds: list[list[float]] = [[] for _ in paths]
    for each in inputs:
        for path, taken in zip(paths, seconds, strict=True):
            began = time.process_time()
            path(each)
            taken.append(time.process_time() - began)
    return [median(taken) for taken in seconds]
