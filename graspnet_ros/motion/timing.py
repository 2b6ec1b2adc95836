"""From a path to the fastest trajectory along it, by TOPP-RA."""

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
        path = path[np.r_[True, np.abs(np.diff(path, axis=0)).max(axis=1) > STILL]]
        if len(path) < 2:
            return None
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
