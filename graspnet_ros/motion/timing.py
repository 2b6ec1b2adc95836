"""From a path to the fastest trajectory along it: in closed form, if it is one line."""

import math

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.curve import Curve
from graspnet_ros.motion.pacing import speeds_along
from graspnet_ros.motion.sweep import straightened
from graspnet_ros.motion.trajectory import Trajectory

PERIOD = 0.01
"""Between a trajectory's waypoints, in seconds."""
HEADROOM = 0.98
"""The share of each limit that is planned for; the rest is the servo's."""
STILL = 1e-5
"""Configurations nearer than this, in radians, are the same."""


class Timer:
    def __init__(self, arm: ArmModel) -> None:
        self._velocity, self._acceleration = HEADROOM * arm.velocity, HEADROOM * arm.acceleration
        self._limits = np.array([np.ones(6), self._acceleration, self._velocity])

    def time(self, path: Floats, rounding: float, pace: float = 1.0) -> Trajectory | None:
        """The trajectory from rest to rest, or None if the path goes nowhere.

        Corners are cut by up to `rounding` radians. `pace` scales the joints' top speeds.
        """
        if len(path := straightened(path)) > 2:
            moves = np.abs(path[1:] - path[:-1]).max(axis=1) > STILL
            path = np.concatenate([path[:1], path[1:][moves]])
        if len(path) > 2:
            return self._curve(path, rounding, pace)
        return self._line(path[0], path[-1], pace)

    def _curve(self, path: Floats, rounding: float, pace: float) -> Trajectory:
        """The fastest motion along it, sampled and smoothed, as quick as the limits then allow."""
        velocity, acceleration = pace * self._velocity, self._acceleration
        run_up = (velocity**2 / acceleration).min() / 2  # a longer step would put off top speed
        curve = Curve(path, rounding, run_up)
        speeds = speeds_along(curve, velocity, acceleration)
        spans = 2 * curve.steps / (speeds[1:] + speeds[:-1])
        ends = spans.cumsum()
        count = math.ceil(ends[-1] / PERIOD)
        moments = np.arange(count) * (ends[-1] / count)
        step = ends.searchsorted(moments)
        since, gains = moments - (ends - spans)[step], (speeds[1:] - speeds[:-1]) / spans
        samples = curve.at(step, since * (speeds[step] + since / 2 * gains[step]))
        # A cubic through the samples overshoots wherever the acceleration switches. As the control
        # points of a quadratic B-spline they cannot, and the controller's cubics are exact.
        points = np.concatenate([samples[:1], samples, path[-1:], path[-1:]])
        steps = points[1:] - points[:-1]
        period = max(
            PERIOD / 10,
            (np.abs(steps) / velocity).max(),
            math.sqrt((np.abs(steps[1:] - steps[:-1]) / acceleration).max()),
        )
        period = math.ceil(period * 1e6) / 1e6
        times = period * np.arange(len(steps), dtype=float)
        return Trajectory(times, points[:-1] + steps / 2, steps / period)

    def _line(self, start: Floats, end: Floats, pace: float) -> Trajectory | None:
        """Speed up, cruise, slow down. With waypoints at the switches, the cubics are exact."""
        way = end - start
        furthest, ramping, cruising = (np.abs(way) / self._limits).max(axis=1).tolist()
        if furthest <= STILL:
            return None
        cruising /= pace  # the line's time at top speed; `ramping` is 1 / its acceleration
        ramp, ramps = _divided(min(ramping / cruising, ramping**0.5))
        cruise, cruises = _divided(cruising - ramp)
        rising = [ramp / ramps] * ramps
        spans = np.array([0.0, *rising, *[cruise / (cruises or 1)] * cruises, *rising])
        times = spans.cumsum()
        speeds = np.minimum(np.minimum(times, times[-1] - times), ramp) / (ramp * (ramp + cruise))
        spans[1:] *= (speeds[1:] + speeds[:-1]) / 2
        positions = start + spans.cumsum()[:, None] * way
        positions[-1] = end
        return Trajectory(times, positions, speeds[:, None] * way)


def _divided(seconds: float) -> tuple[float, int]:
    """At least that long, and its number of steps: whole microseconds, as a message holds them."""
    if seconds <= 0:
        return 0.0, 0
    steps = math.ceil(seconds / PERIOD)
    return math.ceil(max(seconds / steps, PERIOD / 10) * 1e6) * steps / 1e6, steps
