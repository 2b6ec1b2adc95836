"""What both planners do around their searches, so that they refuse the same things."""

from abc import ABC, abstractmethod

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import CollisionError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.surroundings import Surroundings

PADDINGS = (0.02, 0.008, 0.003, 0.0012)
"""A search keeps this far from obstacles, so that corners can be rounded; the widest is tried
first."""


class SearchingPlanner(ABC):
    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._collisions = arm, CollisionModel(arm)

    def free(self, start: Floats, goal: Floats, around: Surroundings) -> Floats:
        self._require_clear(goal[None], around)
        self._require_clear(start[None], around)
        for padding in PADDINGS:
            path = self._search(start, goal, around, padding)
            if path is not None and self._collisions.hit(path, around) is None:
                return path
        raise CollisionError("no way round the obstacles was found")

    @abstractmethod
    def _search(
        self, start: Floats, goal: Floats, around: Surroundings, padding: float
    ) -> Floats | None:
        """A path that keeps `padding` from the obstacles, if one is found in time."""

    def _require_clear(self, path: Floats, around: Surroundings) -> None:
        if contact := self._collisions.hit(path, around):
            raise CollisionError(str(contact))
