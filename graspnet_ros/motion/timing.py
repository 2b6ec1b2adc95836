"""From a path to the fastest trajectory along it, by TOPP-RA unless it is one line."""

import math
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import yaml
from roboplan import core, toppra

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import PlanningError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.sweep import straightened
from graspnet_ros.motion.trajectory import Trajectory

GROUP = "arm"
PERIOD = 0.01
"""Between a trajectory's waypoints, in seconds."""
HEADROOM = 0.98
"""The share of each limit that is planned for; the rest is the servo's."""
STILL = 1e-5
"""Configurations nearer than this, in radians, are the same."""


def arm_scene(arm: ArmModel, urdf: str) -> core.Scene:
    """A roboplan scene whose group `GROUP` is the arm."""
    scene = core.Scene(GROUP, core.loadUrdfSceneDescriptionFromXml(urdf))
    scene.addGroup(GROUP, arm.names)
    return scene


@contextmanager
def _muted() -> Iterator[None]:
    """TOPP-RA prints whole matrices on standard output over harmless rounding errors."""
    kept, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 1)
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)
        os.close(nowhere)


class Timer:
    def __init__(self, arm: ArmModel) -> None:
        self._arm = arm
        # Without solids, roboplan skips a collision check that ours would only repeat.
        self._scene = arm_scene(arm, re.sub(r"(?s)<collision\b.*?</collision>", "", arm.urdf))
        rows = zip(arm.names, arm.velocity.tolist(), arm.acceleration.tolist(), strict=True)
        limits = {name: {"max_velocity": [v], "max_acceleration": [a]} for name, v, a in rows}
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "limits.yaml")
            file.write_text(yaml.safe_dump({"joint_limits": limits}))
            self._scene.importJointLimitsFromConfig(core.loadJointLimitsConfig(file))
        self._toppra = toppra.PathParameterizerTOPPRA(self._scene, GROUP)

    def time(self, path: Floats, rounding: float, pace: float = 1.0) -> Trajectory | None:
        """The trajectory from rest to rest, or None if the path goes nowhere.

        Corners are cut by up to `rounding` radians. `pace` scales the joints' top speeds.
        """
        path = path[np.append(True, np.abs(path[1:] - path[:-1]).max(axis=1) > STILL)]
        if len(path) < 2:
            return None
        if len(path := straightened(path)) == 2:
            return self._line(path[0], path[1], pace)
        route = core.JointPath()
        route.joint_names, route.positions = self._arm.names, list(path)
        options = toppra.TOPPRAOptions(
            PERIOD,
            toppra.SplineFittingMode.LinearBlend,
            velocity_scale=HEADROOM * pace,
            acceleration_scale=HEADROOM,
            max_blend_deviation=rounding,
        )
        try:
            with _muted():
                samples = np.array(self._toppra.generate(route, options).positions)
        except RuntimeError as error:
            raise PlanningError(f"the path cannot be timed: {error}") from None
        # A cubic through TOPP-RA's samples overshoots wherever the acceleration switches. As the
        # control points of a quadratic B-spline they cannot, and the controller's cubics are exact.
        points = np.vstack([path[:1], path[:1], samples[1:-1], path[-1:], path[-1:]])
        steps = np.diff(points, axis=0)
        period = max(
            PERIOD,
            (np.abs(steps) / self._arm.velocity).max() / HEADROOM,
            np.sqrt((np.abs(np.diff(steps, axis=0)) / self._arm.acceleration).max() / HEADROOM),
        )
        period = round(period, 6)
        times = period * np.arange(len(steps), dtype=float)
        return Trajectory(times, points[:-1] + steps / 2, steps / period)

    def _line(self, start: Floats, end: Floats, pace: float) -> Trajectory:
        """Speed up, cruise, slow down. With waypoints at the switches, the cubics are exact."""
        way = np.abs(end - start)
        acceleration = HEADROOM / (way / self._arm.acceleration).max()  # in shares of the line
        speed = HEADROOM * pace / (way / self._arm.velocity).max()
        ramp, ramps = _divided(min(speed / acceleration, acceleration**-0.5))
        cruise, cruises = _divided(1 / speed - ramp)
        duration, top = 2 * ramp + cruise, 1 / (ramp + cruise)
        switches = (0, ramps, ramps + cruises, 2 * ramps + cruises)
        times = np.interp(np.arange(switches[3] + 1), switches, (0, ramp, ramp + cruise, duration))
        speeds = np.minimum(np.minimum(times, duration - times) / ramp, 1) * top
        shares = np.zeros(len(times))
        ((speeds[1:] + speeds[:-1]) * (times[1:] - times[:-1]) / 2).cumsum(out=shares[1:])
        positions = start + shares[:, None] * (end - start)
        positions[-1] = end
        return Trajectory(times, positions, speeds[:, None] * (end - start))


def _divided(seconds: float) -> tuple[float, int]:
    """At least that long, and its number of steps: whole microseconds, as a message holds them."""
    if seconds <= 0:
        return 0.0, 0
    steps = math.ceil(seconds / PERIOD)
    return math.ceil(max(seconds / steps, PERIOD / 10) * 1e6) * steps / 1e6, steps
