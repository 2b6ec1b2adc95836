"""Binary morphology on boolean arrays. Radii are in pixels."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Labels = NDArray[np.int32]


@cache
def disc(radius: int) -> NDArray[np.uint8]:
    """A round structuring element; for radius 1 it is the 3 x 3 square."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x**2 + y**2 <= radius * (radius + 1)).astype(np.uint8)


def _morph(flags: Flags, operation: int, radius: int) -> Flags:
    return cv2.morphologyEx(flags.view(np.uint8), operation, disc(radius)).view(bool)


def grow(flags: Flags, radius: int) -> Flags:
    return _morph(flags, cv2.MORPH_DILATE, radius)


def shrink(flags: Flags, radius: int) -> Flags:
    return _morph(flags, cv2.MORPH_ERODE, radius)


def opened(flags: Flags, radius: int) -> Flags:
    """Without the parts that a disc does not fit in."""
    return _morph(flags, cv2.MORPH_OPEN, radius)


def closed(flags: Flags, radius: int) -> Flags:
    """Without the gaps that a disc does not fit in."""
    return _morph(flags, cv2.MORPH_CLOSE, radius)


def flood(seeds: Flags, passable: Flags, steps: int) -> Flags:
    """What can be reached from `seeds` in so many steps over `passable` pixels."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    for _ in range(steps):
        seeds = cv2.dilate(seeds.view(np.uint8), cross).view(bool) & passable
    return seeds


def contours(flags: Flags) -> list[Labels]:
    """The N x 2 outermost pixels (u, v) of each piece."""
    found, _ = cv2.findContours(flags.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [np.asarray(contour[:, 0], np.int32) for contour in found]


def filled(flags: Flags) -> Flags:
    """Without holes."""
    outside = cv2.copyMakeBorder(flags.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(outside, None, (0, 0), (2,))
    return outside[1:-1, 1:-1] != 2


def pieces(flags: Flags) -> tuple[int, Labels]:
    """The number of connected pieces, counting the rest as piece 0, and each pixel's piece."""
    count, labels = cv2.connectedComponents(flags.view(np.uint8))
    return count, np.asarray(labels, np.int32)


def touching(flags: Flags, seeds: Flags) -> Flags:
    """The pieces of `flags` that hold a seed."""
    count, labels = pieces(flags)
    return (np.bincount(labels[seeds & flags], minlength=count) > 0).take(labels)


def distance_to(flags: Flags) -> NDArray[np.float32]:
    """From each pixel to the nearest one that is set."""
    return np.asarray(cv2.distanceTransform((~flags).view(np.uint8), cv2.DIST_L2, 3), np.float32)


def halved(flags: Flags) -> Flags:
    return flags[::2, ::2].copy()


def doubled(flags: Flags) -> Flags:
    twice = cv2.resize(flags.view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    return twice.view(bool)
