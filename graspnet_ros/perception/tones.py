"""Pictures in logarithmic units, in which a change of light is an offset: 0.1 is about 10%."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.perception.morphology import Flags
from graspnet_ros.perception.samples import quantile

Plane = NDArray[np.float32]
"""Height x width."""
Tones = NDArray[np.float32]
"""3 x height x width: brightness, green against red and blue, and red against blue."""

_DARK = 16  # grey levels added before the logarithm, so that noise in black stays bounded
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK)
_FAINT = 0.03  # the weight of a coarser level's guess against known pixels
_AMPLE = 0.2  # with this share of known pixels everywhere, no coarser level is needed


def denoised(image: Image) -> Image:
    return np.asarray(cv2.medianBlur(image, 3), np.uint8)


def to_tones(image: Image) -> Tones:
    """The tones of an RGB picture, or of a list of pixels."""
    planes = np.empty((3, 1, image.size // 3), np.uint8)
    cv2.split(image.reshape(1, -1, 3), list(planes))
    tones = np.asarray(cv2.LUT(planes[:, 0], _LOG), np.float32)
    red, green, blue = tones  # in place, and by no matrix product: BLAS would spin on every core
    sides = red + blue
    cv2.addWeighted(red, 0.5, blue, -0.5, 0, blue)
    cv2.addWeighted(sides, 1 / 3, green, 1 / 3, 0, red)
    green -= red
    return tones.reshape(3, *image.shape[:-1])


def half_tones(image: Image) -> Tones:
    half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return to_tones(np.asarray(half, np.uint8))


def uniform(tone: ArrayLike) -> Tones:
    """Three numbers, shaped to combine with every pixel."""
    return np.asarray(tone, np.float32)[:, None, None]


def colourfulness(tones: Tones) -> Plane:
    return np.maximum(np.abs(tones[1]), np.abs(tones[2]))


def mixed(planes: Plane, gains: NDArray[np.float32]) -> Plane:
    """The weighted sum of two planes."""
    return gains[0] * planes[0] + gains[1] * planes[1]


def morphed(plane: NDArray, operation: int, side: int) -> NDArray:
    """One of OpenCV's grey-level operations, over a square."""
    return cv2.morphologyEx(plane, operation, np.ones((side, side), np.uint8))


def deviation(residuals: NDArray[np.float32]) -> NDArray[np.float32]:
    """The standard deviation of each row about zero, heedless of outliers."""
    return 1.48 * quantile(np.abs(residuals))


def resized(planes: Plane, shape: tuple[int, ...]) -> Plane:
    """A stack of planes, halved or enlarged to a height and width."""
    result = np.empty((len(planes), *shape[-2:]), np.float32)
    for plane, into in zip(planes, result, strict=True):
        cv2.resize(plane, (shape[-1], shape[-2]), into)
    return result


def halve(planes: Plane) -> Plane:
    return resized(planes, tuple((side + 1) // 2 for side in planes.shape[-2:]))


def spread(tones: Tones, known: Flags, levels: int, shape: tuple[int, ...] = ()) -> Tones:
    """Means of the known pixels within about 2**levels, carried smoothly over the others."""
    weights = known.view(np.uint8).astype(np.float32)
    pyramid = [cv2.merge([*(cv2.pyrDown(p * weights) for p in tones), cv2.pyrDown(weights)])]
    while len(pyramid) < levels or (pyramid[-1].size > 4 and pyramid[-1][..., 3].min() < _AMPLE):
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    sums = np.asarray(pyramid.pop(), np.float32) + np.float32(1e-12)
    for finer in pyramid[levels - 1 :][::-1]:
        guess = cv2.resize(sums / sums[..., 3:], finer.shape[1::-1])
        sums = np.asarray(cv2.scaleAdd(guess, _FAINT, finer), np.float32)
    planes = sums.transpose(2, 0, 1).copy()
    return resized(planes[:3] / planes[3], shape or known.shape)
