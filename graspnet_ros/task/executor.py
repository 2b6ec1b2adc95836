"""Sends commands and waits for them, believing only what the joints measure."""

import threading
from collections.abc import Callable

import numpy as np

from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.check import ARRIVED
from graspnet_ros.motion.moves import Move
from graspnet_ros.task.hardware import Joints, Robot
from graspnet_ros.task.outcomes import Outcome, Setback

POLL = 0.01
STALE = 1.0
"""Seconds after which a measurement is too old to move by."""
PATIENCE = 1.5
"""Seconds that a command may take beyond its plan."""
OFF_PATH = 0.1
"""Radians from the checked path at which a motion is halted."""
EMPTY = 0.0015
"""Fingers nearer together than this hold nothing."""
OPEN_ENOUGH = 0.001


class Executor:
    def __init__(self, cell: Cell, arm: ArmModel, robot: Robot) -> None:
        self._gripper, self._arm, self._robot = cell.gripper, arm, robot
        self.stopping = threading.Event()
        """While it is set, nothing starts, and what moves is halted. Any thread may set it."""

    def require_fresh(self, stamp: float, what: str) -> None:
        age = self._robot.now() - stamp
        if not abs(age) <= STALE:
            when = f"{age:.1f} s old" if age > 0 else f"stamped {-age:.1f} s in the future"
            raise GraspnetError(
                f"{what} is {when}: check that its source is running, and that all nodes use the "
                "same clock (use_sim_time)"
            )

    def joints(self) -> Joints:
        """The robot now. Raises on a stop, and on a measurement that is old or out of range."""
        if self.stopping.is_set():
            raise Setback(Outcome.STOPPED, "a stop was requested; reset to go on")
        joints = self._robot.joints()
        self.require_fresh(joints.stamp, "the newest joint state")
        if not np.isfinite(joints.opening):
            raise GraspnetError("the gripper's position is not a number")
        return Joints(joints.stamp, self._arm.admit(joints.positions), joints.opening)

    def run(self, move: Move, watch: Callable[[Joints], None] = lambda _: None) -> None:
        """Make a move and see the arm arrive. If `watch` raises, the arm is halted."""
        robot, trajectory = self._robot, move.trajectory
        if trajectory is None:
            return
        if np.abs(self.joints().positions - trajectory.positions[0]).max() > 2 * ARRIVED:
            raise GraspnetError("the arm has moved since this motion was planned")
        deadline = robot.now() + trajectory.duration + PATIENCE
        try:
            robot.follow(trajectory)
            while True:
                robot.sleep(POLL)
                joints, done = self.joints(), robot.arm_done()
                watch(joints)
                astray = np.abs(trajectory.positions - joints.positions).max(axis=1)
                if done and astray[-1] <= ARRIVED:
                    return
                if astray.min() > OFF_PATH:
                    raise GraspnetError(f"the arm is {astray.min():.2f} rad off its path")
                if robot.now() > deadline:
                    claim = "reported success" if done else "did not finish in time"
                    raise GraspnetError(
                        f"the controller {claim}, and the arm is {astray[-1]:.3f} rad from its goal"
                    )
        except BaseException:
            robot.halt()
            raise

    def start_grip(self, opening: float, force: float | None = None) -> float:
        """Start the fingers, by default at full force. Returns how long they will take."""
        travel = abs(self.joints().opening - opening) / 2
        self._robot.grip(opening, force or self._gripper.force)
        return travel / self._gripper.speed

    def close(self, force: float | None = None) -> float:
        """Close the fingers. Returns the width of what they hold, whatever the driver reports."""
        self._await_grip(0.0, lambda _: False, force)
        return self.joints().opening

    def open(self, opening: float) -> None:
        """Open the fingers at least this wide."""

        def wide(joints: Joints) -> bool:
            return joints.opening > opening - OPEN_ENOUGH

        self._await_grip(opening, wide)
        deadline = self._robot.now() + PATIENCE  # a driver may report success early
        while not wide(joints := self.joints()):
            if self._robot.now() > deadline:
                raise GraspnetError(
                    f"the fingers opened to {joints.opening * 1000:.0f} mm, "
                    f"not {opening * 1000:.0f} mm"
                )
            self._robot.sleep(POLL)

    def _await_grip(
        self, opening: float, enough: Callable[[Joints], bool], force: float | None = None
    ) -> None:
        robot = self._robot
        deadline = self.start_grip(opening, force) + robot.now() + PATIENCE
        while not robot.grip_done() and not enough(self.joints()):
            if robot.now() > deadline:
                robot.cancel_grip()
                return
            robot.sleep(POLL)
