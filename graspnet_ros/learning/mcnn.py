"""MCNN-DS: the CNN with dropout and SGD (its paper's sections 3.1 to 3.4)."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Batch
from graspnet_ros.learning.encoding import SIDE, SIZE_UNITS, size_units
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Schedule, Settings, Variation

KERNELS = (7, 5)
POOL = 3
LEAK = 0.01
"""f = max(0.01 x, x), section 3.2."""


class MCNN(Network):
    """Two stages of convolution and pooling, a full layer, dropout and softmax (figure 3)."""

    architecture = "mcnn"
    preprocessing = "square/rgb-or-grey"
    presets: ClassVar = {
        "default": Settings(
            architecture="mcnn",
            schedule=Schedule(
                4, 0.06, 64, 5e-4, None, "sgd", momentum=0.9, least_steps=1500, smoothing=0.05
            ),
            variation=Variation(turn=0.2, shift=0.06, stretch=0.12, light=0.15),
        ),
        "paper": Settings(  # sections 4.3 and 4.4
            architecture="mcnn",
            network={"channels": 1, "maps": [16, 32], "units": 128, "published": True},
            schedule=Schedule(
                1, 0.06, 32, 0, None, "sgd", decay="none", least_steps=20_000, most_steps=20_000
            ),
        ),
    }

    def __init__(
        self,
        classes: int,
        channels: int = 3,
        maps: Sequence[int] = (32, 48),
        units: int = 256,
        side: int = SIDE,
        published: bool = False,
        sized: bool = False,
    ) -> None:
        """`published` has the paper's strides and margins, and no batch normalization.

        `sized` gives the object's length and width to the full layer, as a recognizer needs.
        """
        shape = {"channels": channels, "maps": list(maps), "units": units, "side": side}
        super().__init__(classes, **shape, published=published, sized=sized)
        if channels not in (1, 3) or len(maps) != 2 or min(*maps, units) < 1 or side < 16:
            raise ValueError("it takes 1 or 3 channels, two counts of maps and a side from 16")
        self.side, self.channels, self.sized = side, channels, sized
        self.stages = nn.Sequential()
        for stage, (inputs, outputs) in enumerate([(channels, maps[0]), (maps[0], maps[1])]):
            kernel = KERNELS[stage]
            # Section 3.4: "the step length is 2 and the margin is 0"; pooling keeps the size.
            step, margin, pool_step = (2, 0, 1) if published else (2 - stage, kernel // 2, 2)
            self.stages.extend(
                [
                    nn.Conv2d(inputs, outputs, kernel, step, margin, bias=published),  # (5)
                    nn.MaxPool2d(POOL, pool_step, POOL // 2),
                    nn.Identity() if published else nn.BatchNorm2d(outputs),
                    nn.LeakyReLU(LEAK),  # f of (5): it rises, so it may as well follow the pooling
                ]
            )
            side = ((side + 2 * margin - kernel) // step) // pool_step + 1
        self.full = nn.Linear(maps[1] * side**2 + 2 * SIZE_UNITS * sized, units)
        self.dropout = nn.Dropout(0.5)  # (6)
        self.output = nn.Linear(units, classes)

    @classmethod
    def for_grey(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return settings | {"channels": 1}

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        x = pictures if self.channels == 3 else pictures.mean(1, keepdim=True)
        x = x.to(memory_format=torch.channels_last)  # pooling is several times faster so
        x4 = self.stages(x).flatten(1)  # steps 4 to 7
        if self.sized:
            x4 = torch.cat([x4, size_units(sizes)], 1)
        b1 = nn.functional.leaky_relu(self.full(x4), LEAK)  # step 8
        return self.dropout(b1)  # step 9

    def illustrations(self, batch: Batch) -> dict[str, Tensor]:
        w = self.stages.get_parameter("0.weight").detach()
        return {"filters": 0.5 + w / (2 * w.abs().amax((1, 2, 3), keepdim=True))}
