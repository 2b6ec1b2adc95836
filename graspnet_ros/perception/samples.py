"""Statistics from a few of a plane's pixels."""

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception.morphology import Flags, Indices


def square(radius: int) -> Indices:
    """The N x 2 steps (u, v) to each pixel of a square."""
    return np.indices((2 * radius + 1,) * 2).reshape(2, -1).T - radius


NEIGHBOURS = square(1)


def some_of(where: Flags, count: int = 2000) -> Indices:
    """About `count` of the chosen pixels, evenly spread."""
    chosen = np.flatnonzero(where)
    return chosen[:: len(chosen) // count | 1]


def values_at(planes: NDArray, where: Indices) -> NDArray:
    """Of one plane, or of each in a stack."""
    return planes.reshape(*planes.shape[:-2], -1).take(where, axis=-1)


def around(plane: NDArray, where: Indices, steps: Indices) -> NDArray:
    """Steps x pixels: the values at these steps (u, v) from each pixel."""
    return plane.take(where + (steps @ (1, plane.shape[1]))[:, None], mode="clip")


def quantile(values: NDArray, share: float = 0.5) -> NDArray:
    """Of each row. Without interpolation, it takes a tenth of NumPy's time."""
    rank = int(share * values.shape[-1])
    return np.partition(values, rank)[..., rank]
