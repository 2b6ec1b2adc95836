"""What is watched while the arm moves. A guard that raises halts it."""

import math
from collections import deque

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Move
from graspnet_ros.task.executor import CALM, OPEN_ENOUGH
from graspnet_ros.task.hardware import Joints
from graspnet_ros.task.outcomes import Outcome, Setback
from graspnet_ros.task.routes import Route
from graspnet_ros.task.ways import FEELING_SPEED


class FingersReady:
    """The fingers move while the arm does; they must be set before they sink among the objects."""

    NEAR = 0.05  # m from the line of descent

    def __init__(self, arm: ArmModel, route: Route) -> None:
        self._arm, self._route, self._opening = arm, route, route.grasp.opening

    def __call__(self, joints: Joints) -> None:
        if abs(joints.opening - self._opening) <= 2 * OPEN_ENOUGH:
            return
        x, y, z = self._arm.base_T_tool(joints.positions)[:3, 3]
        if z < self._route.among and math.dist((x, y), self._route.grasp.center) < self.NEAR:
            raise GraspnetError(
                f"the fingers are {joints.opening * 1000:.0f} mm apart, not the "
                f"{self._opening * 1000:.0f} mm that were asked for"
            )


class NoContact:
    """A slow descent that stalls has met something. This does not depend on the driver's delay."""

    WINDOW = 0.08  # s
    ENDS = 0.001  # m at either end, where the arm is meant to be slow

    def __init__(self, arm: ArmModel, start: Joints, move: Move) -> None:
        self._arm = arm
        self._top, self._bottom = arm.base_T_tool([start.positions, move.end])[:, 2, 3]
        self._trail: deque[tuple[float, float]] = deque()
        self.met = False

    def __call__(self, joints: Joints) -> None:
        z = self._arm.base_T_tool(joints.positions)[2, 3]
        if self._trail and joints.stamp - self._trail[-1][0] > CALM:  # it was made to pause
            self._top = z
            self._trail.clear()
        if not self._bottom + self.ENDS < z < self._top - self.ENDS:
            return
        self._trail.append((joints.stamp, z))
        while len(self._trail) > 1 and joints.stamp - self._trail[1][0] >= self.WINDOW:
            self._trail.popleft()
        then, before = self._trail[0]
        elapsed = joints.stamp - then
        if elapsed >= self.WINDOW and before - z < 0.4 * FEELING_SPEED * elapsed:
            self.met = True
            raise Setback(Outcome.BLOCKED, "the gripper met something tall on its way down")
