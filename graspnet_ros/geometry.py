"""Rigid transforms as 4x4 matrices. `a_T_b` takes points in frame b to frame a."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from graspnet_ros.arrays import Floats


def transform(position: ArrayLike = (0, 0, 0), rpy: ArrayLike = (0, 0, 0)) -> Floats:
    """The transform with this origin and these fixed-axis roll, pitch and yaw, as in URDF."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", rpy).as_matrix()
    matrix[:3, 3] = position
    return matrix


def apply(a_T_b: Floats, points: ArrayLike) -> Floats:
    """Points (..., 3) of frame b, in frame a."""
    return np.asarray(points) @ a_T_b[:3, :3].T + a_T_b[:3, 3]


def quaternion(pose: Floats) -> Floats:
    """The rotation of `pose` as x, y, z, w."""
    return np.asarray(Rotation.from_matrix(pose[:3, :3]).as_quat())


def turn(angle: float) -> Floats:
    """The 2x2 matrix that turns the plane by `angle`; its columns are the turned axes."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def corners(size: ArrayLike) -> Floats:
    """The eight corners of a box of this size, centred on the origin."""
    return (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * np.asarray(size, dtype=float)
