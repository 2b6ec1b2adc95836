"""The deep belief network of Hossain, Capi and Jindai (section 2.1 and figure 2)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from graspnet_ros.learning.dataset import Batch
from graspnet_ros.learning.encoding import SIDE, VISIBLE_UNITS, encode
from graspnet_ros.learning.network import Network
from graspnet_ros.learning.rbm import RBM

HIDDEN_UNITS = (535, 229, 355)
"""As the paper's genetic search found them (section 4)."""
LEARNING_RATES = (0.04474, 0.44727, 0.44727)
"""Of each RBM, from the same search."""
MOST_LAYERS = 16


class DBN(Network):
    """A stack of RBMs under a softmax layer."""

    architecture = "dbn"
    preprocessing = "upright-crop-28/grey+opponent-colour+size"
    side = SIDE

    def __init__(self, classes: int, hidden: Sequence[int] = HIDDEN_UNITS) -> None:
        super().__init__(classes, hidden=list(hidden))
        if not 0 < len(hidden) <= MOST_LAYERS or min(hidden) < 1:
            raise ValueError(f"a DBN has 1 to {MOST_LAYERS} hidden layers, none of them empty")
        self.rbms = nn.Sequential(*(RBM(*pair) for pair in pairwise([VISIBLE_UNITS, *hidden])))
        self.output = nn.Linear(hidden[-1], classes)

    def features(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        return self.rbms(encode(pictures, sizes))

    @torch.no_grad()
    def pretrain(
        self,
        batches: Iterable[Batch],
        epochs: Sequence[int],
        rates: Sequence[float] = LEARNING_RATES,
    ) -> None:
        """Train each RBM, without labels, on the activity of the one below: PCD first, then CD."""
        v = torch.cat([encode(batch.pictures, batch.sizes) for batch in batches])
        for layer, (rbm, passes, rate) in enumerate(zip(self.rbms, epochs, rates, strict=True)):
            assert isinstance(rbm, RBM)
            rbm.learn(v, passes, rate, persistent=layer == 0)
            v = rbm(v)
