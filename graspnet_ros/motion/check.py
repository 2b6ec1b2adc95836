"""The check that every trajectory passes before it is sent.

It trusts neither planner nor timing: it looks only at the curve that a controller would follow.
"""

import math
from functools import lru_cache

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import CollisionError, PlanningError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.collision import CollisionModel
from graspnet_ros.motion.gauge import MARGIN
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.trajectory import Trajectory

ARRIVED = 0.003
"""How near, in radians, every joint must be to a configuration to count as there."""
_SAMPLE_PERIOD = 0.004  # s; at 12 rad/s^2 the curve stays within 0.03 mrad of each chord


class Checker:
    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._collisions = arm, CollisionModel(arm)
        self._middle, self._travel = (arm.upper + arm.lower) / 2, (arm.upper - arm.lower) / 2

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
        positions, velocities = trajectory.positions, trajectory.velocities
        if not math.isfinite(times.sum() + positions.sum() + velocities.sum()):
            raise PlanningError("the trajectory holds a value that is not a number")
        nanoseconds = np.rint(times * 1e9)
        if len(times) < 2 or times[0] != 0 or (nanoseconds[1:] <= nanoseconds[:-1]).any():
            raise PlanningError("the trajectory's times do not rise strictly from zero")
        if np.abs(velocities[:: len(times) - 1]).max() > 1e-9:
            raise PlanningError("the trajectory does not begin and end at rest")
        self._within(positions[0] - start, ARRIVED, "the distance from its start")

        spans = trajectory.spans
        looks = math.ceil(spans.max() / _SAMPLE_PERIOD)
        seen = (_powers(looks) @ trajectory.cubics.reshape(4, -1)).reshape(-1, len(spans), 6)
        self._within(seen[-2:] / (spans * spans), arm.acceleration, "its acceleration")
        self._within(seen[looks:-2] / spans, arm.velocity, "its speed")
        path = np.concatenate([seen[:looks].swapaxes(0, 1).reshape(-1, 6), positions[-1:]])
        self._within(path - self._middle, self._travel, "its travel")
        stages = [(path, around)]
        if lifting is not None:
            tool = arm.base_T_tool(path)[:, :2, 3]
            upright = np.linalg.norm(tool - tool[0], axis=1) < MARGIN
            leaves = int(np.argmin(np.r_[upright, False]))
            stages = [(path[:leaves], lifting), (path[leaves - 1 :], around)]
        for stage, surroundings in stages:
            if contact := self._collisions.hit(stage, surroundings):
                raise CollisionError(str(contact))

    def _within(self, values: Floats, limits: Floats | float, what: str) -> None:
        if (beyond := np.abs(values) > limits + 1e-9).any():
            name = self._arm.names[beyond.nonzero()[-1].min()]
            raise PlanningError(f"{name} would exceed the limit on {what}")


@lru_cache(8)
def _powers(looks: int) -> Floats:
    """Takes a cubic to its values at so many even steps, then to its first derivatives there, then
    to its second derivatives at both ends."""
    values = np.vander(np.arange(looks) / looks, 4)
    derivative = np.diag([3.0, 2.0, 1.0], -1)
    ends = np.vander([0.0, 1.0], 4)
    return np.vstack([values, values @ derivative, ends @ derivative @ derivative])
