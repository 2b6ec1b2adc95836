"""Moves the arm and waits for it, believing only what the joints measure."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError, PlanningError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.check import ARRIVED
from graspnet_ros.motion.moves import Move, Mover
from graspnet_ros.motion.stopping import moment_at, stopping
from graspnet_ros.motion.trajectory import Trajectory
from graspnet_ros.task.hardware import Joints, Robot
from graspnet_ros.task.outcomes import Changed, Outcome, Setback
from graspnet_ros.task.sentry import Sentry

POLL = 0.01
STALE = 1.0
"""Seconds after which a measurement is too old to plan by."""
SILENT = 0.25
"""Seconds without a joint state after which the arm does not start, or is halted."""
PATIENCE = 1.5
"""Seconds that a command may take beyond its plan."""
OFF_PATH = 0.1
"""Radians from the checked path at which a motion is halted."""
OPEN_ENOUGH = 0.001
WAIT, CALM = 2.0, 0.3
"""Seconds that the arm waits for its way to clear, and for which it must then have been clear."""
PAUSES = 10
"""After so many in one move or one look, the request is given up."""
_HOLD = 0.5  # s at the end of a braking trajectory, within which it is cancelled


class Executor:
    def __init__(self, cell: Cell, arm: ArmModel, robot: Robot, sentry: Sentry) -> None:
        self._braking = np.full(6, cell.arm.acceleration)  # an arm that is slowed brakes as hard
        self._arm, self._robot, self._sentry, self._mover = arm, robot, sentry, Mover(arm)
        self.stopping = threading.Event()
        """While it is set, nothing starts, and what moves is halted. Any thread may set it."""
        self.trail: deque[Joints] = deque(maxlen=200)
        """The latest measurements."""

    def require_fresh(self, stamp: float, what: str, limit: float = STALE) -> None:
        age = self._robot.now() - stamp
        if not -STALE <= age <= limit:
            when = f"{age:.1f} s old" if age > 0 else f"stamped {-age:.1f} s in the future"
            raise GraspnetError(
                f"{what} is {when}: check that its source is running, and that all nodes use the "
                "same clock (use_sim_time)"
            )

    def joints(self, limit: float = STALE) -> Joints:
        """The robot now. Raises on a stop, and on a measurement that is old or out of range."""
        if self.stopping.is_set():
            raise Setback(Outcome.STOPPED, "a stop was requested; reset to go on")
        joints = self._robot.joints()
        self.require_fresh(joints.stamp, "the newest joint state", limit)
        if not np.isfinite(joints.opening):
            raise GraspnetError("the gripper's position is not a number")
        joints = Joints(joints.stamp, self._arm.admit(joints.positions), joints.opening)
        self.trail.append(joints)
        return joints

    def wait(self, seconds: float) -> None:
        until = self._robot.now() + seconds
        while self._robot.now() < until:
            self.joints()
            self._robot.sleep(POLL)

    def run(
        self, move: Move, watch: Callable[[Joints], None] = lambda _: None, strict: bool = True
    ) -> None:
        """Make a move and see the arm arrive. If `watch` raises, the arm is halted.

        While the sentry objects, the arm brakes and waits; if that passes, it goes on. A move is
        `strict` unless it keeps above all that may stand on the table.
        """
        calm = 0.0
        for _ in range(PAUSES):
            if move.trajectory is None:
                return
            self._sentry.way = move.trajectory.positions if strict else None
            self.await_clear(calm)
            if self._follow(move.trajectory, watch):
                return
            self.wait(CALM)
            try:
                move, calm = self._mover.resume(move, self.joints().positions), CALM
            except PlanningError as error:
                raise Changed(f"the arm could not go on after a pause: {error}") from None
        raise Setback(Outcome.BLOCKED, f"the arm had to pause {PAUSES} times: check the camera")

    def await_clear(self, calm: float = 0.0) -> bool:
        """Wait until the sentry has had no objection for so long, or raise its objection.

        Returns whether it had to wait.
        """
        began = last = self._robot.now()
        while True:
            self.joints()
            if (objection := self._sentry.objection(self.trail, hurried=not calm)) is not None:
                last, calm = self._robot.now(), CALM
                if last > began + WAIT:
                    raise objection
            elif self._robot.now() >= last + calm:
                return calm > 0
            self._robot.sleep(POLL)

    def _follow(self, trajectory: Trajectory, watch: Callable[[Joints], None]) -> bool:
        """Whether the arm arrived; if not, it has been halted."""
        robot, arrived = self._robot, False
        if np.abs(self.joints(SILENT).positions - trajectory.positions[0]).max() > 2 * ARRIVED:
            raise GraspnetError("the arm has moved since this motion was planned")
        due = robot.now() + trajectory.duration
        try:
            robot.follow(trajectory)
            while True:
                joints, done = self.joints(SILENT), robot.arm_done()
                watch(joints)
                astray = np.abs(trajectory.positions - joints.positions).max(axis=1)
                if arrived := bool(done and astray[-1] <= ARRIVED):
                    return True
                if astray.min() > OFF_PATH:
                    raise GraspnetError(f"the arm is {astray.min():.2f} rad off its path")
                if robot.now() > due + PATIENCE:
                    claim = "reported success" if done else "did not finish in time"
                    raise GraspnetError(
                        f"the controller {claim}, and the arm is {astray[-1]:.3f} rad from its goal"
                    )
                if self._sentry.objection(self.trail, hurried=robot.now() > due - 0.05):
                    return False
                if not self.stopping.is_set():
                    robot.sleep(POLL)
        finally:
            if not arrived:
                try:
                    with suppress(GraspnetError):  # a controller that will not brake is cancelled
                        self._brake(trajectory)
                finally:
                    robot.halt()

    def _brake(self, trajectory: Trajectory) -> None:
        """Slow to rest along the path, if the arm is seen to be following it on time."""
        robot, now = self._robot, self._robot.joints()
        then = next((j for j in reversed(self.trail) if j.stamp < now.stamp - 2 * POLL), None)
        self.require_fresh(now.stamp, "the newest joint state", SILENT / 2)
        if then is None or robot.arm_done():
            return
        before, moment = (moment_at(trajectory, j.positions) for j in (then, now))
        on_time = 0.5 < (moment - before) / (now.stamp - then.stamp) < 1.5
        if not (on_time and np.abs(trajectory.spline(moment) - now.positions).max() < OFF_PATH / 4):
            return
        slowing = stopping(trajectory, moment, self._braking)
        times = np.r_[slowing.times, slowing.duration + _HOLD]
        rows = [*range(len(slowing.times)), -1]
        robot.follow(
            Trajectory(times, slowing.positions[rows], slowing.velocities[rows], now.stamp)
        )
        while robot.now() < now.stamp + slowing.duration + 2 * POLL and not robot.arm_done():
            robot.sleep(POLL)
