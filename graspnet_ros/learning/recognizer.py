"""Naming objects, or saying that they are unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from graspnet_ros.arrays import Image
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import as_pictures
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.runtime import one_thread
from graspnet_ros.perception.crops import crop
from graspnet_ros.perception.detection import Detection
from graspnet_ros.resources import shipped

SHIPPED_MODEL = "models/dbn.safetensors"
GRASP_TYPE_MODEL = "models/grasp_types.safetensors"


@dataclass(frozen=True)
class Naming:
    label: str | None
    """None if the object is unknown."""
    best: str
    """The likeliest taught name, however unlikely it is."""
    score: float
    """The probability of `best`."""


class Recognizer:
    """The model in a file, by default the shipped one."""

    def __init__(self, path: Path | None = None) -> None:
        self._model = model = load_model(shipped(SHIPPED_MODEL) if path is None else Path(path))
        self.labels, self.side = model.labels, model.network.side
        self.heights = model.heights
        """Metres, by label."""
        unlimited = (0, 0, np.inf, np.inf)
        self._limits = np.array([model.size_limits.get(name, unlimited) for name in self.labels])

    def name(self, image: Image, objects: Sequence[Detection], scale: float) -> list[Naming]:
        """Name objects in a picture that has `scale` metres a pixel."""
        sizes = [(each.length * scale, each.width * scale) for each in objects]
        return self.recognize([crop(image, each, self.side) for each in objects], sizes)

    def recognize(self, crops: Sequence[Image], sizes: ArrayLike) -> list[Naming]:
        """Name upright crops. `sizes` holds each object's length and width in metres.

        A name needs both a high probability and a size that the object was seen to have.
        """
        if len(crops) == 0:
            return []
        network, metres = self._model.network, np.asarray(sizes, np.float32)
        side = network.side
        if any(each.shape != (side, side, 3) or each.dtype != np.uint8 for each in crops):
            raise GraspnetError(f"the recognizer takes {side}x{side} crops of 8-bit RGB")
        if metres.shape != (len(crops), 2) or not np.all(np.isfinite(metres) & (metres > 0)):
            raise GraspnetError("the recognizer needs a positive length and width for each crop")
        with torch.inference_mode(), one_thread():
            logits = network(as_pictures(crops), torch.tensor(metres))
            best = logits[:, :-1].argmax(1).numpy()
            scores = logits.softmax(1).numpy()[np.arange(len(best)), best]
        limits = self._limits[best]
        fits = ((metres >= limits[:, :2]) & (metres <= limits[:, 2:])).all(1)
        known = fits & (scores >= self._model.threshold)
        return [
            Naming(self.labels[index] if sure else None, self.labels[index], float(score))
            for index, sure, score in zip(best, known, scores, strict=True)
        ]
