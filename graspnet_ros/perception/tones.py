"""Pictures in logarithmic units, in which a change of light is an offset: 0.1 is about 10%."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception.morphology import Flags

Plane = NDArray[np.float32]
"""Height x width."""
Tones = NDArray[np.float32]
"""3 x height x width: brightness, red against blue, and green against both."""

_DARK = 16  # grey levels added before the logarithm, so that noise in black stays bounded
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK)
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0.5, 0, -0.5], [-1 / 3, 2 / 3, -1 / 3]], np.float32)
_FAINT = np.float32(0.03)  # the weight of a coarser level's guess against known pixels


def denoised(image: Image) -> Image:
    return np.asarray(cv2.medianBlur(image, 3), np.uint8)


def to_tones(image: Image) -> Tones:
    """The tones of an RGB picture, or of a list of pixels."""
    logs = cv2.LUT(image.reshape(1, -1), _LOG) if image.size else np.empty(0, np.float32)
    return (_OPPONENTS @ logs.reshape(-1, 3).T).reshape(3, *image.shape[:-1])


def half_tones(image: Image) -> Tones:
    half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return to_tones(np.asarray(half, np.uint8))


def uniform(tone: ArrayLike) -> Tones:
    """Three numbers, shaped to combine with every pixel."""
    return np.asarray(tone, np.float32)[:, None, None]


def colourfulness(tones: Tones) -> Plane:
    return np.maximum(np.abs(tones[1]), np.abs(tones[2]))


def morphed(plane: Plane, operation: int, side: int) -> Plane:
    """One of OpenCV's grey-level operations, over a square."""
    square = np.ones((side, side), np.uint8)
    return np.asarray(cv2.morphologyEx(plane, operation, square), np.float32)


def some_of(where: Flags) -> NDArray[np.intp]:
    """Flat indices of about 2000 of the chosen pixels, evenly spread: enough for a statistic."""
    chosen = np.flatnonzero(where)
    return chosen[:: len(chosen) // 2000 | 1]


def sample(planes: Plane, where: Flags) -> NDArray[np.float32]:
    return planes.reshape(*planes.shape[:-2], -1).take(some_of(where), axis=-1)


def deviation(residuals: NDArray[np.float32]) -> NDArray[np.float32]:
    """The standard deviation of each row about zero, heedless of outliers."""
    return 1.48 * np.median(np.abs(residuals), axis=-1)


def resized(planes: Plane, shape: tuple[int, ...]) -> Plane:
    """One plane or a stack of them, halved or enlarged to a height and width."""
    result = np.empty((*planes.shape[:-2], *shape[-2:]), np.float32)
    for index in np.ndindex(planes.shape[:-2]):
        cv2.resize(planes[index], (shape[-1], shape[-2]), result[index])
    return result


def halve(planes: Plane) -> Plane:
    return resized(planes, tuple((side + 1) // 2 for side in planes.shape[-2:]))


def spread(tones: Tones, known: Flags, levels: int) -> Tones:
    """Means of the known pixels within about 2**levels, carried smoothly over the others."""
    sums = cv2.merge([*(tones * known), known.astype(np.float32)])
    pyramid = [sums]
    while max(pyramid[-1].shape[:2]) > 1:
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    guess = np.asarray(pyramid[-1] / max(float(pyramid[-1][0, 0, 3]), 1e-12), np.float32)
    for level in pyramid[:-1][levels:][::-1]:
        guess = np.asarray(level + _FAINT * cv2.resize(guess, level.shape[1::-1]), np.float32)
        guess /= guess[..., 3:].copy()
    return resized(guess.transpose(2, 0, 1)[:3].copy(), known.shape)
