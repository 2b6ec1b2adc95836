"""What the task knows of the table."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from graspnet_ros.grasping.grasp_types import GraspType
from graspnet_ros.perception.detection import Detection


@dataclass(frozen=True, eq=False)
class Sighting:
    number: int
    """Stays the same while the object stays where it is."""
    detection: Detection
    label: str | None
    """None if the object is unknown."""
    score: float
    height: float | None
    """In metres; None if it is not known."""
    grasp_type: GraspType | None = None


@dataclass(frozen=True)
class Observation:
    stamp: float
    """When the picture was taken."""
    sightings: tuple[Sighting, ...]


class Eyes(Protocol):
    def names(self) -> Collection[str]:
        """The objects that can be asked for."""

    def look(self, after: float) -> Observation:
        """Wait for what a picture taken later than `after` shows. Raises if none comes."""

    def glance(self, after: float) -> Observation | None:
        """The newest observation, without waiting for another node. It may lack names and numbers.

        Eyes that take their own pictures take one if the last is not later than `after`.
        """
