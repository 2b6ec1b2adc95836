"""What demos and benchmarks need of a simulator, beyond what the task needs of any robot."""

from typing import Protocol

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.sim.world import Scene
from graspnet_ros.task.hardware import Camera, Robot


class Simulator(Robot, Camera, Protocol):
    busy: float
    """Wall-clock seconds spent so far on physics and rendering, which a real cell would not."""

    def load(self, scene: Scene) -> Image:
        """Start a scene, with the arm at home. Returns the earlier picture of its empty table."""

    def view(self) -> Image:
        """The whole cell, as a bystander sees it."""

    def poses(self) -> list[Floats]:
        """Ground truth, for scoring only: where each of the scene's placements is now."""

    def touched(self) -> set[str]:
        """Ground truth: the items and furniture that the robot has touched since the last call.

        It holds "robot" if the robot has touched itself.
        """

    def close(self) -> None: ...
