"""Training, validation and test sets that share no picture (WWC) or no object (BOC)."""

import hashlib
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Dataset

Sampling = Literal["wwc", "boc"]
"""Within the whole data set, or between objects."""


class Split(NamedTuple):
    training: Dataset
    validation: Dataset
    test: Dataset


def _units(data: Dataset, sampling: Sampling) -> NDArray[np.int64]:
    """Numbers what must stay together: copies of a picture and, in BOC, views of an object."""
    seen: dict[bytes, int] = {}
    images = data.images[..., 0] if data.is_grey() else data.images
    digests = (hashlib.sha256(image.tobytes()).digest() for image in images)
    copies = np.array([seen.setdefault(digest, len(seen)) for digest in digests])
    if sampling == "wwc":
        return copies
    from scipy.sparse import coo_array, csgraph  # slow to import

    objects = len(seen) + np.unique(data.groups, return_inverse=True)[1]
    links = coo_array((np.ones(len(data)), (copies, objects)), (objects.max() + 1,) * 2)
    return csgraph.connected_components(links, directed=False)[1][copies]


def _deal(data: Dataset, sampling: Sampling, parts: int, seed: int) -> NDArray[np.int64]:
    """Each picture's part. Shuffled units are dealt out like cards, one class after another.

    A class's only unit goes to no part (-1), so that it is always trained on.
    """
    _, first, units = np.unique(_units(data, sampling), return_index=True, return_inverse=True)
    targets = data.targets[first]
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), targets))
    order = order[np.bincount(targets)[targets[order]] > 1]
    part = np.full(len(first), -1)
    part[order] = np.arange(len(order)) % parts
    return part[units]


def hold_out(
    data: Dataset, sampling: Sampling = "wwc", seed: int = 0, parts: int = 10, part: int = 0
) -> tuple[Dataset, Dataset]:
    """The rest, and one of `parts` equal parts with its share of each class."""
    held = _deal(data, sampling, parts, seed) == part
    if not held.any() or held.all():
        things = "objects" if sampling == "boc" else "different pictures"
        raise GraspnetError(f"the classes have too few {things} to hold some out")
    return data.select(~held), data.select(held)


def split(
    data: Dataset, sampling: Sampling, seed: int = 0, folds: int = 10, fold: int = 0
) -> Split:
    """One fold to test on, and a ninth of the rest to validate on: 8:1:1 by default.

    With one seed, every picture is tested in exactly one fold.
    """
    rest, test = hold_out(data, sampling, seed, folds, fold)
    return Split(*hold_out(rest, sampling, seed, 9), test)
