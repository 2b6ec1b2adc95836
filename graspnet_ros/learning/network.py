"""What the trainer, the model file and the recognizer need of any network."""

from abc import ABC, abstractmethod
from typing import ClassVar

from torch import Tensor, nn


class Network(nn.Module, ABC):
    """Made by `cls(classes, **settings)`. Called on pictures and sizes, it gives logits."""

    architecture: ClassVar[str]
    """Its name in model files."""
    preprocessing: ClassVar[str]
    """Names the way in which it reads its input. A file that names another is refused."""
    side: int
    """Of the square pictures that it takes, in pixels."""
    output: nn.Linear

    def __init__(self, classes: int, **settings: object) -> None:
        super().__init__()
        self.classes = classes
        self.settings = settings

    @abstractmethod
    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        """The last hidden layer's activity, for the pictures and sizes of a `Batch`."""

    def forward(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return self.output(self.features(pictures, sizes))
