"""The deep belief network of Hossain, Capi and Jindai (section 2.1 and figure 2)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.encoding import CROP_INPUTS, SIDE, UNITS, encode
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.rbm import RBM
from graspnet_ros.learning.settings import Pretraining, Schedule, Settings, Variation

HIDDEN_UNITS = (535, 229, 355)
"""As the paper's genetic search found them (section 4)."""
LEARNING_RATES = (0.04474, 0.44727, 0.44727)
"""Of each RBM, from the same search."""
MOST_LAYERS = 16
_SQUARE_INPUTS = ["grey", "opponent-colour", "edges", "palette"]
_VARIATION = Variation(turn=0.2, shift=0.06, stretch=0.12, light=0.15, mirror=0.5)


class DBN(Network):
    """A stack of RBMs under a softmax layer."""

    architecture = "dbn"
    side = SIDE
    presets: ClassVar = {
        "default": Settings(
            architecture="dbn",
            network={"inputs": _SQUARE_INPUTS},
            pretraining=Pretraining((3, 2, 2), LEARNING_RATES, pictures=10_000),
            schedule=Schedule(4, 0.003, 96, 0.05, None, least_steps=1500, smoothing=0.05),
            variation=_VARIATION,
        ),
        "quick": Settings(
            architecture="dbn",
            network={"hidden": [128, 128], "inputs": _SQUARE_INPUTS},
            pretraining=Pretraining((2, 2), LEARNING_RATES[:2], pictures=2000),
            schedule=Schedule(
                1, 0.025, 96, 0.05, None, least_steps=400, most_steps=400, smoothing=0.05
            ),
            variation=replace(_VARIATION, unmoved=0.75),
        ),
        "paper": Settings(  # sections 2.1 and 4
            architecture="dbn",
            network={"hidden": list(HIDDEN_UNITS), "inputs": ["grey"]},
            pretraining=Pretraining((120, 207, 221), LEARNING_RATES),
            schedule=Schedule(200, 0.001, 100, 0, patience=6, decay="none"),
        ),
    }

    def __init__(
        self,
        classes: int,
        hidden: Sequence[int] = HIDDEN_UNITS,
        inputs: Sequence[str] = CROP_INPUTS,
    ) -> None:
        super().__init__(classes, hidden=list(hidden))
        if not 0 < len(hidden) <= MOST_LAYERS or min(hidden) < 1:
            raise ValueError(f"a DBN has 1 to {MOST_LAYERS} hidden layers, none of them empty")
        if not inputs or not set(inputs) <= UNITS.keys():
            raise ValueError(f"a DBN's inputs are some of: {', '.join(UNITS)}")
        self.inputs = tuple(name for name in UNITS if name in inputs)
        if self.inputs != CROP_INPUTS:
            self.settings["inputs"] = list(self.inputs)
        source = "upright-crop" if "size" in inputs else "square"
        self.preprocessing = f"{source}-{SIDE}/{'+'.join(self.inputs)}"
        visible = sum(UNITS[name] for name in self.inputs)
        self.rbms = nn.Sequential(*(RBM(*pair) for pair in pairwise([visible, *hidden])))
        self.output = nn.Linear(hidden[-1], classes)

    @classmethod
    def for_grey(cls, settings: dict[str, Any]) -> dict[str, Any]:
        inputs = settings.get("inputs", CROP_INPUTS)
        return settings | {"inputs": [name for name in inputs if name in ("grey", "edges", "size")]}

    def visible(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return encode(pictures, sizes, self.inputs)

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return self.rbms(self.visible(pictures, sizes))

    @torch.no_grad()
    def pretrain(
        self,
        batches: Iterable[Batch],
        epochs: Sequence[int],
        rates: Sequence[float] = LEARNING_RATES,
    ) -> None:
        """Train each RBM, without labels, on the activity of the one below: PCD first, then CD."""
        v = torch.cat([self.visible(batch.pictures, batch.sizes) for batch in batches])
        v = v.to(self.device)
        if not len(epochs) == len(rates) == len(self.rbms):
            raise GraspnetError("pretraining needs epochs and a rate for each hidden layer")
        for layer, (rbm, passes, rate) in enumerate(zip(self.rbms, epochs, rates, strict=True)):
            assert isinstance(rbm, RBM)
            v = self.rbms[layer - 1](v) if layer else v
            rbm.learn(v, passes, rate, persistent=layer == 0)

    def prepare(
        self,
        training: Dataset,
        validation: Dataset,
        settings: Settings,
        vary: Callable[[Batch], Batch],
    ) -> None:
        stages = settings.pretraining
        rows = torch.randperm(len(training))[: stages.pictures]
        batches = (vary(training.batch(part.numpy())) for part in rows.split(250))
        self.pretrain(batches, stages.epochs, stages.rates)

    def illustrations(self, batch: Batch) -> dict[str, Tensor]:
        """The first RBM's strongest weights on the grey pixels."""
        if "grey" not in self.inputs:
            return {}
        w = self.rbms.get_parameter("0.w").detach()[:, : UNITS["grey"]]
        w = w[w.norm(dim=1).argsort(descending=True)[:96]]
        return {"filters": (0.5 + w / (2 * w.abs().amax(1, True))).view(-1, 1, SIDE, SIDE)}
