"""What is watched while the arm moves. A guard that raises halts it."""

from collections import deque

from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Move
from graspnet_ros.task.executor import OPEN_ENOUGH
from graspnet_ros.task.hardware import Joints
from graspnet_ros.task.outcomes import Outcome, Setback
from graspnet_ros.task.routes import FEELING_SPEED


class FingersReady:
    """The fingers move while the arm does; they must be set before they sink below `height`."""

    def __init__(self, arm: ArmModel, opening: float, height: float) -> None:
        self._arm, self._opening, self._height = arm, opening, height

    def __call__(self, joints: Joints) -> None:
        wrong = abs(joints.opening - self._opening) > 2 * OPEN_ENOUGH
        if wrong and self._arm.base_T_tool(joints.positions)[2, 3] < self._height:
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

    def __call__(self, joints: Joints) -> None:
        z = self._arm.base_T_tool(joints.positions)[2, 3]
        if not self._bottom + self.ENDS < z < self._top - self.ENDS:
            return
        self._trail.append((joints.stamp, z))
        while len(self._trail) > 1 and joints.stamp - self._trail[1][0] >= self.WINDOW:
            self._trail.popleft()
        then, before = self._trail[0]
        elapsed = joints.stamp - then
        if elapsed >= self.WINDOW and before - z < 0.4 * FEELING_SPEED * elapsed:
            raise Setback(Outcome.BLOCKED, "the gripper met something tall on its way down")
