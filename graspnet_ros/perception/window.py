"""The part of a picture that is searched, at the size that the detector works at."""

import math

import cv2
import numpy as np

from graspnet_ros.arrays import Floats, Image, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.morphology import Flags, distance_to, grow, halved
from graspnet_ros.perception.scope import Scope

Area = tuple[int, int, int, int] | Mask | None
"""x0, y0, x1, y1 in pixels; or a mask; or None for the whole picture."""

PIXELS = 640 * 480
"""A window with more than this is scaled down to it, for a first look."""
NEARLY_WHOLE = 0.7
"""A closer look that would have this share of the picture's resolution takes all of it."""
MARGIN = 0.15
"""How far an object is followed out of the area, as a share of the area's longer side."""
SMALLEST = 24
"""The least side of an area, in pixels after any scaling."""


class Window:
    """The work area and a margin round it. Both sides are even.

    `closer` is how many times as fine as a first look it is.
    """

    def __init__(self, shape: tuple[int, ...], area: Area, closer: int = 1) -> None:
        height, width = shape[:2]
        inside = _as_mask(area, height, width)
        x, y, across, down = cv2.boundingRect(inside)
        margin = round(MARGIN * max(across, down))
        self._origin = np.maximum(np.subtract((x, y), margin), 0)
        extent = np.minimum(np.add((x + across, y + down), margin), (width, height)) - self._origin
        zoom = closer * math.sqrt(PIXELS / max(1, extent.prod()))
        self.zoom = zoom = zoom if zoom < (1 if closer == 1 else NEARLY_WHOLE) else 1.0
        """The window's pixels to one of the picture's."""
        if min(across, down) * zoom < SMALLEST:
            raise GraspnetError(f"{across}x{down} pixels are too small or narrow an area to search")
        self._size = (extent * zoom).astype(int) // 2 * 2
        self._extent = self._size
        if zoom < 1:  # so that it can be halved exactly, as often as it needs
            self._extent = extent - extent % 2 ** int(-math.log2(zoom))
        self._pixel = self._extent / self._size
        self._first = self._origin + (self._pixel - 1) / 2
        self._part = tuple(map(slice, self._origin[::-1], (self._origin + self._extent)[::-1]))
        flags = self._flags(inside)
        self.depth = distance_to(np.pad(~flags, 1, constant_values=True))[1:-1, 1:-1].copy()
        """How far inside the work area each pixel is; 0 outside it."""
        self._whole = Scope(halved(flags), halved(np.zeros_like(flags)))

    def cut(self, image: Image) -> Image:
        part, (width, height) = image[self._part], self._size.tolist()
        while part.shape[1] >= 2 * width and part.shape[0] >= 2 * height:  # several times quicker
            part = _averaged(part, part.shape[1] // 2, part.shape[0] // 2)
        return part if part.shape[:2] == (height, width) else _averaged(part, width, height)

    def scope(self, ignore: Mask | None = None) -> Scope:
        """The work area, less what is to be ignored and about 2 pixels round that."""
        if ignore is None or not (hidden := self._flags(ignore)).any():
            return self._whole
        return Scope(self._whole.area, halved(grow(hidden, 2)))

    def _flags(self, mask: Mask) -> Flags:
        flags = np.ascontiguousarray(mask[self._part] != 0).view(np.uint8)
        return cv2.resize(flags, self._size.tolist(), interpolation=cv2.INTER_LINEAR).view(bool)

    def to_picture(self, points: Floats) -> Floats:
        """From the window's pixels to the picture's."""
        return points * self._pixel + self._first


def _averaged(image: Image, width: int, height: int) -> Image:
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _as_mask(area: Area, height: int, width: int) -> Mask:
    if isinstance(area, np.ndarray):
        require_shape(area, "the work area's mask", (height, width))
        return (area != 0).astype(np.uint8)
    x0, y0, x1, y1 = area or (0, 0, width, height)
    if not (0 <= x0 < x1 <= width and 0 <= y0 < y1 <= height):
        raise GraspnetError(
            f"the area {x0} {y0} {x1} {y1} is not a rectangle in the {width}x{height} image: "
            f"it needs 0 <= X0 < X1 <= {width} and 0 <= Y0 < Y1 <= {height}"
        )
    mask = np.zeros((height, width), np.uint8)
    mask[y0:y1, x0:x1] = 1
    return mask


def require_shape(array: Image, name: str, shape: tuple[int, ...]) -> None:
    """Refuse something that should be as large as the image, and is not."""
    if array.shape[:2] != shape[:2]:
        raise GraspnetError(
            f"{name} is {array.shape[1]}x{array.shape[0]}, but the image is {shape[1]}x{shape[0]}"
        )
