"""The lens, from pictures of the board held at various slants."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from graspnet_ros.arrays import Floats
from graspnet_ros.calibration.board import Sight
from graspnet_ros.cell.camera import LensSpec
from graspnet_ros.errors import GraspnetError

FEWEST_PICTURES = 8
LEAST_SLANT = np.radians(7)
"""The least spread of the board's facing, in the direction in which it varies least."""
LEAST_COVER = 0.5
"""The share of the picture that the board's corners must span."""
MOST_RESIDUAL = 0.0015
"""In any one picture, as a share of its width: about a pixel in 640."""
_MODELS = ((cv2.CALIB_FIX_K3, 5), (0, 5), (cv2.CALIB_RATIONAL_MODEL, 8))  # the simplest first
_WORTH = 1.05  # A richer model swings wildly beyond the corners, so it must fit this much better.


@dataclass(frozen=True, eq=False)
class _Fit:
    residual: float
    matrix: Floats
    distortion: Floats
    turns: Floats
    residuals: Floats


def fit_lens(sights: Sequence[Sight], size: tuple[int, int]) -> LensSpec:
    if len(sights) < FEWEST_PICTURES:
        raise GraspnetError(
            f"the lens needs {FEWEST_PICTURES} pictures of the board held at a slant, and "
            f"{len(sights)} show it: add more, or give --camera-info"
        )
    fits = [_fit(sights, size, *model) for model in _MODELS]
    least = min(fit.residual for fit in fits)
    fit = next(fit for fit in fits if fit.residual <= _WORTH * least)
    facings = Rotation.from_rotvec(fit.turns).apply((0, 0, 1))
    if np.linalg.eigvalsh(np.cov(facings.T))[1] < LEAST_SLANT**2:
        raise GraspnetError(
            "the board's poses are too alike: slant it by about 30 degrees to the left, "
            "to the right, up and down"
        )
    hull = cv2.convexHull(np.vstack([sight.pixels for sight in sights]).astype(np.float32))
    if (cover := cv2.contourArea(hull) / (size[0] * size[1])) < LEAST_COVER:
        raise GraspnetError(
            f"the board's poses are too alike: they span {cover:.0%} of the picture. "
            "Hold it in each of the picture's corners too"
        )
    worst = int(fit.residuals.argmax())
    if fit.residuals[worst] > MOST_RESIDUAL * max(size):
        raise GraspnetError(
            f"{sights[worst].name} fits the lens to only {fit.residuals[worst]:.1f} pixels: the "
            "board was bent or moving, or the focus changed. Remove that picture"
        )
    return LensSpec(
        size=size,
        focal=np.diag(fit.matrix)[:2].round(2).tolist(),
        principal_point=fit.matrix[:2, 2].round(2).tolist(),
        distortion=fit.distortion.round(6).tolist(),
    )


def _fit(sights: Sequence[Sight], size: tuple[int, int], flags: int, terms: int) -> _Fit:
    points = [sight.points.astype(np.float32) for sight in sights]
    pixels = [sight.pixels.astype(np.float32) for sight in sights]
    try:
        residual, matrix, distortion, turns, *_, each = cv2.calibrateCameraExtended(
            points, pixels, size, np.eye(3), np.zeros(terms), flags=flags
        )
    except cv2.error:
        raise GraspnetError("no lens fits the board's poses: they are too alike") from None
    k, d, r, errors = (np.asarray(a, float).ravel() for a in (matrix, distortion, turns, each))
    return _Fit(residual, k.reshape(3, 3), d[:terms], r.reshape(-1, 3), errors)
