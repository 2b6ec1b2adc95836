"""Labelled pictures in memory, as every network's training takes them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from graspnet_ros.errors import GraspnetError

Framing = Literal["whole", "ink"]
"""How a picture of any shape becomes a square."""


class Batch(NamedTuple):
    pictures: torch.Tensor
    """N x 3 x height x width, RGB from 0 to 1."""
    sizes: torch.Tensor
    """N x 2: each object's length and width in metres."""
    targets: torch.Tensor
    """N indices of classes."""

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(column.to(device) for column in self))


def as_pictures(images: ArrayLike) -> torch.Tensor:
    """N x height x width x 3 bytes in the form that networks take."""
    return torch.tensor(np.asarray(images)).permute(0, 3, 1, 2).contiguous().float().div_(255)


@dataclass(frozen=True, eq=False)
class Dataset:
    labels: tuple[str, ...]
    images: NDArray[np.uint8]
    """N x height x width x 3."""
    sizes: NDArray[np.float32]
    """N x 2: length and width in metres."""
    targets: NDArray[np.int64]
    """Indices into `labels`, or `other`."""
    groups: NDArray[np.int64]
    """Pictures of one group, such as one scene, are never split up."""
    framing: Framing = field(default="whole", kw_only=True)

    @property
    def other(self) -> int:
        """The target of everything that has none of the labels."""
        return len(self.labels)

    def __len__(self) -> int:
        return len(self.targets)

    def select(self, rows: NDArray[np.int64] | NDArray[np.bool_]) -> "Dataset":
        columns = ("images", "sizes", "targets", "groups")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def is_grey(self) -> bool:
        red, green, blue = np.moveaxis(self.images, 3, 0)
        return np.array_equal(red, green) and np.array_equal(red, blue)

    def split(self, share: float) -> tuple["Dataset", "Dataset"]:
        """The rest, and the last `share` of the groups (one at least)."""
        groups = np.unique(self.groups)
        if len(groups) < 2:
            raise GraspnetError("too few pictures to hold some out")
        held = self.groups >= groups[-max(1, min(round(share * len(groups)), len(groups) - 1))]
        return self.select(~held), self.select(held)

    def batch(self, rows: NDArray[np.int64]) -> Batch:
        sizes, targets = torch.from_numpy(self.sizes[rows]), torch.from_numpy(self.targets[rows])
        return Batch(as_pictures(self.images[rows]), sizes, targets)

    def batches(self, size: int, shuffle: bool = False) -> Iterator[Batch]:
        """One pass over the pictures. Shuffling draws on torch's generator."""
        order = (torch.randperm if shuffle else torch.arange)(len(self)).numpy()
        return (self.batch(order[start : start + size]) for start in range(0, len(self), size))
