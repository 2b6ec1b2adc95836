"""A lens with distortion: between rays in the optical frame and the pixels of its raw pictures."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.arrays import Floats
from graspnet_ros.cell.camera import LensSpec
from graspnet_ros.errors import GraspnetError

_CONVERGED = (cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 50, 1e-4)


def camera_matrix(focal: ArrayLike, principal_point: ArrayLike) -> Floats:
    matrix = np.eye(3)
    matrix[[0, 1], [0, 1]], matrix[:2, 2] = focal, principal_point
    return matrix


def require_size(picture: NDArray[np.generic], size: tuple[int, int], name: str = "image") -> None:
    """Refuse a picture that a calibration does not describe."""
    if picture.shape[1::-1] != size:
        raise GraspnetError(
            f"the {name} is {picture.shape[1]}x{picture.shape[0]}, "
            f"but the camera is calibrated for {size[0]}x{size[1]}"
        )


class Lens:
    def __init__(self, spec: LensSpec) -> None:
        self.size, self.distortion = spec.size, np.array(spec.distortion)
        self.matrix = camera_matrix(spec.focal, spec.principal_point)

    def project(self, points: ArrayLike) -> Floats:
        """The pixels (..., 2) at which points (..., 3) of the optical frame appear."""
        listed, none = np.asarray(points, float).reshape(-1, 1, 3), np.zeros(3)
        pixels, _ = cv2.projectPoints(listed, none, none, self.matrix, self.distortion)
        return np.asarray(pixels, float).reshape(*np.shape(points)[:-1], 2)

    def rays(self, pixels: ArrayLike) -> Floats:
        """The points (..., 3), at a depth of 1, that appear at pixels (..., 2)."""
        listed = np.ascontiguousarray(pixels, float).reshape(-1, 1, 2)
        ideal = cv2.undistortImagePoints(listed, self.matrix, self.distortion, None, _CONVERGED)
        rays = np.insert(ideal.reshape(np.shape(pixels)), 2, 1, -1) @ np.linalg.inv(self.matrix).T
        return np.asarray(rays, float)

    @cached_property
    def every_ray(self) -> Floats:
        """Height x width x 3."""
        return self.rays(np.indices(self.size).T)

    def positions(
        self, camera_R_ideal: Floats, focal: Floats, principal_point: Floats, size: tuple[int, int]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For `cv2.remap`: the raw picture's u and v at each pixel of a turned, ideal camera."""
        ideal = camera_matrix(focal, principal_point)
        u, v = cv2.initUndistortRectifyMap(
            self.matrix, self.distortion, camera_R_ideal.T, ideal, size, cv2.CV_32FC1
        )
        return np.asarray(u, np.float32), np.asarray(v, np.float32)
