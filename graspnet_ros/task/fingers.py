"""Commands the gripper, believing only the width that it measures."""

import math
from collections.abc import Callable

from graspnet_ros.cell import GripperSpec
from graspnet_ros.errors import GraspnetError
from graspnet_ros.task.executor import OPEN_ENOUGH, PATIENCE, POLL, Executor
from graspnet_ros.task.hardware import Robot

EMPTY = 0.0015
"""Fingers nearer together than this hold nothing."""
_PROBE = 0.003  # less than the room that the fingers have around an object that they do not hold


class Fingers:
    def __init__(self, spec: GripperSpec, robot: Robot, executor: Executor) -> None:
        self._spec, self._robot, self._executor = spec, robot, executor

    @property
    def opening(self) -> float:
        return self._executor.joints().opening

    def start(self, opening: float, force: float | None = None) -> float:
        """Start them, by default at full force. Returns how long they will take."""
        travel = abs(self.opening - opening) / 2
        self._robot.grip(opening, force or self._spec.force)
        return travel / self._spec.speed

    def close(self, force: float | None = None, below: float = math.inf) -> float:
        """Returns the width of what they hold, whatever the driver reports.

        They are given time to come `below` a width that the object is known not to have.
        """
        self._await(0.0, lambda _: False, force)
        deadline = self._robot.now() + PATIENCE  # a driver may report a stall before they move
        while (width := self.opening) > below and self._robot.now() < deadline:
            self._robot.sleep(POLL)
        return width

    def open(self, opening: float) -> None:
        """Open them at least this wide."""

        def wide(measured: float) -> bool:
            return measured > opening - OPEN_ENOUGH

        self._await(opening, wide)
        deadline = self._robot.now() + PATIENCE  # a driver may report success early
        while not wide(measured := self.opening):
            if self._robot.now() > deadline:
                raise GraspnetError(
                    f"the fingers opened to {measured * 1000:.0f} mm, not {opening * 1000:.0f} mm"
                )
            self._robot.sleep(POLL)

    def hold_something(self, free_to_close: bool) -> bool:
        """Found by closing them, which lets nothing go; only a little if they may be around
        something that they do not hold."""
        before = self.opening
        if not EMPTY <= before <= self._spec.opening - OPEN_ENOUGH:
            return False
        if free_to_close:
            return self.close() >= EMPTY
        asked = max(before - _PROBE, 0.0)
        self._await(asked, lambda _: False)
        self._executor.wait(0.1)
        return self.opening > asked + OPEN_ENOUGH and self.close() >= EMPTY

    def _await(
        self, opening: float, enough: Callable[[float], bool], force: float | None = None
    ) -> None:
        robot = self._robot
        deadline = self.start(opening, force) + robot.now() + PATIENCE
        while not robot.grip_done() and not enough(self.opening):
            if robot.now() > deadline:
                robot.cancel_grip()
                return
            robot.sleep(POLL)
