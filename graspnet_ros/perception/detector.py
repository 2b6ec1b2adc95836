"""The morphology detector: from a picture of the table to the objects on it."""

import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.foreground import find_foreground
from graspnet_ros.perception.morphology import Flags, halved
from graspnet_ros.perception.objects import find_objects
from graspnet_ros.perception.window import Area, Window, require_shape


class Detector:
    """Finds what lies on the table, inside a work area.

    `background` is a picture of the empty table, in any light. It helps on a patterned table.
    """

    def __init__(self, background: Image | None = None, area: Area = None) -> None:
        self._background, self._area = background, area
        self._window: Window | None = None
        self._empty: EmptyTable | None = None
        self._unmarked: Flags | None = None
        if background is not None:
            _require_rgb(background)
            window = self._window_for(background)
            self._empty = EmptyTable(window.cut(background), window.scope())
            self._unmarked = halved((window.depth > 2) & ~self._empty.marks)

    def detect(self, image: Image, ignore: Mask | None = None) -> list[Detection]:
        """The objects in an RGB picture, largest first, but those that are clipped last.

        `ignore` is where the arm is.
        """
        _require_rgb(image)
        if self._background is not None:
            require_shape(self._background, "the background", image.shape)
        window = self._window_for(image)
        if ignore is not None:
            require_shape(ignore, "the mask to ignore", image.shape)
        scope = window.scope(ignore)
        foreground = scope.searchable and find_foreground(window.cut(image), scope, self._empty)
        if not foreground:
            return []
        found = find_objects(foreground, window, scope, self._unmarked)
        return sorted(found, key=lambda detection: (detection.clipped, -detection.area))

    def _window_for(self, image: Image) -> Window:
        if self._window is None or self._window.shape != image.shape[:2]:
            self._window = Window(image.shape, self._area)
        return self._window


def _require_rgb(image: Image) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8:
        raise GraspnetError(f"the detector takes 8-bit RGB, not {image.dtype} of {image.shape}")
