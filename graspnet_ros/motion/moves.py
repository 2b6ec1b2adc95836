"""Checked trajectories, from any planner."""

from dataclasses import dataclass

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import PlanningError, UnreachableError
from graspnet_ros.geometry import transform
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.check import Checker
from graspnet_ros.motion.surroundings import Surroundings
from graspnet_ros.motion.timing import Timer
from graspnet_ros.motion.trajectory import Trajectory

ROUNDINGS = (0.05, 0.015, 0.002)
"""How far corners are cut, in radians: generously where the check allows it."""
_EITHER_WAY = np.array([transform(), transform(rpy=(0, 0, np.pi))])


def downward(x: float, y: float, z: float, angle: float) -> Floats:
    """The pose of a tool that points straight down and closes along `angle`."""
    return transform((x, y, z), (np.pi, 0, angle))


@dataclass(frozen=True)
class Move:
    """A trajectory that has passed the check. `Mover.certify` alone makes these."""

    trajectory: Trajectory | None
    """None if the arm is there already."""
    path: Floats
    around: Surroundings
    lifting: Surroundings | None
    pace: float

    @property
    def end(self) -> Floats:
        return np.asarray(self.path[-1])

    @property
    def duration(self) -> float:
        return self.trajectory.duration if self.trajectory else 0.0


class Mover:
    def __init__(self, arm: ArmModel) -> None:
        self._arm, self._timer, self._checker = arm, Timer(arm), Checker(arm)

    def goal(self, base_T_tool: Floats, start: Floats) -> Floats:
        """The configuration nearest to `start` that takes a pose, with the jaw either way round.

        Every joint stays within half a turn of home, so the wrist cannot wind up.
        """
        answers = self._arm.solve(base_T_tool @ _EITHER_WAY, self._arm.home)
        if not len(answers):
            x, y, z = base_T_tool[:3, 3]
            raise UnreachableError(f"the arm cannot reach ({x:.3f}, {y:.3f}, {z:.3f})")
        return np.asarray(answers[np.square(answers - start).sum(axis=1).argmin()])

    def certify(
        self,
        path: Floats,
        around: Surroundings,
        lifting: Surroundings | None = None,
        pace: float = 1.0,
        roundings: tuple[float, ...] = ROUNDINGS,
    ) -> Move:
        """Time a path and check the result: see `Checker.check` and `Timer.time`."""
        for rounding in roundings:
            try:
                trajectory = self._timer.time(path, rounding, pace)
                if trajectory is not None:
                    self._checker.check(trajectory, path[0], around, lifting)
                break
            except PlanningError:  # a cut corner collides
                if rounding == roundings[-1]:
                    raise
        return Move(trajectory, path, around, lifting, pace)

    def resume(self, move: Move, at: Floats) -> Move:
        """The rest of a move, for an arm that has come to rest on the way."""
        first, steps = move.path[:-1], np.diff(move.path, axis=0)
        along = ((at - first) * steps).sum(axis=1) / (steps**2).sum(axis=1).clip(1e-12)
        nearest = first + along.clip(0, 1)[:, None] * steps
        passed = np.linalg.norm(nearest - at, axis=1).argmin()
        rest = np.vstack([at, move.path[passed + 1 :]])
        return self.certify(rest, move.around, move.lifting, move.pace)
