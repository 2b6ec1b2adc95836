"""CPU time from MNIST's pictures in memory to a network that gets 98% of its test digits right.

Ours is the whole of what `graspnet train dbn --preset quick` trains. The baseline's sizes and rates
are the fastest that we found for it, and it stops at the first check at which it is good enough.
"""

import time
import warnings
from statistics import median

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from graspnet_ros.bench.handwriting import digits
from graspnet_ros.bench.speed.needs import missing
from graspnet_ros.bench.speed.row import Row, Trial
from graspnet_ros.learning.architectures import preset
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.evaluation import accuracy
from graspnet_ros.learning.splits import Split
from graspnet_ros.learning.trainer import train

BASELINE = "scikit-learn's BernoulliRBM stack, fine-tuned by its MLP"
GOAL, SEEDS = 0.98, 3
HIDDEN, RBM_PICTURES, RBM_EPOCHS = (256, 128), 10_000, 2
RATE, BATCH, EPOCHS, MOST_EPOCHS = 0.012, 200, 5, 20
"""The baseline's rate falls in a line for EPOCHS, and then stays low."""


def _ours(data: Split, seed: int) -> tuple[float, float]:
    began = time.process_time()
    trained = train(preset("dbn", "quick"), data.training, data.validation, seed)
    return time.process_time() - began, accuracy(trained.model, data.test)


def _pixels(*parts: Dataset) -> NDArray[np.float32]:
    return np.concatenate([d.images[..., 0].reshape(len(d), -1) for d in parts]) / np.float32(255)


def _theirs(data: Split, seed: int) -> tuple[float, float]:
    """In float32, on all 60,000 digits. Its checks, two an epoch, are not timed."""
    from sklearn.neural_network import BernoulliRBM, MLPClassifier

    x, test = _pixels(data.training, data.validation), _pixels(data.test)
    y = np.concatenate([data.training.targets, data.validation.targets])
    mlp = MLPClassifier(
        HIDDEN, "logistic", batch_size=BATCH, max_iter=1, random_state=seed, warm_start=True
    )
    mlp.fit(x[:BATCH], y[:BATCH])  # makes the weights, which the RBMs' then replace
    began, v = time.process_time(), x[:RBM_PICTURES]
    for layer, units in enumerate(HIDDEN):
        rbm = BernoulliRBM(units, batch_size=64, n_iter=RBM_EPOCHS, random_state=seed)
        v = rbm.fit_transform(v)
        mlp.coefs_[layer][:], mlp.intercepts_[layer][:] = rbm.components_.T, rbm.intercept_hidden_
    seconds, right = time.process_time() - began, 0.0
    for half in range(2 * MOST_EPOCHS):
        began = time.process_time()
        mlp.set_params(learning_rate_init=RATE * max(1 - half / (2 * EPOCHS), 0.08))
        mlp.fit(x[half % 2 :: 2], y[half % 2 :: 2])
        seconds += time.process_time() - began
        if (right := float(mlp.score(test, data.test.targets))) >= GOAL:
            break
    return seconds, right


def measure(trial: Trial) -> Row:
    if trial.data is None or missing(trial, "sklearn"):
        return Row(BASELINE, note=missing(trial, "sklearn"))
    runs = []
    for seed in trange(SEEDS * trial.seed, SEEDS * (trial.seed + 1), disable=None, leave=False):
        data = digits(trial.data, seed)
        with warnings.catch_warnings(action="ignore"):  # that half an epoch has not converged
            runs.append((*_ours(data, seed), *_theirs(data, seed)))
    ours, our_scores, theirs, their_scores = zip(*runs, strict=True)
    extra = {"ours_accuracy": our_scores, "baseline_accuracy": their_scores}
    if min(our_scores) < GOAL:
        return Row(BASELINE, None, median(theirs), f"ours stayed below {GOAL:.0%}", extra)
    short = f"the baseline did not always reach {GOAL:.0%}" if min(their_scores) < GOAL else None
    return Row(BASELINE, median(ours), median(theirs), short, extra)
