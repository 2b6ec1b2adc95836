"""DL-Net's baseline, after CnnGrasp (Ghazaei et al.): two convolutions and one pooling."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.dlnet_classifier import hidden_layer
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Settings


class CnnGrasp(Network):
    """It has DL-Net's pictures, classifier and schedules, so only the features differ."""

    architecture = "cnngrasp"
    preprocessing = "square-48/rgb-or-grey-about-zero"
    side = DLNet.side
    presets: ClassVar = {
        "default": Settings(
            architecture="cnngrasp",
            schedule=replace(DLNet.presets["default"].schedule, rate=0.003),
            variation=DLNet.presets["default"].variation,
        ),
        "paper": Settings(  # as the DL-Net paper trains all that it compares
            architecture="cnngrasp",
            network={"colour": False},
            schedule=DLNet.presets["paper"].schedule,
        ),
    }

    def __init__(
        self, classes: int, maps: Sequence[int] = (24, 48), units: int = 256, colour: bool = True
    ) -> None:
        super().__init__(classes, maps=list(maps), units=units, colour=colour)
        if len(maps) != 2 or min(*maps, units) < 1:
            raise ValueError("it takes two counts of maps, and one hidden unit at least")
        self.colour = colour
        self.layers = nn.Sequential(
            nn.Conv2d(3 if colour else 1, maps[0], 5, 2, 2, bias=False),
            nn.BatchNorm2d(maps[0]),
            nn.ReLU(inplace=True),
            nn.Conv2d(maps[0], maps[1], 3, 2, 1, bias=False),
            nn.MaxPool2d(2),
            nn.BatchNorm2d(maps[1]),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            hidden_layer(maps[1] * (self.side // 8) ** 2, units),
        )
        self.output = nn.Linear(units, classes)

    @classmethod
    def for_grey(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return settings | {"colour": False}

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        x = pictures if self.colour else pictures.mean(1, keepdim=True)
        return self.layers((x - 0.5).to(memory_format=torch.channels_last))
