"""Plain measures of a crop. They tell apart what the embedder finds too ragged to judge."""

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.perception.crops import OUTSIDE

_HUES = 12
TRAITS = 4 * _HUES + 14 + 7
_TURNS = np.arange(_HUES) * 2 * np.pi / _HUES
_WHEEL = np.array([np.cos(_TURNS), np.sin(_TURNS)], np.float32)
_OPPONENTS = np.array([[0.866, 0.5], [-0.866, 0.5], [0, -1]], np.float32)


def traits(crops: NDArray[np.uint8]) -> NDArray[np.float32]:
    """N x `TRAITS` for 28x28 crops: their hues, width and brightness along their length.

    A hue counts by the root of its share, so that a small coloured part matters.
    """
    count, pixels = len(crops), crops.transpose(0, 2, 1, 3).astype(np.float32) / 255
    ones = np.ones(3, np.float32)
    inside, total = (np.abs(pixels - OUTSIDE / 255) @ ones * 100).clip(0, 1), pixels @ ones

    def along(values: NDArray[np.float32], parts: int) -> NDArray[np.float32]:
        return np.asarray(values.reshape(count, parts, -1).sum(2))

    area = along(inside, 1) + 1
    chroma = pixels @ _OPPONENTS / (total[..., None] + 0.3)
    strength = np.sqrt(chroma[..., 0] ** 2 + chroma[..., 1] ** 2) + 1e-6
    votes = np.exp(10 * ((chroma / strength[..., None]).reshape(-1, 2) @ _WHEEL - 1))
    vivid = ((strength - 0.03) / 0.09).clip(0, 1) * inside
    hues = vivid.reshape(count, 4, 1, -1) @ votes.reshape(count, 4, -1, _HUES)
    shade = along(total * inside, 7) - along(total * inside, 1) / area * along(inside, 7)
    measures = (
        np.sqrt(hues.reshape(count, -1) / area + 0.001),
        0.7 * along(inside, 14) / 56,
        0.85 * shade / (along(inside, 7) + 4),
    )
    return np.hstack(measures).astype(np.float32)
