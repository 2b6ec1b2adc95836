"""One crop to its grasp type, by the shipped DL-Net: as the product does it, and as printed."""

import numpy as np
import torch

from graspnet_ros.arrays import Image
from graspnet_ros.bench.speed.row import Row, Trial, median_times
from graspnet_ros.learning.dataset import as_pictures
from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.model_file import load_model
from graspnet_ros.learning.recognizer import GRASP_TYPE_MODEL, Recognizer
from graspnet_ros.resources import shipped

BASELINE = "the equations as printed, in torch"
CROPS = 300
SIZE = [(0.1, 0.03)]
"""Metres."""


def measure(trial: Trial) -> Row:
    """Both sides include the classifier. No step's time depends on what a crop shows."""
    path = shipped(GRASP_TYPE_MODEL)
    recognizer, printed = Recognizer(path), load_model(path).network
    assert isinstance(printed, DLNet)
    sizes = torch.tensor(SIZE)
    scores: list[list[float]] = [[], []]

    def ours(crop: Image) -> None:
        scores[0].append(recognizer.recognize([crop], SIZE)[0].score)

    @torch.inference_mode()
    def theirs(crop: Image) -> None:
        pictures = as_pictures([crop])
        x = printed.coder(printed.samples(pictures))
        logits = printed.output(printed.hidden(x, pictures, sizes))
        scores[1].append(float(logits.softmax(1)[0, :-1].max()))

    shape = (CROPS, DLNet.side, DLNet.side, 3)
    crops = np.random.default_rng(trial.seed).integers(0, 256, shape, np.uint8)
    ours_s, baseline_s = median_times(crops, ours, theirs)
    extra = {"greatest_difference": float(np.ptp(scores, axis=0).max())}
    return Row(BASELINE, ours_s, baseline_s, extra=extra)
