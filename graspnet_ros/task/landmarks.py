"""Whether the table's own pattern lies where it did when the empty table was photographed."""

import cv2
import numpy as np
from numpy.typing import NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError

SHIFT = 0.003
"""Metres by which the pattern must have moved."""
FAINTEST = 0.45
"""Grey levels of a pattern. The bands into which 8 bits cut smooth light have up to 0.3."""
_TILE, _ROWS, _COLUMNS = 64, 3, 4
_MATCH, _UNLIKE = 0.3, 0.4  # the least peak of a tile that has moved, and its most correlation
_SIZE = (_COLUMNS * _TILE, _ROWS * _TILE)
_WINDOW = cv2.createHanningWindow((_TILE, _TILE), cv2.CV_32F)


class Landmarks:
    """Half of the picture's tiles must agree, which a shadow or an object cannot make them do.

    A plain table has no pattern, and never objects.
    """

    def __init__(self, background: Image, scale: float) -> None:
        self._tiles, strengths = _tiles(background)
        self._patterned = strengths > FAINTEST
        self._metres = scale * np.divide(background.shape[1::-1], _SIZE)

    def require(self, image: Image) -> None:
        tiles, shifts = _tiles(image)[0], []
        unlike = np.flatnonzero(
            ((tiles * self._tiles).sum(axis=(1, 2)) < _UNLIKE) & self._patterned
        )
        for index in unlike if 2 * len(unlike) >= len(tiles) else ():
            shift, peak = cv2.phaseCorrelate(self._tiles[index] * _WINDOW, tiles[index] * _WINDOW)
            if peak > _MATCH and (metres := np.linalg.norm(shift * self._metres)) > SHIFT:
                shifts.append(metres)
        if 2 * len(shifts) >= len(tiles):
            raise GraspnetError(
                f"the table lies {np.median(shifts) * 1000:.0f} mm from where the empty table's "
                "picture has it: if the camera was moved, calibrate it again"
            )


def _tiles(image: Image) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Fine detail at unit length, and its strength. Objects' edges count as faint ones."""
    grey = cv2.pyrDown(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    small = cv2.resize(grey, _SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = np.clip(small - cv2.blur(small, (7, 7)), -3, 3)
    tiles = detail.reshape(_ROWS, _TILE, _COLUMNS, _TILE).swapaxes(1, 2).reshape(-1, _TILE, _TILE)
    lengths = np.linalg.norm(tiles, axis=(1, 2))
    return tiles / lengths.clip(1e-6)[:, None, None], lengths / _TILE
