"""What the trainer, the model file and the recognizer need of any network."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.settings import Settings


class Network(nn.Module, ABC):
    """Made by `cls(classes, **settings)`. Called on pictures and sizes, it gives logits."""

    architecture: ClassVar[str]
    """Its name in model files."""
    presets: ClassVar[dict[str, Settings]]
    """`default` is the best for pictures of any kind, and `paper` is as published."""
    preprocessing: str
    """Names the way in which it reads its input. A file that names another is refused."""
    side: int
    """Of the square pictures that it takes, in pixels."""
    output: nn.Linear

    def __init__(self, classes: int, **settings: object) -> None:
        super().__init__()
        self.classes = classes
        self.settings = settings

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @classmethod
    def for_grey(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The settings to use when no training picture has colour."""
        return settings

    @abstractmethod
    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        """The last hidden layer's activity, for the pictures and sizes of a `Batch`."""

    def forward(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return self.output(self.features(pictures, sizes))

    def prepare(
        self,
        training: Dataset,
        validation: Dataset,
        settings: Settings,
        vary: Callable[[Batch], Batch],
    ) -> None:
        """Learn what comes before the labels, if anything does."""

    def illustrations(self, batch: Batch) -> dict[str, Tensor]:
        """What it has learned, by name: N x (1 or 3) x height x width tiles from 0 to 1."""
        return {}
