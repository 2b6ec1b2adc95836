"""DL-Net: a sparse code of the picture, and two full layers (sections III-C and IV-C)."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning import dlnet_classifier as extra
from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.dlnet_blocks import SIDE, SparseCoder
from graspnet_ros.learning.dlnet_folded import FoldedCoder
from graspnet_ros.learning.encoding import SIZE_UNITS, size_units
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.settings import Pretraining, Schedule, Settings, Variation
from graspnet_ros.learning.training import fit

MOST_BLOCKS = 256


def _cosines(count: int) -> np.ndarray:
    """The discrete cosine transform's basis, in columns. SciPy's is slow to import."""
    waves = np.cos(np.outer(np.arange(count) + 0.5, np.arange(count)) * np.pi / count)
    return waves / np.linalg.norm(waves, axis=0)


class DLNet(Network):
    architecture = "dlnet"
    preprocessing = "square-48/grey-about-zero"
    side = SIDE
    presets: ClassVar = {
        "default": Settings(
            architecture="dlnet",
            pretraining=Pretraining((1,), (0.001,), pictures=1024),
            schedule=Schedule(
                24, 0.0015, 64, 0.05, None, least_steps=2000, most_steps=12_000, smoothing=0.05
            ),
            variation=Variation(
                turn=0.1, shift=0.05, stretch=0.1, light=0.12, mirror=0.5, unmoved=0.4
            ),
        ),
        "paper": Settings(
            architecture="dlnet",
            network={"units": 128, "published": True, "colour": False},
            pretraining=Pretraining((40,), (1e-4,)),
            schedule=Schedule(40, 1e-4, 64, 0, None, decay="cosine"),
        ),
    }

    def __init__(
        self,
        classes: int,
        blocks: int = 16,
        units: int = 256,
        published: bool = False,
        colour: bool = True,
        sized: bool = False,
    ) -> None:
        """`published` codes columns, not tiles, and classes X alone, without its energies.

        The classifier may also read coarse `colour` and, if `sized`, the length and width.
        """
        ways = {"published": published, "colour": colour, "sized": sized}
        super().__init__(classes, blocks=blocks, units=units, **ways)
        if not 1 <= blocks <= MOST_BLOCKS or units < 1:
            raise ValueError(f"it has 1 to {MOST_BLOCKS} blocks, and one hidden unit at least")
        self.published, self.colour, self.sized = published, colour, sized
        self.piece = (SIDE, 1) if published else extra.TILE
        """The height and width of the part of a picture that is one sample y."""
        cosines = np.kron(*map(_cosines, self.piece))
        self.coder = SparseCoder(blocks, torch.tensor(cosines, dtype=torch.float32))
        self._folded: FoldedCoder | None = None
        self.coder.register_load_state_dict_post_hook(self._unfold)
        inputs = SIDE**2 + extra.COLOUR_UNITS * colour + 2 * SIZE_UNITS * sized
        if published:
            self.full = nn.Sequential(nn.Linear(inputs, units), nn.ReLU())
        else:
            self.full = extra.hidden_layer(inputs + extra.ENERGY_UNITS, units)
        self.output = nn.Linear(units, classes)

    @classmethod
    def for_grey(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return settings | {"colour": False}

    def samples(self, pictures: Tensor) -> Tensor:
        """Y of each picture: its 48 pieces, one in each row."""
        high, wide = self.piece
        grey = pictures.mean(1).sub_(0.5).view(-1, SIDE // high, high, SIDE // wide, wide)
        return grey.transpose(2, 3).reshape(-1, SIDE, SIDE)

    def code(self, y: Tensor) -> Tensor:
        """X, by the fast form. The labels train the classifier alone, as in equation 19."""
        if self._folded is None or self._folded.device != y.device:
            self._folded = FoldedCoder(self.coder)
        return self._folded(y)

    def _unfold(self, *_: object) -> None:
        self._folded = None

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return self.hidden(self.code(self.samples(pictures)), pictures, sizes)

    def hidden(self, x: Tensor, pictures: Tensor, sizes: Tensor) -> Tensor:
        """The first full layer's activity, for the pictures' code X."""
        parts = [x] if self.published else [x / 2, *extra.energies(x)]
        if self.colour:
            parts += extra.colours(pictures)
        if self.sized:
            parts.append(size_units(sizes))
        return self.full(torch.cat([part.flatten(1) for part in parts], 1))

    def reconstruction_loss(self, batch: Batch) -> Tensor:
        """Equation 16."""
        y = self.samples(batch.pictures)
        return nn.functional.mse_loss(self.coder.reconstruct(self.coder(y)), y) * SIDE

    def prepare(
        self,
        training: Dataset,
        validation: Dataset,
        settings: Settings,
        vary: Callable[[Batch], Batch],
    ) -> None:
        """The first stage: learn every D, mu and lambda by reconstruction (section III-B)."""
        stage = settings.pretraining
        if not len(stage.epochs) == len(stage.rates) == 1:
            raise GraspnetError("DL-Net's pretraining needs one count of epochs and one rate")
        if stage.epochs[0]:
            some = training.select(torch.randperm(len(training))[: stage.pictures].numpy())
            few = validation.select(np.arange(len(validation))[:32])
            schedule = Schedule(stage.epochs[0], stage.rates[0], 64, 0, None, decay="cosine")
            fit(self, some, few, schedule, vary, objective=self.reconstruction_loss)
            self._unfold()

    @torch.no_grad()
    def illustrations(self, batch: Batch) -> dict[str, Tensor]:
        """Twelve grey pictures, their codes X, and D X."""
        y, (high, wide) = self.samples(batch.pictures[:12]), self.piece
        x = self.code(y)
        pieces = torch.cat([y, x, self.coder.reconstruct(x)]).add_(0.5).clamp_(0, 1)
        pictures = pieces.view(-1, SIDE // high, SIDE // wide, high, wide).transpose(2, 3)
        return {"reconstructions": pictures.reshape(-1, 1, SIDE, SIDE)}
