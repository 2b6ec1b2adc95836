"""Inverse kinematics: analytic where the arm's geometry has a closed form, else numerical.

A solver gives configurations that take a pose. `ArmModel.solve` keeps those within the limits.
"""

import numpy as np
import pinocchio as pin
from eaik.IK_HP import HPRobot

from graspnet_ros.arrays import Floats

SEEDS = 24
"""Configurations that the numerical solver starts from, if `near` leads to nothing near."""
NEAR = 0.5
_STEPS, _LONGEST_STEP, _DAMPING, _EXACT = 40, 0.5, 0.01, 1e-9


class Analytic:
    """EAIK. The arguments describe the arm at zero: joint axes (6, 3), points on them, the tool."""

    def __init__(self, axes: Floats, origins: Floats, tool: Floats) -> None:
        self._robot = HPRobot(axes, np.diff([np.zeros(3), *origins, tool[:3, 3]], axis=0))
        self._unturn = np.eye(4)
        self._unturn[:3, :3] = tool[:3, :3].T
        self.exists: bool = self._robot.hasKnownDecomposition()

    def __call__(self, base_T_tool: Floats, near: Floats) -> Floats:
        target = base_T_tool @ self._unturn
        found = self._robot.IK(target)
        answers: Floats = found.Q.reshape(-1, 6)
        if not any(least_squares := found.is_LS.tolist()):
            return answers
        # Least-squares answers come for poses out of reach, but also at singularities.
        exact = [
            not rough or np.abs(self._robot.fwdKin(q) - target).max() < 1e-5
            for q, rough in zip(answers, least_squares, strict=True)
        ]
        return np.asarray(answers[exact])


class Numerical:
    """Levenberg and Marquardt's method, in short steps, so that it keeps to the seed's branch."""

    def __init__(self, model: pin.Model, tool: int, home: Floats) -> None:
        self._model, self._data, self._tool = model, model.createData(), tool
        low = np.maximum(model.lowerPositionLimit[:6], home - np.pi)
        high = np.minimum(model.upperPositionLimit[:6], home + np.pi)
        self._seeds = np.vstack([home, np.random.default_rng(0).uniform(low, high, (SEEDS, 6))])

    def __call__(self, base_T_tool: Floats, near: Floats) -> Floats:
        target = pin.SE3(base_T_tool)
        found = self._descend(target, near)
        if not found or np.abs(found[0] - near).max() > NEAR:
            found += [q for seed in self._seeds for q in self._descend(target, seed)]
        answers = np.reshape(found, (-1, 6))
        _, distinct = np.unique(np.exp(1j * answers).round(4), axis=0, return_index=True)
        return answers[distinct]

    def _descend(self, target: pin.SE3, seed: Floats) -> list[Floats]:
        """The configuration that the seed leads to, if it leads to one."""
        q, identity = np.concatenate([seed, (0, 0)]), np.eye(6)
        for _ in range(_STEPS):
            jacobian = pin.computeFrameJacobian(self._model, self._data, q, self._tool)[:, :6]
            pin.forwardKinematics(self._model, self._data, q)
            pose = pin.updateFramePlacement(self._model, self._data, self._tool)
            error = pin.log6(pose.actInv(target)).vector
            if (square := error @ error) < _EXACT**2:
                return [q[:6]]
            normal = jacobian.T @ jacobian + (_DAMPING * square + 1e-14) * identity
            step = np.linalg.solve(normal, error @ jacobian)
            q[:6] += step * min(1, _LONGEST_STEP / max(abs(step).max(), _EXACT))
        return []
