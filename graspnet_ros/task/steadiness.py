"""Whether the camera still stands where it did: if it moves, all objects seem to, as one."""

from collections.abc import Sequence

import numpy as np

from graspnet_ros.arrays import Floats
from graspnet_ros.errors import GraspnetError
from graspnet_ros.perception.detection import Detection

SHIFT = 0.002
"""Metres by which the objects must all seem to have moved."""
_ALIKE = 0.15  # the share by which two views of an object may differ in length and width
_TURN, _ZOOM = 0.1, 0.02  # in radians and as a share: the most that a knock does
_FURTHEST = 0.1  # m


class Steadiness:
    """It needs two objects that are in both pictures."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._trusted: Floats = np.empty((0, 4))
        self._shift = 0.0

    def reset(self) -> None:
        self._trusted, self._shift = np.empty((0, 4)), 0.0

    def require(self, detections: Sequence[Detection]) -> None:
        """Raises from when the camera has moved, until it is back or `reset`."""
        rows = [(*d.center, d.length, d.width) for d in detections if not d.clipped]
        now = np.reshape(rows, (-1, 4)) * self._scale
        if (shift := _common_shift(self._trusted, now)) is not None:
            self._shift = shift
        if self._shift > SHIFT:
            raise GraspnetError(
                f"all objects have shifted by {self._shift * 1000:.0f} mm together: if the camera "
                "was moved, calibrate it again; if not, reset"
            )
        self._trusted = now


def _common_shift(before: Floats, after: Floats) -> float | None:
    """How far the objects moved, if most of them stayed put or moved as one rigid body."""
    old, new = (rows[:, :2] @ [1, 1j] for rows in (before, after))
    alike = (np.abs(after[None, :, 2:] / before[:, None, 2:] - 1) < _ALIKE).all(axis=2)
    was, is_ = np.nonzero(alike & (np.abs(new - old[:, None]) < _FURTHEST))
    old, new = old[was], new[is_]
    moved, most = np.abs(new - old), max(2, 0.6 * min(len(before), len(after)))
    if (moved < SHIFT / 2).sum() >= most:
        return 0.0
    # Two matches agree if the line between the two objects kept its length and its direction.
    then, now = old - old[:, None], new - new[:, None]
    agree = np.abs(np.abs(now) - np.abs(then)) < SHIFT + _ZOOM * np.abs(then)
    agree &= np.abs(now - then) < SHIFT + _TURN * np.abs(then)
    best = max(agree, key=np.count_nonzero, default=np.zeros(0, bool))
    return float(np.quantile(moved[best], 0.25, method="lower")) if best.sum() >= most else None
