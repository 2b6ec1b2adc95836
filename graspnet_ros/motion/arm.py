"""Kinematics and limits of the cell's arm, read from its URDF."""

import numpy as np
import pinocchio as pin
from eaik.IK_HP import HPRobot
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.description import TOOL, robot_description

LIMIT_SLACK = 1e-3
"""How far past a limit a measured joint may read and still count as on it, in radians."""


class ArmModel:
    """A configuration `q` is six joint angles, in the order of `names`."""

    def __init__(self, cell: Cell) -> None:
        self.urdf = robot_description(cell)
        try:
            self.model = model = pin.buildModelFromXML(self.urdf)
        except ValueError:
            raise GraspnetError(f"{cell.arm.urdf} is not a valid URDF") from None
        tool = model.getFrameId(TOOL)
        if model.nq != 8 or model.frames[tool].parentJoint != 6:
            raise GraspnetError(
                f"{cell.arm.urdf} must hold six revolute joints up to {cell.arm.flange}, no others"
            )
        self.names: tuple[str, ...] = tuple(model.names)[1:7]
        self.base: str = model.frames[1].name
        self.lower: Floats = model.lowerPositionLimit[:6]
        self.upper: Floats = model.upperPositionLimit[:6]
        self.velocity: Floats = model.velocityLimit[:6] * cell.arm.speed
        self.acceleration: Floats = np.full(6, cell.arm.acceleration * cell.arm.speed**2)
        self.home = self.admit(np.array(cell.arm.home), "arm.home: ")

        data = model.createData()
        jacobian = pin.computeJointJacobians(model, data, np.zeros(8))
        self._axes: Floats = jacobian[3:, :6].T.copy()
        self._origins = np.array([data.oMi[joint].translation for joint in range(1, 7)])
        self._tool: Floats = pin.updateFramePlacement(model, data, tool).homogeneous
        steps = np.diff([np.zeros(3), *self._origins, self._tool[:3, 3]], axis=0)
        self._solver = HPRobot(self._axes, steps)
        if not self._solver.hasKnownDecomposition():
            raise GraspnetError(f"{cell.arm.urdf}: this arm has no analytic inverse kinematics")
        self.reach: Floats = np.linalg.norm(steps[:0:-1], axis=1).cumsum()[::-1]
        """How far the tool can be from each joint."""
        self._twists = np.zeros((6, 4, 4))
        self._twists[:, :3, :3] = [pin.skew(axis) for axis in self._axes]
        self._twists[:, :3, 3] = np.cross(self._origins, self._axes)

    def displacements(self, q: ArrayLike) -> Floats:
        """For configurations (..., 6): how the base and each link have moved from where they are
        at zero, (..., 7, 4, 4). This is the product of exponentials, for a whole path at once."""
        angles = np.asarray(q)[..., None, None]
        moved = np.empty((*angles.shape[:-3], 7, 4, 4))
        moved[..., 0, :, :] = np.eye(4)
        twists = self._twists
        own = np.eye(4) + np.sin(angles) * twists + (1 - np.cos(angles)) * (twists @ twists)
        for joint in range(6):
            moved[..., joint + 1, :, :] = moved[..., joint, :, :] @ own[..., joint, :, :]
        return moved

    def base_T_tool(self, q: ArrayLike) -> Floats:
        return self.displacements(q)[..., 6, :, :] @ self._tool

    def solve(self, base_T_tool: Floats, near: Floats) -> Floats:
        """Every configuration (N, 6) that takes the pose, nearest to `near` first.

        Each angle is the legal equivalent that is nearest to `near`'s.
        """
        target = base_T_tool.copy()
        target[:3, :3] = target[:3, :3] @ self._tool[:3, :3].T
        answer = self._solver.IK(target)
        q = np.reshape(answer.Q, (-1, 6))
        q = near + (q - near + np.pi) % (2 * np.pi) - np.pi
        q += 2 * np.pi * ((q < self.lower).astype(int) - (q > self.upper))
        q = q[((q >= self.lower) & (q <= self.upper)).all(axis=1)]
        # The solver also offers least-squares answers, out of reach and at singularities.
        q = q[np.abs(self.base_T_tool(q) - base_T_tool).max(axis=(1, 2), initial=0) < 1e-5]
        return q[np.argsort(np.linalg.norm(q - near, axis=1))]

    def admit(self, q: Floats, what: str = "") -> Floats:
        """`q`, brought onto a limit that it just exceeds. Further out, it is refused."""
        inside = np.clip(q, self.lower, self.upper)
        for joint in np.flatnonzero(~(np.abs(q - inside) <= LIMIT_SLACK)):
            raise GraspnetError(
                f"{what}{self.names[joint]} is at {q[joint]:.3f} rad, outside its limits of "
                f"{self.lower[joint]:.3f} to {self.upper[joint]:.3f}"
            )
        return inside
