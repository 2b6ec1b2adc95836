"""A timed motion of the arm."""

from dataclasses import dataclass
from functools import cached_property

from scipy.interpolate import CubicHermiteSpline

from graspnet_ros.arrays import Floats


@dataclass(frozen=True)
class Trajectory:
    """Waypoints as a trajectory controller takes them: times (N), the others (N, 6)."""

    times: Floats
    positions: Floats
    velocities: Floats

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def spline(self) -> CubicHermiteSpline:
        """What the controller follows between waypoints: `spline(time, derivative)`."""
        return CubicHermiteSpline(self.times, self.positions, self.velocities)
