"""How much a crop is like each taught object."""

import zlib
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.arrays import Image
from graspnet_ros.learning.dataset import as_pictures
from graspnet_ros.learning.embedder import WIDTH, Embedder
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.patterns import PATTERNS, Patterns
from graspnet_ros.learning.runtime import one_thread
from graspnet_ros.learning.taught import Embeddings, TaughtObject
from graspnet_ros.learning.traits import TRAITS, traits
from graspnet_ros.learning.views import View
from graspnet_ros.resources import shipped

FILES: dict[type[Network], str] = {
    kind: f"models/teaching/{kind.architecture}.safetensors" for kind in (Embedder, Patterns)
}
COLUMNS = WIDTH + TRAITS + PATTERNS + 1
"""Of a crop's description: its embedding, traits and patterns, and the log of its length."""
_TRAITS, _PATTERNS = slice(WIDTH, WIDTH + TRAITS), slice(WIDTH + TRAITS, -1)
UNSCALED = 1.0
"""The most that a wrong size takes off the log odds, if either scale is a guess."""


@cache
def _network(kind: type[Network]) -> Network:
    return load_model(shipped(FILES[kind]), {kind.architecture: kind}).network


@cache
def edition() -> int:
    """Of the networks. Embeddings that others made are made again from the views."""
    return zlib.crc32(b"".join(shipped(file).read_bytes() for file in FILES.values()), COLUMNS)


def _describe(crops: Sequence[Image], sizes: ArrayLike) -> torch.Tensor:
    square, metres = (Embedder.side,) * 2, torch.tensor(sizes).float()
    small = np.array([cv2.resize(each, square, interpolation=cv2.INTER_AREA) for each in crops])
    pictures, plain = as_pictures(small), torch.from_numpy(traits(np.asarray(small, np.uint8)))
    embeddings, patterns = (_network(kind)(pictures, metres) for kind in (Embedder, Patterns))
    return torch.cat([embeddings, plain, patterns, metres[:, :1].log()], 1)


def embeddings_of(view: View) -> Embeddings:
    """A description for each way round."""
    with torch.inference_mode(), one_thread():
        return _describe(*zip(*view.every_way(Embedder.side), strict=True)).numpy()


def _compare(these: torch.Tensor, those: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each pair: log odds by their looks, and what their sizes take off those.

    The weights were fitted on `bench teach`. The crisper two crops are, the better their
    lengths must agree: to a few percent for clean outlines, and to a third at the worst.
    """
    distance, spread = Embedder.distance(these, those)
    plain, patterns = (torch.cdist(these[:, it], those[:, it]) for it in (_TRAITS, _PATTERNS))
    unlike = 2 * distance + 4 * plain + 20 * patterns
    longer, allowed = (
        (these[:, -1, None] - those[:, -1]).abs(),
        (0.05 * spread - 0.3).clamp(min=0.03),
    )
    stretch = 1.5 * (longer / allowed - 0.5).relu() + 20 * (longer - 0.28).relu()
    return 10.2 - unlike, 0.5 * Embedder.misfit(these, those) + stretch


class Matcher:
    def __init__(self, objects: Sequence[TaughtObject]) -> None:
        rows = [np.concatenate([view.embeddings for view in each.views]) for each in objects]
        self._exemplars = torch.tensor(np.concatenate(rows))
        counts = [len(some) for some in rows]
        self._starts = np.cumsum([0, *counts[:-1]])
        guessed = [not any(view.measured for view in each.views) for each in objects]
        self._most = torch.tensor(np.repeat(np.where(guessed, UNSCALED, np.inf), counts)).float()

    def odds(self, crops: Sequence[Image], sizes: ArrayLike, measured: bool) -> NDArray[np.float32]:
        """Crops x objects: log odds by each object's nearest view. Above 0 is a match."""
        with torch.inference_mode(), one_thread():
            looks, misfit = _compare(_describe(crops, sizes), self._exemplars)
            odds = looks - (misfit.minimum(self._most) if measured else misfit.clamp(max=UNSCALED))
        return np.maximum.reduceat(odds.numpy(), self._starts, axis=1)
