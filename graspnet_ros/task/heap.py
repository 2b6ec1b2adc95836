"""What may stand above a bin's rim. Nobody sees into a bin, so it is reckoned from the drops."""

from collections import deque

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.motion.surroundings import BIN_WALL

BULKY = 0.65
"""Of the rim's height: a lower object stays below the rim, however it lands."""
STACK = 1.8
"""Of the rim's height: one object on another that reach higher may topple over the wall."""
_BELOW_TIPS = 0.004  # m


class Heap:
    def __init__(self, rim: float) -> None:
        self.height = rim
        """Above the table: of the rim, or of what may stand higher."""
        self._rim, self._tallest = rim, 0.0
        self.called_full = False
        self._bulky: deque[Floats] = deque(maxlen=50)

    def takes(self, size: Floats) -> bool:
        bulky = self._tallest and (self._bulky or size[2] > BULKY * self._rim)
        fits = not bulky or self._tallest + size[2] <= STACK * self._rim
        self.called_full |= not fits
        return bool(fits)

    def add(self, size: Floats, center: Floats, tips: float) -> None:
        """Fingertips that high let an object go there. It may land tilted, or on another."""
        height = float(size[2])
        reach = max(np.hypot(height, size.min()), self._tallest + height)
        self._tallest = max(self._tallest, height)
        if height > BULKY * self._rim:
            self._bulky.append(center)
        if self._bulky:
            self.height = max(self.height, min(BIN_WALL + reach, tips - _BELOW_TIPS))

    def freest(self, points: Floats) -> int:
        """Which of them lies furthest from the bulky objects; the first, if there are none."""
        gaps = np.linalg.norm(points[:, None] - np.reshape(self._bulky, (-1, 2)), axis=2)
        return int(gaps.min(axis=1, initial=np.inf).argmax())
