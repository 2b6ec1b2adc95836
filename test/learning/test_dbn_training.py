"""The RBM, fine-tuning and augmentation, on pictures small enough to learn at once."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.augment import SCALE_ERROR, augment
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.dbn import DBN
from graspnet_ros.learning.rbm import RBM
from graspnet_ros.learning.recipe import size_limits
from graspnet_ros.learning.runtime import seeded
from graspnet_ros.learning.training import Schedule, assess, fit
from graspnet_ros.perception.crops import OUTSIDE


@pytest.fixture(autouse=True)
def _seed():
    with seeded(0):
        yield


@pytest.fixture
def bars():
    """Red and blue ones, and green ones that have no name."""
    targets = np.arange(300) % 3
    images = np.full((300, 28, 28, 3), OUTSIDE, np.uint8)
    colours = np.array([(200, 30, 30), (30, 30, 200), (30, 200, 30)])[targets]
    images[:, 4:-4] = colours[:, None, None] + np.random.default_rng(0).integers(
        -20, 20, (300, 20, 28, 3)
    )
    sizes = np.tile(np.float32([0.05, 0.02]), (300, 1))
    return Dataset(("red", "blue"), images, sizes, targets, np.arange(300) // 10)


@pytest.mark.parametrize("persistent", [False, True])
def test_an_rbm_learns_to_restore_its_patterns(persistent):
    patterns = (torch.rand(4, 40) < 0.5).float()
    rbm = RBM(40, 16)
    rbm.learn(patterns.repeat(100, 1), 60, 0.1, persistent)
    damaged = (patterns - (torch.rand(4, 40) < 0.1).float()).abs()
    assert not torch.equal(damaged, patterns)
    assert torch.equal(rbm.visible(rbm(damaged)).round(), patterns)


def test_pretraining_separates_the_classes_without_their_labels(bars):
    network = DBN(3, (16, 8))
    network.pretrain(bars.batches(100), (30, 60), (0.05, 0.4))
    everything = bars.batch(np.arange(len(bars)))
    with torch.no_grad():
        features = network.features(everything.pictures, everything.sizes)
    distances = torch.cdist(features, features[:3])
    assert torch.equal(distances.argmin(1), everything.targets)
    assert distances.max(1).values.min() > 0.5


def test_fine_tuning_learns_the_classes(bars):
    history = fit(DBN(3, (16,)), *bars.split(0.2), Schedule(5, 0.02, 32))
    assert history[-1].validation_accuracy == 1
    assert history[-1].loss < history[0].loss / 2


def test_early_stopping_goes_back_to_the_best_epoch(bars):
    contrary, network = replace(bars, targets=(bars.targets + 1) % 3), DBN(3, (16,))
    history = fit(network, bars, contrary, Schedule(50, 0.02, 32, patience=2))
    losses = [epoch.validation_loss for epoch in history]
    assert len(history) == np.argmin(losses) + 3
    assert assess(network, contrary.batches(100))[0] == pytest.approx(min(losses))


def test_divergence_is_reported(bars):
    with pytest.raises(GraspnetError, match="diverged"):
        fit(DBN(3, (4,)), bars, bars, Schedule(3, 1e30, 32))


def test_a_split_keeps_each_group_on_one_side(bars):
    rest, held = bars.split(0.1)
    assert (len(rest), len(held)) == (270, 30)
    assert not set(rest.groups) & set(held.groups)
    with pytest.raises(GraspnetError, match="too few"):
        bars.select(bars.groups == 0).split(0.1)


def test_a_label_without_pictures_is_named(bars):
    with pytest.raises(GraspnetError, match="no picture of blue"):
        size_limits(bars.select(bars.targets != 1))


def test_augmentation_keeps_a_name_only_with_its_colour_and_size(bars):
    batch = bars.batch(np.arange(len(bars)))
    pictures, sizes, targets = augment(batch, bars.other)
    named = targets != bars.other
    assert torch.equal(targets[named], batch.targets[named])
    assert 0.6 < named.sum() / (batch.targets != bars.other).sum() < 0.95
    assert torch.equal(pictures[named].mean((2, 3)).argmax(1), 2 * targets[named])
    assert (sizes / batch.sizes)[named].log().abs().max() <= np.log(SCALE_ERROR) + 1e-6
    assert torch.equal(pictures[:, :, :4], batch.pictures[:, :, :4])  # outside the outline
    assert pictures.min() >= 0 and pictures.max() <= 1
