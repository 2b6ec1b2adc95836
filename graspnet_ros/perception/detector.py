"""The morphology detector: from a picture of the table to the objects on it."""

from collections.abc import Iterable

import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.background import EmptyTable
from graspnet_ros.perception.closeness import closeness
from graspnet_ros.perception.detection import Detection
from graspnet_ros.perception.foreground import find_foreground
from graspnet_ros.perception.morphology import Flags, halved
from graspnet_ros.perception.objects import find_objects
from graspnet_ros.perception.window import Area, Window, require_shape


class _Look:
    """What is known beforehand of pictures of one size, at one resolution."""

    def __init__(self, window: Window, background: Image | None) -> None:
        self.window = window
        self.empty: EmptyTable | None = None
        self.unmarked: Flags | None = None
        if background is not None and window.scope().searchable:
            self.empty = EmptyTable(window.cut(background), window.scope())
            self.unmarked = halved((window.depth > 2) & ~self.empty.marks)


class Detector:
    """Finds what lies on the table, inside a work area. No frame depends on an earlier one.

    `background` is a picture of the empty table, in any light. It helps on a patterned table.
    """

    def __init__(self, background: Image | None = None, area: Area = None) -> None:
        # Once glibc has freed a block this large, it stops handing back each frame's memory to the
        # system, and the page faults that follow from that, a third of a frame's time, are gone.
        np.empty(2**24, np.uint8)
        self._background, self._area = None if background is None else background.copy(), area
        self._shape: tuple[int, ...] = ()
        self._looks: dict[int, _Look] = {}
        if background is not None:
            _require_rgb(background)
            self._look(background.shape, 1)

    def detect(self, image: Image, ignore: Mask | None = None) -> list[Detection]:
        """The objects in an RGB picture, largest first, but those that are clipped last.

        `ignore` is where the arm is.
        """
        _require_rgb(image)
        if self._background is not None:
            require_shape(self._background, "the background", image.shape)
        if ignore is not None:
            require_shape(ignore, "the mask to ignore", image.shape)
        found = self._search(image, ignore, 1)
        return sorted(found, key=lambda detection: (detection.clipped, -detection.area))

    def _search(self, image: Image, ignore: Mask | None, closer: int) -> Iterable[Detection]:
        look = self._look(image.shape, closer)
        window, scope = look.window, look.window.scope(ignore)
        foreground = scope.searchable and find_foreground(window.cut(image), scope, look.empty)
        if not foreground:
            return []
        if closer == 1 and window.zoom < 1 and (closer := closeness(foreground, window)) > 1:
            return self._search(image, ignore, closer)
        return find_objects(foreground, window, scope, look.unmarked)

    def _look(self, shape: tuple[int, ...], closer: int) -> _Look:
        if shape != self._shape:
            self._shape, self._looks = shape, {}
        if closer not in self._looks:
            self._looks[closer] = _Look(Window(shape, self._area, closer), self._background)
        return self._looks[closer]


def _require_rgb(image: Image) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8:
        raise GraspnetError(f"the detector takes 8-bit RGB, not {image.dtype} of {image.shape}")
