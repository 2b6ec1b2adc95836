"""The pinhole camera: between pixels and the arm's base frame. Pixel centres are integers."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, transform


class CameraModel:
    """The cell's camera, as calibrated."""

    def __init__(self, cell: Cell) -> None:
        spec = cell.camera
        self.size = spec.size
        """Width and height in pixels."""
        self.focal = np.array(spec.focal)
        self.principal_point = np.array(spec.principal_point)
        self.base_T_camera = transform(spec.position, spec.rpy)
        self._camera_T_base: Floats = np.linalg.inv(self.base_T_camera).astype(float)
        self._table = cell.table.height
        area = cell.work_area
        prism = [(*xy, self._table + z) for xy in area.corners for z in (0, area.tallest)]
        self.work_area = self.silhouette([np.array(prism)])
        """The pixels in which something standing in the work area can appear."""
        if not self.work_area.any():
            raise GraspnetError("the camera does not see the work area: check camera.rpy")
        self.scale = float(apply(self._camera_T_base, prism[::2])[:, 2].mean() / self.focal.mean())
        """Metres a pixel, on the table in the middle of the work area."""

    def project(self, points: ArrayLike) -> Floats:
        """The pixels (..., 2) at which points (..., 3) of the base frame appear."""
        seen = apply(self._camera_T_base, points)
        return seen[..., :2] / np.maximum(seen[..., 2:], 1e-3) * self.focal + self.principal_point

    def locate(self, pixels: ArrayLike, height: float = 0.0) -> Floats:
        """The x and y (..., 2) of what is seen at `pixels`, if it is `height` above the table."""
        flat = (np.asarray(pixels) - self.principal_point) / self.focal
        rays = np.concatenate([flat, np.ones_like(flat[..., :1])], -1)
        rays = rays @ self.base_T_camera[:3, :3].T
        origin = self.base_T_camera[:3, 3]
        return origin[:2] + rays[..., :2] * (self._table + height - origin[2]) / rays[..., 2:]

    def silhouette(self, solids: Iterable[Floats]) -> Mask:
        """The pixels covered by convex solids, each given by its corners in the base frame."""
        mask = np.zeros(self.size[::-1], np.uint8)
        for solid in solids:
            pixels = self.project(solid).clip(-30_000, 30_000).round().astype(np.int32)
            cv2.fillConvexPoly(mask, cv2.convexHull(pixels), (255,))
        return mask

    def require_size(self, image: Image) -> None:
        """Refuse a picture that this calibration does not describe."""
        if image.shape[1::-1] != self.size:
            raise GraspnetError(
                f"the image is {image.shape[1]}x{image.shape[0]}, "
                f"but the camera is calibrated for {self.size[0]}x{self.size[1]}"
            )
