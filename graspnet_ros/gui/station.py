"""What the page needs of a cell, embedded or behind ROS."""

from typing import Protocol

from graspnet_ros.task.outcomes import Result


class Station(Protocol):
    """Any thread may call. Each call waits for its end, and raises `GraspnetError` if refused.

    What the cell sees and does, it tells the `Board` by itself.
    """

    def fetch(self, request: str) -> Result: ...

    def stop(self) -> None:
        """Never waits behind another call."""

    def reset(self) -> None: ...

    def shuffle(self) -> None:
        """Lay out a new simulated scene."""
