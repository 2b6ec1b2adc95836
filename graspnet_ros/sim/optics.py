"""What a renderer's ideal camera lacks: a lens that distorts, and a depth sensor's errors."""

from functools import lru_cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats
from graspnet_ros.cell import Cell
from graspnet_ros.cell.camera import LensSpec
from graspnet_ros.perception.lens import Lens
from graspnet_ros.sim.world import true_camera

Value = TypeVar("Value", np.uint8, np.float32)
_FINER = 1.5  # than the camera, so that bending a picture hardly blurs it
_GRAIN = 4  # pixels over which a stereo camera's errors are alike
_CLIFF = 0.01  # m between neighbouring pixels, beside which half of the readings are lost


class Optics:
    """Render through `pinhole`, then `bend` the picture."""

    def __init__(self, spec: LensSpec) -> None:
        self.pinhole, self._places = spec, None
        if any(spec.distortion):
            focal = _FINER * np.array(spec.focal)
            places = Lens(spec).every_ray[..., :2] * focal
            middle = 1 - places.min(axis=(0, 1))
            u, v = np.moveaxis(places + middle, 2, 0).astype(np.float32, order="C")
            self._places = u, v
            size = np.add((u.max(), v.max()), 3).astype(int)
            self.pinhole = LensSpec(
                size=size.tolist(), focal=focal.tolist(), principal_point=middle.tolist()
            )

    def bend(self, picture: NDArray[Value], mix: bool = True) -> NDArray[Value]:
        """Without `mix`, each pixel keeps the value of one rendered pixel."""
        if self._places is None:
            return picture
        how = cv2.INTER_LINEAR if mix else cv2.INTER_NEAREST
        return np.asarray(cv2.remap(picture, *self._places, how), picture.dtype)


_shared = lru_cache(maxsize=4)(Optics)


def optics_of(cell: Cell) -> Optics:
    return _shared(true_camera(cell))


def sensed_depth(true: Floats, noise: float, rng: np.random.Generator) -> Floats:
    """As a stereo camera gives it: in whole millimetres, with holes at edges, and with blotches
    and a lean that grow with the square of the range. Each has a spread of `noise` at 1 m."""
    height, width = true.shape
    coarse = rng.standard_normal((height // _GRAIN + 1, width // _GRAIN + 1))
    blotches = coarse.repeat(_GRAIN, 0).repeat(_GRAIN, 1)[:height, :width]
    offset, down, across = rng.standard_normal(3)
    lean = offset + np.add.outer(
        np.linspace(-down, down, height), np.linspace(-across, across, width)
    )
    depth = np.round(true + noise * true**2 * (blotches + lean), 3)
    cliffs = cv2.morphologyEx(true, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _CLIFF
    depth[rng.random(true.shape) < np.where(cliffs, 0.5, 0.01)] = np.nan
    return np.asarray(depth, float)
