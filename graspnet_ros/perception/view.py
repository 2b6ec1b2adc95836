"""The view: what a camera's pictures would be if it looked straight down through an ideal lens.

Turning a camera about its optical centre moves no parallax, so the view is exact at any height.
"""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.cell.camera import MountedLens
from graspnet_ros.geometry import apply, transform
from graspnet_ros.perception.lens import Lens

LEVEL = math.radians(1)
"""A camera that leans less, and has no distortion, is its own view."""
MARGIN = 0.08
"""Round what the view must show, as a share of its longer side."""
_UNSEEN = (128, 128, 128)


class View:
    """The pictures as they are."""

    def __init__(self, spec: MountedLens) -> None:
        self.lens, self.size = Lens(spec), spec.size
        self.focal, self.principal_point = np.array(spec.focal), np.array(spec.principal_point)
        self.base_T_view = transform(spec.position, spec.rpy)
        self.unseen: Mask | None = None
        """The pixels that lie beyond the raw picture, if any can."""

    def resample(self, raw: Image) -> Image:
        return raw

    def nearest(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """A number for each raw pixel, unmixed, at the view's pixels; NaN beyond the picture."""
        return values


class RectifiedView(View):
    """Shows `points` of the base frame, about as finely as the camera does, and its way up."""

    def __init__(self, spec: MountedLens, points: Floats) -> None:
        super().__init__(spec)
        turned = self.base_T_view[:3, :3]
        quarters = round(math.atan2(turned[1, 0], turned[0, 0]) / (math.pi / 2))
        self.base_T_view = transform(spec.position, (math.pi, 0, quarters * math.pi / 2))
        seen = apply(np.asarray(np.linalg.inv(self.base_T_view), float), points)
        flat = seen[:, :2] / seen[:, 2:]
        margin = MARGIN * np.ptp(flat, axis=0).max()
        low, extent = flat.min(axis=0) - margin, np.ptp(flat, axis=0) + 2 * margin
        middle = seen.mean(axis=0)
        focal = self.focal.mean() * middle[2] / np.linalg.norm(middle)
        focal = min(focal, math.sqrt(4 * math.prod(spec.size) / extent.prod()))
        self.focal, self.principal_point = np.full(2, focal), -low * focal
        width, height = np.ceil(extent * focal).astype(int).tolist()
        self.size = width, height
        self._places = u, v = self.lens.positions(
            turned.T @ self.base_T_view[:3, :3], self.focal, self.principal_point, self.size
        )
        inside = (u >= 0) & (v >= 0) & (u <= spec.size[0] - 1) & (v <= spec.size[1] - 1)
        # Behind the camera, and where the polynomial turns back, the picture would be mirrored.
        (u_down, u_across), (v_down, v_across) = np.array([np.gradient(u), np.gradient(v)])
        inside &= u_across * v_down > v_across * u_down
        u[~inside] = v[~inside] = -9
        self.unseen = ~inside * np.uint8(255)

    def resample(self, raw: Image) -> Image:
        return np.asarray(self._remap(raw, cv2.INTER_LINEAR, _UNSEEN), np.uint8)

    def nearest(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self._remap(values, cv2.INTER_NEAREST, (math.nan,)), np.float32)

    def _remap(self, raw: cv2.typing.MatLike, how: int, fill: cv2.typing.Scalar) -> object:
        return cv2.remap(raw, *self._places, how, borderValue=fill)


@lru_cache(maxsize=4)
def view_of(spec: MountedLens, points: tuple[tuple[float, float, float], ...]) -> View:
    """The view that shows these points of the base frame."""
    level = -transform(rpy=spec.rpy)[2, 2] > math.cos(LEVEL)
    if level and not any(spec.distortion):
        return View(spec)
    return RectifiedView(spec, np.array(points))
