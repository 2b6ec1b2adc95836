"""The first three stages of ResNet-18 (He et al., 2016), which `Patterns` learns to imitate."""

from pathlib import Path

import torch
from torch import Tensor, nn

from graspnet_ros.learning.model_file import opened

SOURCE = "timm/resnet18.a1_in1k"
"""On the Hugging Face hub. Its tensors have the names of those here."""
SIDE = 64
"""Crops are enlarged to this. Neither a larger side nor a finer crop tells objects apart better."""
_MEAN, _DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(outputs), nn.BatchNorm2d(outputs)
        shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential(*shortcut) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


class ResNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(_Block(inputs, outputs), _Block(outputs, outputs))
            for inputs, outputs in ((64, 64), (64, 128), (128, 256))
        )

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The maps of the second and third stages, both 4 x 4."""
        large = nn.functional.interpolate((pictures - _MEAN) / _DEVIATION, SIDE, mode="bicubic")
        large = large.contiguous(memory_format=torch.channels_last)
        stem = nn.functional.max_pool2d(self.bn1(self.conv1(large)).relu(), 3, 2, 1)
        second = self.layer2(self.layer1(stem))
        return nn.functional.avg_pool2d(second, 2), self.layer3(second)


def load_resnet(path: Path) -> ResNet:
    network = ResNet()
    with opened(path) as (_, tensors):
        wanted = network.state_dict()
        if any(name not in tensors or tensors[name].shape != wanted[name].shape for name in wanted):
            raise ValueError(f"it is no ResNet-18: `hf download {SOURCE}` fetches one")
        network.load_state_dict(tensors, strict=False)
    return network.eval().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
