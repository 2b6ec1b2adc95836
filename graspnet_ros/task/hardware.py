"""What the task needs of a simulator or of real drivers.

Commands return at once. The task does all waiting, through `Clock.sleep`, so time-outs, stops and
arrival checks are written once. A driver that cannot answer raises `GraspnetError`: a `fault`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from graspnet_ros.arrays import Floats, Image
from graspnet_ros.motion.trajectory import Trajectory


@dataclass(frozen=True)
class Joints:
    """The robot as measured at `stamp`: six angles in the arm model's order, and the jaw."""

    stamp: float
    positions: Floats
    opening: float


def nearest(trail: Iterable[Joints], stamp: float) -> Joints:
    return min(trail, key=lambda joints: abs(joints.stamp - stamp))


@dataclass(frozen=True)
class Frame:
    stamp: float
    image: Image
    depth: Floats | None = None
    """Metres along the optical axis at each pixel, if the camera has them; NaN where unknown."""


class Clock(Protocol):
    def now(self) -> float:
        """Seconds, on the clock that stamps frames and joints."""

    def sleep(self, seconds: float) -> None:
        """Let that much time pass. An embedded simulator steps only here and in `capture`."""


class Camera(Protocol):
    def capture(self) -> Frame:
        """Wait for the next frame."""


class Arm(Protocol):
    def joints(self) -> Joints:
        """The newest measurement."""

    def follow(self, trajectory: Trajectory) -> None:
        """Start a trajectory."""

    def arm_done(self) -> bool:
        """Whether the controller says it has finished. Raises if it rejected or aborted."""

    def halt(self) -> None:
        """Cancel the trajectory, and hold."""


class Gripper(Protocol):
    def grip(self, opening: float, force: float) -> None:
        """Start moving the fingers. If they meet something, they keep pressing with `force`."""

    def grip_done(self) -> bool:
        """Whether the command has ended, in any way: only the measured opening says how."""

    def cancel_grip(self) -> None:
        """Give up on a command that has not ended, without letting go."""


class Robot(Clock, Arm, Gripper, Protocol):
    """One object may serve as all three."""
