"""A timed motion of the arm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import PPoly

from graspnet_ros.arrays import Floats


@dataclass(frozen=True)
class Trajectory:
    """Waypoints as a trajectory controller takes them: times (N), the others (N, 6)."""

    times: Floats
    positions: Floats
    velocities: Floats
    began: float | None = None
    """When, on the robot's clock, its time zero is; None for on arrival."""

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def spans(self) -> Floats:
        """(N - 1, 1): the time from each waypoint to the next."""
        return (self.times[1:] - self.times[:-1])[:, None]

    @cached_property
    def cubics(self) -> Floats:
        """(4, N - 1, 6): what the controller follows from each waypoint to the next, as the factors
        of u^3, u^2, u and 1, where u runs from 0 to 1."""
        # This is CubicHermiteSpline, whose checks of its input take as long as a whole plan's.
        first, last = self.velocities[:-1] * self.spans, self.velocities[1:] * self.spans
        way = self.positions[1:] - self.positions[:-1]
        twist = first + last - way - way
        return np.array([twist, way - first - twist, first, self.positions[:-1]])

    @cached_property
    def spline(self) -> PPoly:
        """The `cubics`, by time: `spline(time, derivative)`."""
        scales = self.spans ** np.arange(3, -1, -1)[:, None, None]
        return PPoly.construct_fast(self.cubics / scales, np.array(self.times, float))
