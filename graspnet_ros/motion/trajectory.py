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
    def spline(self) -> PPoly:
        """What the controller follows between waypoints: `spline(time, derivative)`."""
        # This is CubicHermiteSpline, whose checks of its input take as long as a whole plan's.
        times, first, last = np.array(self.times, float), self.velocities[:-1], self.velocities[1:]
        spans = (times[1:] - times[:-1])[:, None]
        slope = (self.positions[1:] - self.positions[:-1]) / spans
        bend = (first + last - 2 * slope) / spans
        terms = bend / spans, (slope - first) / spans - bend, first, self.positions[:-1]
        return PPoly.construct_fast(np.array(terms), times)
