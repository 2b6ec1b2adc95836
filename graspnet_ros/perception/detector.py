"""The morphology detector: from a picture of the table to the objects on it."""

from collections.abc import Iterator

import cv2
import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.detection import Detection, trace
from graspnet_ros.perception.foreground import Foreground, find_foreground
from graspnet_ros.perception.fragments import join
from graspnet_ros.perception.morphology import (
    Flags,
    closed,
    contours,
    distance_to,
    grow,
    halved,
    shrink,
)
from graspnet_ros.perception.window import Area, Window, require_shape

SMALLEST = 180
"""Pixels of the smallest object, at the working size."""
CLEAR = 2.5
"""A quarter as many must have this contrast."""
SHARP = 1.0
"""The least mean edge strength round an object: stains and glare fade out, objects do not."""
SHARP_CLIPPED = 1.8
DEPTH = 14
"""How many pixels an object must reach into the area."""
NOTCH = 3
"""Radius of the widest notch in an outline that is smoothed over."""


class Detector:
    """Finds what lies on the table, inside a work area.

    `background` is a picture of the empty table, in any light. It helps on a patterned table.
    """

    def __init__(self, background: Image | None = None, area: Area = None) -> None:
        self._background, self._area = background, area
        self._window: Window | None = None
        self._empty: EmptyTable | None = None
        if background is not None:
            _require_rgb(background)
            window = self._window_for(background)
            self._empty = EmptyTable(window.cut(background), halved(window.area))

    def detect(self, image: Image, ignore: Mask | None = None) -> list[Detection]:
        """The objects in an RGB picture, largest first. `ignore` is where the arm is."""
        _require_rgb(image)
        if self._background is not None:
            require_shape(self._background, "the background", image.shape)
        window = self._window_for(image)
        hidden = np.zeros_like(window.area)
        if ignore is not None:
            require_shape(ignore, "the mask to ignore", image.shape)
            hidden = grow(window.flags(ignore), 2)
        visible = halved(window.area & ~hidden)
        if not shrink(visible, 2).any():
            return []
        foreground = find_foreground(window.cut(image), visible, hidden, self._empty)
        found = self._objects(foreground, window, hidden)
        return sorted(found, key=lambda detection: -detection.area)

    def _window_for(self, image: Image) -> Window:
        if self._window is None or self._window.shape != image.shape[:2]:
            self._window = Window(image.shape, self._area)
            self._depth = distance_to(np.pad(~self._window.area, 1, constant_values=1))[1:-1, 1:-1]
        return self._window

    def _objects(
        self, foreground: Foreground, window: Window, hidden: Flags
    ) -> Iterator[Detection]:
        blind = grow(np.pad(hidden, 1, constant_values=True), 2)[1:-1, 1:-1]
        for rim in contours(join(foreground)):
            if cv2.contourArea(rim) + len(rim) / 2 < SMALLEST:
                continue
            x, y, width, height = cv2.boundingRect(rim)
            box = np.s_[y : y + height, x : x + width]
            inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [rim - (x, y)], (1,)) > 0
            u, v = rim.T
            clipped = blind[v, u]
            depth = self._depth[box][inside]
            sharpness = np.minimum(foreground.edges[v // 2, u // 2], 4)[
                self._depth[v, u] > 1
            ].sum() / max(1, np.count_nonzero(self._depth[v, u] > 0))
            if (
                np.count_nonzero(foreground.contrast[box][inside] > CLEAR) > SMALLEST / 4
                and sharpness > (SHARP if depth.min() > 1 else SHARP_CLIPPED)
                and (depth.max() > DEPTH or depth.min() > 0)
            ):
                whole = closed(np.pad(inside, NOTCH + 1), NOTCH)
                outline = trace(whole.view(np.uint8)) + np.subtract((x, y), NOTCH + 1)
                yield Detection.from_outline(window.to_picture(outline), bool(clipped.any()))


def _require_rgb(image: Image) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8:
        raise GraspnetError(f"the detector takes 8-bit RGB, not {image.dtype} of {image.shape}")
