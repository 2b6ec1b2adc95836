"""What a model says of pictures that come without their objects' sizes."""

from collections import Counter

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.dataset import Dataset, as_pictures
from graspnet_ros.learning.model import Model
from graspnet_ros.learning.runtime import one_thread

_BATCH = 128


def probabilities(model: Model, images: NDArray[np.uint8]) -> NDArray[np.float32]:
    """N x labels. A model that goes by size too judges each label at that label's usual size."""
    network, count = model.network.eval(), len(model.labels)

    def judge(pictures: torch.Tensor, size: NDArray[np.float64]) -> torch.Tensor:
        sizes = torch.tensor(size).to(pictures).expand(len(pictures), 2)
        return network(pictures, sizes).softmax(1)[:, :count]

    limits = np.array([model.size_limits.get(name, (1, 1, 1, 1)) for name in model.labels], float)
    usual, which = np.unique(np.sqrt(limits[:, :2] * limits[:, 2:]), axis=0, return_inverse=True)
    scores = np.empty((len(images), count), np.float32)  # many small parts would pin freed memory
    with torch.inference_mode(), one_thread():
        for start in range(0, len(images), _BATCH):
            pictures = as_pictures(images[start : start + _BATCH]).to(network.device)
            judged = torch.stack([judge(pictures, size) for size in usual], 1).cpu().numpy()
            scores[start : start + _BATCH] = judged[:, which.ravel(), np.arange(count)]
    return scores


def confusion(model: Model, data: Dataset) -> NDArray[np.int64]:
    """Counts, in the order of the model's labels: the truth in rows, the answers in columns."""
    folded = Counter(label.casefold() for label in model.labels)
    places = {  # `Cup` is `cup`, but `a` is not `A`
        label.casefold(): place
        for place, label in enumerate(model.labels)
        if len(label) > 1 and folded[label.casefold()] == 1
    }
    places = {name: places[name.casefold()] for name in data.labels if name.casefold() in places}
    places |= {label: place for place, label in enumerate(model.labels)}
    if strange := [label for label in data.labels if label not in places]:
        raise GraspnetError(
            f"the model has no label {strange[0]!r}, only: {', '.join(model.labels)}"
        )
    truth = np.array([places[label] for label in data.labels])[data.targets]
    counts = np.zeros((len(model.labels),) * 2, np.int64)
    with tqdm(desc="naming", total=len(data), unit="picture", disable=None, leave=False) as bar:
        for start in range(0, len(data), 16 * _BATCH):
            rows = slice(start, start + 16 * _BATCH)
            np.add.at(counts, (truth[rows], probabilities(model, data.images[rows]).argmax(1)), 1)
            bar.update(len(truth[rows]))
    return counts


def accuracy(model: Model, data: Dataset) -> float:
    return float(confusion(model, data).trace() / len(data))
