"""One measurement of a paper, as `graspnet bench paper` repeats it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Experiment:
    name: str
    measure: Callable[[Path, int], dict[str, float]]
    """From the folder of public data and a seed to named figures."""
    published: str = ""
    """What the paper reports."""
    needs: str | None = None
    """The data set's folder, inside the folder of public data."""
