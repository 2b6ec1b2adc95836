"""The cell's camera: between pixels and the arm's base frame. Pixel centres are integers."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.cell import Cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import apply, transform
from graspnet_ros.perception.lens import require_size
from graspnet_ros.perception.view import view_of


class CameraModel:
    """The cell's camera, as calibrated.

    Pixels are those of its `view`, which `rectify` makes of a raw picture.
    """

    def __init__(self, cell: Cell) -> None:
        spec, area, self._table = cell.camera, cell.work_area, cell.table.height
        prism = tuple((x, y, self._table + z) for x, y in area.corners for z in (0, area.tallest))
        self.view = view = view_of(spec, prism)
        self.size = view.size
        """Width and height in pixels."""
        self.focal, self.principal_point = view.focal, view.principal_point
        self.base_T_camera = transform(spec.position, spec.rpy)
        """Of the real optical frame."""
        self._view_T_base: Floats = np.linalg.inv(view.base_T_view).astype(float)
        self._view_R_camera = self._view_T_base[:3, :3] @ self.base_T_camera[:3, :3]
        self.work_area = self.silhouette([np.array(prism)])
        """The pixels in which something standing in the work area can appear."""
        if view.unseen is not None:
            self.work_area &= ~view.unseen
        if not self.work_area.any():
            raise GraspnetError("the camera does not see the work area: check camera.rpy")
        self.scale = float(apply(self._view_T_base, prism[::2])[:, 2].mean() / self.focal.mean())
        """Metres a pixel, on the table in the middle of the work area."""

    def project(self, points: ArrayLike) -> Floats:
        """The pixels (..., 2) at which points (..., 3) of the base frame appear."""
        return self._pixels(apply(self._view_T_base, points))

    def locate(self, pixels: ArrayLike, height: float = 0.0) -> Floats:
        """The x and y (..., 2) of what is seen at `pixels`, if it is `height` above the table."""
        rays = self._rays(pixels) @ self.view.base_T_view[:3, :3].T
        origin = self.base_T_camera[:3, 3]
        return origin[:2] + rays[..., :2] * (self._table + height - origin[2]) / rays[..., 2:]

    def silhouette(self, solids: Iterable[Floats]) -> Mask:
        """The pixels covered by convex solids, each given by its corners in the base frame."""
        mask = np.zeros(self.size[::-1], np.uint8)
        for solid in solids:
            pixels = self.project(solid).clip(-30_000, 30_000).round().astype(np.int32)
            cv2.fillConvexPoly(mask, cv2.convexHull(pixels), (255,))
        return mask

    def rectify(self, raw: Image) -> Image:
        """The view of a raw picture: that very picture, if the camera is ideal and level."""
        require_size(raw, self.view.lens.size)
        return self.view.resample(raw)

    def to_raw(self, pixels: ArrayLike) -> Floats:
        """Where pixels (..., 2) of the view are in the raw picture."""
        return self.view.lens.project(self._rays(pixels) @ self._view_R_camera)

    def from_raw(self, pixels: ArrayLike) -> Floats:
        """Where pixels (..., 2) of the raw picture are in the view."""
        return self._pixels(self.view.lens.rays(pixels) @ self._view_R_camera.T)

    def require_size(self, image: Image) -> None:
        """Refuse a picture or mask that is not of the view."""
        require_size(image, self.size)

    def _pixels(self, seen: Floats) -> Floats:
        return seen[..., :2] / np.maximum(seen[..., 2:], 1e-3) * self.focal + self.principal_point

    def _rays(self, pixels: ArrayLike) -> Floats:
        flat = (np.asarray(pixels) - self.principal_point) / self.focal
        return np.concatenate([flat, np.ones_like(flat[..., :1])], -1)
