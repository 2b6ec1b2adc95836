"""Whether the camera really shows the table as it is now."""

import numpy as np

from graspnet_ros.arrays import Image, Mask
from graspnet_ros.errors import GraspnetError

BLACK, WHITE = 8, 250
"""Mean levels beyond which a picture shows nothing."""
DIMMEST = 0.25
"""The least share of the empty table's brightness that a picture must have."""
SWEPT = 0.01
"""The share of the picture that the arm must cross before an unchanged picture is a frozen one."""
_SURE = 2
_SOME = np.s_[::8, ::8]


class Liveness:
    """A `still` is a picture that is known not to be live, so it is never taken for frozen."""

    def __init__(self, background: Image | None, still: bool) -> None:
        level = 0 if background is None else background[_SOME].mean()
        self._darkest, self._still = max(BLACK, DIMMEST * level), still
        self._last: Image | None = None
        self._robot: Mask | None = None
        self._noise = self._sweeps = 0
        """How many pictures in a row differed by noise alone, and missed a move of the arm."""

    def require(self, image: Image, robot: Mask | None) -> None:
        """`robot` is where the arm should be in the picture."""
        some, last, before = image[_SOME].copy(), self._last, self._robot
        if (level := some.mean()) < self._darkest:
            raise GraspnetError("the picture is dark: check the light, and the camera's lens")
        if level > WHITE:
            raise GraspnetError("the picture is white: check the camera's exposure")
        self._last, self._robot = some, None if robot is None else robot[_SOME]
        swept = before is not None and robot is not None and (robot[_SOME] != before).mean() > SWEPT
        if last is not None and np.array_equal(some, last):
            self._sweeps += int(swept)
            if not self._still and max(self._noise, self._sweeps) >= _SURE:
                raise GraspnetError("the picture has frozen: restart the camera")
        elif last is not None:
            self._sweeps = 0
            if not swept:
                self._noise = self._noise + 1 if _noise_apart(some, last) else 0


def _noise_apart(one: Image, other: Image) -> bool:
    """Whether most values differ, each by its own chance. A noisy camera never repeats itself."""
    signs = np.sign(one.astype(int) - other)
    alike = (signs[1:] * signs[:-1]).mean()  # high where something large has moved
    return bool(np.abs(signs).mean() > 0.5 and abs(signs.mean()) < 0.1 and alike < 0.2)
