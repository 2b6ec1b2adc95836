"""Binary morphology on boolean arrays. Radii are in pixels."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Labels = NDArray[np.int32]
Indices = NDArray[np.intp]
"""Of pixels, in the flattened plane."""

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@cache
def disc(radius: int) -> NDArray[np.uint8]:
    """A round structuring element; for radius 1 it is the 3 x 3 square."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x**2 + y**2 <= radius * (radius + 1)).astype(np.uint8)


def _morph(flags: Flags, operation: int, radius: int) -> Flags:
    plane: NDArray = flags.view(np.uint8)
    if radius <= 3:
        return cv2.morphologyEx(plane, operation, disc(radius)).view(bool)
    squares = round(0.41 * radius)  # an octagon, of squares and crosses, is far quicker
    plane = cv2.morphologyEx(plane, operation, disc(1), iterations=squares)
    return cv2.morphologyEx(plane, operation, _CROSS, iterations=radius - squares).view(bool)


def grow(flags: Flags, radius: int) -> Flags:
    return _morph(flags, cv2.MORPH_DILATE, radius)


def shrink(flags: Flags, radius: int) -> Flags:
    return _morph(flags, cv2.MORPH_ERODE, radius)


def opened(flags: Flags, radius: int) -> Flags:
    """Without the parts that a disc does not fit in."""
    return grow(shrink(flags, radius), radius)


def closed(flags: Flags, radius: int) -> Flags:
    """Without the gaps that a disc does not fit in."""
    return shrink(grow(flags, radius), radius)


def stepped(flags: Flags) -> Flags:
    """With the four neighbours of each pixel."""
    return cv2.dilate(flags.view(np.uint8), _CROSS).view(bool)


def flood(seeds: Flags, passable: Flags, steps: int) -> Flags:
    """What can be reached from `seeds` in so many steps over `passable` pixels."""
    for _ in range(steps):
        seeds = stepped(seeds) & passable
    return seeds


def framed(flags: Flags) -> Flags:
    """With the plane's outermost pixels set."""
    flags = flags.copy()
    flags[0] = flags[-1] = flags[:, 0] = flags[:, -1] = True
    return flags


def contours(flags: Flags) -> list[Labels]:
    """The N x 2 outermost pixels (u, v) of each piece."""
    found, _ = cv2.findContours(flags.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [np.asarray(contour[:, 0], np.int32) for contour in found]


def filled(flags: Flags) -> Flags:
    """Without holes."""
    outside = cv2.copyMakeBorder(flags.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(outside, None, (0, 0), (2,))
    return outside[1:-1, 1:-1] != 2


class Pieces:
    """The connected pieces of a mask; the rest is piece 0. Sums go by runs of pixels."""

    def __init__(self, flags: Flags) -> None:
        self.count, labels = cv2.connectedComponents(flags.view(np.uint8))
        self._shape, self.labels = flags.shape, np.asarray(labels, np.int32).ravel()
        flat, changes = flags.ravel(), np.empty(flags.size + 1, bool)
        np.not_equal(flat[1:], flat[:-1], out=changes[1:-1])
        changes[:: flags.shape[1]] = True
        (bounds,) = changes.nonzero()
        self._starts, self._lengths = bounds[:-1], bounds[1:] - bounds[:-1]
        self._runs = self.labels.take(self._starts)

    def areas(self) -> NDArray:
        return np.bincount(self._runs, self._lengths * (self._runs > 0), self.count)

    def holding(self, seeds: Flags) -> NDArray[np.intp]:
        """How many of the seeds lie in each piece."""
        return np.bincount(self.labels.take(np.flatnonzero(seeds)), minlength=self.count)

    def means(self, planes: NDArray[np.float32]) -> NDArray:
        """Planes x pieces."""
        runs = np.add.reduceat(planes.reshape(len(planes), -1), self._starts, axis=1)
        sums = [np.bincount(self._runs, each, self.count) for each in runs]
        return np.array(sums) / np.maximum(self.areas(), 1)

    def where(self, chosen: Flags) -> Flags:
        """The pixels of the chosen pieces, never of piece 0."""
        runs = chosen.take(self._runs) & (self._runs > 0)
        return runs.repeat(self._lengths).reshape(self._shape)


def touching(flags: Flags, seeds: Flags) -> Flags:
    """The pieces of `flags` that hold a seed."""
    if not (seeds := seeds & flags).any():
        return seeds
    pieces = Pieces(flags)
    return pieces.where(pieces.holding(seeds) > 0)


def distance_to(flags: Flags) -> NDArray[np.float32]:
    """From each pixel to the nearest one that is set."""
    return np.asarray(cv2.distanceTransform((~flags).view(np.uint8), cv2.DIST_L2, 3), np.float32)


def halved(flags: Flags) -> Flags:
    """Every other row and column. A pair of flags is read as one number."""
    return flags[::2].view("<u2").astype(np.uint8).view(bool)


def doubled(flags: Flags) -> Flags:
    return (flags.view(np.uint8).astype(np.uint16) * 0x0101).view(bool).repeat(2, axis=0)
