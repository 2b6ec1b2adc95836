"""The batches of a search. Every candidate gets the same ones, so each is made only once."""

from collections.abc import Iterator, Sequence

import numpy as np
from torch import Tensor

from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.dbn import DBN
from graspnet_ros.learning.encoding import encode
from graspnet_ros.learning.runtime import seeded
from graspnet_ros.learning.settings import Variation
from graspnet_ros.learning.variation import vary

MEMORY = 300 * 2**20
"""Bytes of batches that are kept. Later ones are made again for each candidate."""


class EncodedDBN(DBN):
    """Takes visible units in the place of pictures."""

    def visible(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return pictures


class Lessons:
    """One pass after another over shuffled and varied pictures, as a DBN's visible units."""

    def __init__(
        self, data: Dataset, inputs: Sequence[str], variation: Variation, size: int, seed: int
    ) -> None:
        self._data, self._inputs, self._variation = data, inputs, variation
        self._size, self._seed, self._grey = size, seed, data.is_grey()
        self._kept: dict[tuple[int, int], Batch] = {}
        self._room, self._epoch = MEMORY, 0

    def __len__(self) -> int:
        return len(self._data)

    def rewound(self) -> "Lessons":
        self._epoch = 0
        return self

    def batches(self, size: int, shuffle: bool = False) -> Iterator[Batch]:
        """The next pass with `shuffle`, and else the first. Batches have the size given before."""
        self._epoch += shuffle
        epoch = self._epoch * shuffle
        rng = np.random.default_rng([self._seed, epoch])
        order = rng.permutation(len(self))
        for start in range(0, len(self), self._size):
            seed = int(rng.integers(2**63))
            if (batch := self._kept.get((epoch, start))) is None:
                batch = self._make(order[start : start + self._size], seed)
                if batch.pictures.nbytes <= self._room:
                    self._room -= batch.pictures.nbytes
                    self._kept[epoch, start] = batch
            yield batch

    def _make(self, rows: np.ndarray, seed: int) -> Batch:
        with seeded(seed):
            batch = vary(self._data.batch(rows), self._variation, self._grey)
            return batch._replace(pictures=encode(batch.pictures, batch.sizes, self._inputs))
