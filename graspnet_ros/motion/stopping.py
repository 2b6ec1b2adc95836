"""Coming to rest without leaving a checked path."""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.trajectory import Trajectory

PERIOD = 0.01
_CHOICES = np.linspace(0, 1, 257)


def moment_at(trajectory: Trajectory, positions: Floats) -> float:
    """The time, to 0.25 ms, at which a trajectory is nearest to these joint angles."""
    rough = trajectory.times[np.abs(trajectory.positions - positions).max(axis=1).argmin()]
    times = (rough + np.arange(-40, 41) / 4000).clip(0, trajectory.duration)
    return float(times[np.linalg.norm(trajectory.spline(times) - positions, axis=1).argmin()])


def stopping(trajectory: Trajectory, moment: float, acceleration: Floats) -> Trajectory:
    """From `moment` on: the quickest way to rest along the same curve, within the limits.

    Each step goes as little further along as the joints' accelerations allow. The steps are the
    control points of a quadratic B-spline, whose acceleration is their second difference.
    """

    def at(times: Floats) -> Floats:
        return np.asarray(trajectory.spline(times.clip(0, trajectory.duration)))

    along, step = moment + PERIOD / 2, PERIOD
    points = list(at(np.array([along - PERIOD, along])))
    while step > 0:
        steps = step * _CHOICES
        tried = at(along + steps)
        strain = (np.abs(tried - 2 * points[-1] + points[-2]) / acceleration).max(axis=1)
        best = np.maximum(strain, PERIOD**2).argmin()  # the first within limits, else the mildest
        step = steps[best]
        along += step
        points.append(tried[best])
    moves = np.diff(points, axis=0)
    times = PERIOD * np.arange(len(moves), dtype=float)
    return Trajectory(times, points[:-1] + moves / 2, moves / PERIOD)
