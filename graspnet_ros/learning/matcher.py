"""How much a crop is like each taught object."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import cast

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.learning.dataset import as_pictures
from graspnet_ros.learning.embedder import Embedder
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.runtime import one_thread
from graspnet_ros.learning.taught import Embeddings, TaughtObject
from graspnet_ros.learning.views import View
from graspnet_ros.resources import shipped

EMBEDDER = "models/teaching/embedder.safetensors"
NEEDED = 0.0
"""The embedder's log odds at which a name is given."""
UNSCALED = 4.0
"""The most that a wrong size takes off the log odds, if either scale is a guess."""


@cache
def _embedder() -> Embedder:
    return cast(Embedder, load_model(shipped(EMBEDDER), {Embedder.architecture: Embedder}).network)


@cache
def edition() -> int:
    """Of the embedder. Embeddings that another one made are made again from the views."""
    return zlib.crc32(shipped(EMBEDDER).read_bytes())


def _embed(crops: Sequence[Image], sizes: ArrayLike) -> torch.Tensor:
    square = (Embedder.side,) * 2
    small = [cv2.resize(each, square, interpolation=cv2.INTER_AREA) for each in crops]
    return cast(torch.Tensor, _embedder()(as_pictures(small), torch.tensor(sizes).float()))


def embeddings_of(view: View) -> Embeddings:
    """One for each way round."""
    with torch.inference_mode(), one_thread():
        return _embed(*zip(*view.every_way(Embedder.side), strict=True)).numpy()


class Matcher:
    def __init__(self, objects: Sequence[TaughtObject]) -> None:
        rows = [np.concatenate([view.embeddings for view in each.views]) for each in objects]
        counts = [len(some) for some in rows]
        self._exemplars = torch.tensor(np.concatenate(rows))
        self._starts = np.cumsum([0, *counts[:-1]])
        guessed = [not any(view.measured for view in each.views) for each in objects]
        self._most = torch.tensor(np.repeat(np.where(guessed, UNSCALED, np.inf), counts)).float()

    def odds(self, crops: Sequence[Image], sizes: ArrayLike, measured: bool) -> NDArray[np.float32]:
        """Crops x objects: log odds by each object's nearest view. Above 0 is a match."""
        with torch.inference_mode(), one_thread():
            looks, misfit = _embedder().compare(_embed(crops, sizes), self._exemplars)
            odds = looks - (misfit.minimum(self._most) if measured else misfit.clamp(max=UNSCALED))
        return np.maximum.reduceat(odds.numpy(), self._starts, axis=1) - np.float32(NEEDED)
