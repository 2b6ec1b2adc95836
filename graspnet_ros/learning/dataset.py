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


def in_three_channels(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """N x height x width levels as RGB. It is a read-only view, which takes no more memory."""
    return np.broadcast_to(grey[..., None], (*grey.shape, 3))


def _is_one_channel(images: NDArray[np.uint8]) -> bool:
    return images.size > 0 and images.strides[-1] == 0


def as_pictures(images: ArrayLike) -> torch.Tensor:
    """N x height x width x 3 bytes in the form that networks take."""
    array = np.asarray(images)
    planes = (array[..., :1] if _is_one_channel(array) else array).transpose(0, 3, 1, 2)
    return torch.from_numpy(planes.astype(np.float32, "C")).div_(255).expand(-1, 3, -1, -1)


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

    def _images(self, rows: NDArray[np.int64] | NDArray[np.bool_]) -> NDArray[np.uint8]:
        if _is_one_channel(self.images):
            return in_three_channels(self.images[..., 0][rows])
        return self.images[rows]

    def select(self, rows: NDArray[np.int64] | NDArray[np.bool_]) -> "Dataset":
        columns = {name: getattr(self, name)[rows] for name in ("sizes", "targets", "groups")}
        return replace(self, images=self._images(rows), **columns)

    def blocks(self) -> Iterator[NDArray[np.uint8]]:
        """The images, a few at a time."""
        return (self.images[start : start + 256] for start in range(0, len(self), 256))

    def is_grey(self) -> bool:
        return _is_one_channel(self.images) or all(
            np.array_equal(block[..., 0], block[..., channel])
            for block in self.blocks()
            for channel in (1, 2)
        )

    def split(self, share: float) -> tuple["Dataset", "Dataset"]:
        """The rest, and the last `share` of the groups (one at least)."""
        groups = np.unique(self.groups)
        if len(groups) < 2:
            raise GraspnetError("too few pictures to hold some out")
        held = self.groups >= groups[-max(1, min(round(share * len(groups)), len(groups) - 1))]
        return self.select(~held), self.select(held)

    def batch(self, rows: NDArray[np.int64]) -> Batch:
        sizes, targets = torch.from_numpy(self.sizes[rows]), torch.from_numpy(self.targets[rows])
        return Batch(as_pictures(self._images(rows)), sizes, targets)

    def batches(self, size: int, shuffle: bool = False) -> Iterator[Batch]:
        """One pass over the pictures. Shuffling draws on torch's generator."""
        order = (torch.randperm if shuffle else torch.arange)(len(self)).numpy()
        return (self.batch(order[start : start + size]) for start in range(0, len(self), size))
