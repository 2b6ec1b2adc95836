"""Which of a camera's pictures are worth the detector's time."""

import math
import time

import cv2

from graspnet_ros.arrays import Image

IDLE = 0.2
"""Seconds between the pictures that are looked at while nothing changes."""
CHANGE = 6
"""Levels by which a block of a picture must differ, for that to be a change."""
_BLOCKS = (80, 60)
_JITTER = 0.8


class Pacer:
    def __init__(self, max_rate: float) -> None:
        self._pause, self._when = 1 / max_rate, -math.inf
        self._last: cv2.typing.MatLike | None = None

    def admits(self, image: Image) -> bool:
        waited = (time.monotonic() - self._when) / _JITTER
        if waited < self._pause:
            return False
        small = cv2.resize(image, _BLOCKS, interpolation=cv2.INTER_AREA)
        if (
            waited < IDLE
            and self._last is not None
            and cv2.absdiff(small, self._last).max() < CHANGE
        ):
            return False
        self._when, self._last = time.monotonic(), small
        return True
