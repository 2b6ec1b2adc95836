"""Blending a lift into the move across that follows it. Reversed, it blends a descent."""

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.arm import ArmModel

_STEPS = 8


def swoop(arm: ArmModel, up: Floats, across: Floats, z: float, share: float) -> Floats:
    """A path straight `up` until the tool is at height `z`, which joins `across` at a share of it.

    In between it is a parabola: what the joints trace as the lift brakes while the move across
    gathers speed, each at a steady rate. So neither has to wait for the other.
    """
    heights = arm.base_T_tool(up)[:, 2, 3]
    run = np.r_[0, np.linalg.norm(np.diff(across, axis=0), axis=1).cumsum()]
    leave, join = _at(z, heights, up), _at(share * run[-1], run, across)
    u = np.linspace(0, 1, _STEPS + 1)[:, None]
    curve = (1 - u) ** 2 * leave + 2 * u * (1 - u) * across[0] + u**2 * join
    return np.vstack([up[heights < z], curve, across[run > share * run[-1]]])


def _at(value: float, values: Floats, path: Floats) -> Floats:
    return np.array([np.interp(value, values, joint) for joint in path.T])
