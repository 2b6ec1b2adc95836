"""Kinematics and limits of the cell's arm, read from its URDF."""

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.description import TOOL, robot_description
from graspnet_ros.motion.ik import Analytic, Numerical

LIMIT_SLACK = 1e-3
"""How far past a limit a measured joint may read and still count as on it, in radians."""
_IDENTITY = np.eye(4)


class ArmModel:
    """A configuration `q` is six joint angles, in the order of `names`."""

    def __init__(self, cell: Cell) -> None:
        self.urdf = robot_description(cell)
        try:
            self.model = model = pin.buildModelFromXML(self.urdf)
        except ValueError:
            raise GraspnetError(f"{cell.arm.urdf} is not a valid URDF") from None
        tool = model.getFrameId(TOOL)
        self.names: tuple[str, ...] = tuple(model.names)[1:7]
        self.base: str = model.frames[1].name
        self.lower: Floats = model.lowerPositionLimit[:6]
        self.upper: Floats = model.upperPositionLimit[:6]
        self._last_turn = np.maximum(self.upper - 2 * np.pi, self.lower)
        self.velocity: Floats = model.velocityLimit[:6] * cell.arm.speed
        self.acceleration: Floats = np.full(6, cell.arm.acceleration * cell.arm.speed**2)
        self.home = self.admit(np.array(cell.arm.home), "arm.home: ")

        data = model.createData()
        jacobian = pin.computeJointJacobians(model, data, np.zeros(8))
        self.axes: Floats = jacobian[3:, :6].T.copy()
        self.origins: Floats = np.array([data.oMi[joint].translation for joint in range(1, 7)])
        """With `axes`, the joints' lines in the base frame, when all are at zero."""
        self._tool: Floats = pin.updateFramePlacement(model, data, tool).homogeneous
        if cell.arm.mount is None and abs(self._tool[:3, 2] @ self.axes[5]) < 0.01:
            raise GraspnetError(
                f"arm.flange: the z axis of {cell.arm.flange} points sideways, not out of the arm. "
                "Name a link whose z points out (often tool0), or turn the gripper with arm.mount"
            )
        twists = np.zeros((6, 4, 4))
        twists[:, :3, :3] = [pin.skew(axis) for axis in self.axes]
        twists[:, :3, 3] = np.cross(self.origins, self.axes)
        terms = np.eye(4) + twists @ twists, twists, -twists @ twists
        self._rodrigues = np.stack(terms, axis=1).reshape(6, 3, 16)

        closed_form = Analytic(self.axes, self.origins, self._tool)
        self._solver: Analytic | Numerical = closed_form
        # EAIK takes axes that nearly meet for ones that do, and then its answers are only near.
        trials = np.random.default_rng(0).uniform(self.lower, self.upper, (8, 6))
        self.analytic = closed_form.exists and all(map(self._solves, trials))
        if not self.analytic:
            self._solver = Numerical(model, tool, self.home)

    def displacements(self, q: ArrayLike) -> Floats:
        """For configurations (..., 6): how the base and each link have moved from where they are
        at zero, (..., 7, 4, 4). This is the product of exponentials, for a whole path at once."""
        angles = np.asarray(q)
        rows = angles.reshape(-1, 6).T
        factors = np.empty((*rows.shape, 3))
        factors[..., 0], factors[..., 1], factors[..., 2] = 1.0, np.sin(rows), np.cos(rows)
        own = (factors @ self._rodrigues).reshape(*rows.shape, 4, 4)
        moved = np.empty((7, *own.shape[1:]))
        moved[0], moved[1] = _IDENTITY, own[0]
        for joint in range(1, 6):
            np.matmul(moved[joint], own[joint], out=moved[joint + 1])
        return moved.swapaxes(0, 1).reshape(*angles.shape[:-1], 7, 4, 4)

    def base_T_tool(self, q: ArrayLike) -> Floats:
        return self.displacements(q)[..., 6, :, :] @ self._tool

    def solve(self, base_T_tool: Floats, near: Floats) -> Floats:
        """Configurations (N, 6) that take a pose, nearest to `near` first: all, if `analytic`.

        Of several poses (P, 4, 4), any will do. Each angle is the legal equivalent that is nearest
        to `near`'s.
        """
        least = np.minimum(np.maximum(near - np.pi, self.lower), self._last_turn)
        q = np.concatenate([self._solver(pose, near) for pose in base_T_tool.reshape(-1, 4, 4)])
        q = least + (q - least) % (2 * np.pi)
        q = q[(q <= self.upper).all(axis=1)]
        return q[np.square(q - near).sum(axis=1).argsort()]

    def _solves(self, q: Floats) -> bool:
        return bool((np.abs(self.solve(self.base_T_tool(q), q) - q).max(axis=1) < 1e-5).any())

    def admit(self, q: Floats, what: str = "") -> Floats:
        """`q`, brought onto a limit that it just exceeds. Further out, it is refused."""
        inside = np.clip(q, self.lower, self.upper)
        for joint in np.flatnonzero(~(np.abs(q - inside) <= LIMIT_SLACK)):
            raise GraspnetError(
                f"{what}{self.names[joint]} is at {q[joint]:.3f} rad, outside its limits of "
                f"{self.lower[joint]:.3f} to {self.upper[joint]:.3f}"
            )
        return inside
