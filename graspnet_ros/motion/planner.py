"""What the task needs of a planner."""

from typing import Protocol

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.surroundings import Surroundings


class Planner(Protocol):
    """Finds paths: configurations (N, 6) from `start`, to be joined by straight segments.

    Timing and the final check are the same for every planner, and are not its job. Where there is
    no path it raises a `PlanningError`; any other `GraspnetError` is a fault.
    """

    def free(self, start: Floats, goal: Floats, around: Surroundings) -> Floats:
        """Any clear way to the configuration `goal`."""

    def straight(self, start: Floats, base_T_tool: Floats, around: Surroundings) -> Floats:
        """The whole way to a pose with the tool on a line, on one branch of the kinematics."""

    def close(self) -> None: ...
