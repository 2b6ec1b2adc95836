"""What a user has taught."""

import io
from dataclasses import dataclass, field

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from graspnet_ros.arrays import Floats
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.views import View
from graspnet_ros.perception.images import read_image

Embeddings = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class KeptView:
    """A `View` whose picture stays packed until it is needed."""

    png: bytes
    outline: Floats
    scale: float
    measured: bool
    embeddings: Embeddings

    @classmethod
    def of(cls, view: View, embeddings: Embeddings) -> "KeptView":
        PIL.Image.fromarray(view.picture).save(file := io.BytesIO(), "png")
        return cls(file.getvalue(), view.outline, view.scale, view.measured, embeddings)

    def unpacked(self) -> View:
        return View(read_image(io.BytesIO(self.png)), self.outline, self.scale, self.measured)


@dataclass(eq=False)
class TaughtObject:
    views: list[KeptView]
    height: float | None = None
    """In metres."""
    mistaken_for: set[str] = field(default_factory=set)
    """The network's own labels that it gave to any of the views."""


@dataclass(eq=False)
class Taught:
    objects: dict[str, TaughtObject] = field(default_factory=dict)
    renamed: dict[str, str | None] = field(default_factory=dict)
    """By the network's own label: its new name, or None if it is forgotten."""
    model: Model | None = None
    """The network that names other objects; None stands for the shipped one."""
