"""The check that every trajectory passes before it is sent.

It trusts neither planner nor timing: it looks only at the curve that a controller would follow.
"""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import CollisionError, PlanningError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import MARGIN, CollisionModel
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.trajectory import Trajectory

ARRIVED = 0.003
"""How near, in radians, every joint must be to a configuration to count as there."""
_SAMPLE_PERIOD = 0.004  # s; at 12 rad/s^2 the curve stays within 0.03 mrad of each chord


class Checker:
    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._collisions = arm, CollisionModel(arm)

    def check(
        self,
        trajectory: Trajectory,
        start: Floats,
        around: Surroundings,
        lifting: Surroundings | None = None,
    ) -> None:
        """Raise a `PlanningError` unless the arm, at rest at `start`, may follow `trajectory`.

        `lifting` stands in for `around` until the tool leaves the vertical line on which it starts.
        """
        arm, times = self._arm, trajectory.times
        if not all(
            np.isfinite(a).all() for a in (times, trajectory.positions, trajectory.velocities)
        ):
            raise PlanningError("the trajectory holds a value that is not a number")
        if len(times) < 2 or times[0] != 0 or (np.diff(np.round(times * 1e9)) <= 0).any():
            raise PlanningError("the trajectory's times do not rise strictly from zero")
        if np.abs(trajectory.velocities[[0, -1]]).max() > 1e-9:
            raise PlanningError("the trajectory does not begin and end at rest")
        self._within(trajectory.positions[:1] - start, ARRIVED, "the distance from its start")

        spline = trajectory.spline
        cubic, quadratic, _, _ = spline.c
        ends = 2 * quadratic, 2 * quadratic + 6 * cubic * np.diff(times)[:, None]
        self._within(np.vstack(ends), arm.acceleration, "its acceleration")
        moments = np.union1d(np.arange(0, times[-1], _SAMPLE_PERIOD), times)
        self._within(spline(moments, 1), arm.velocity, "its speed")
        path = spline(moments)
        self._within(path - (arm.upper + arm.lower) / 2, (arm.upper - arm.lower) / 2, "its travel")
        stages = [(path, around)]
        if lifting is not None:
            tool = arm.base_T_tool(path)[:, :2, 3]
            upright = np.linalg.norm(tool - tool[0], axis=1) < MARGIN
            leaves = int(np.argmin(np.r_[upright, False]))
            stages = [(path[:leaves], lifting), (path[leaves - 1 :], around)]
        for stage, surroundings in stages:
            if problem := self._collisions.hit(stage, surroundings):
                raise CollisionError(problem)

    def _within(self, values: Floats, limits: Floats | float, what: str) -> None:
        for joint in np.flatnonzero(np.abs(values).max(axis=0) > limits + 1e-9):
            raise PlanningError(f"{self._arm.names[joint]} would exceed the limit on {what}")
