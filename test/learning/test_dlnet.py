"""DL-Net against its paper's equations, and both it and its baseline as learners."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.architectures import build, preset
from graspnet_ros.learning.dataset import Dataset
from graspnet_ros.learning.dlnet import DLNet
from graspnet_ros.learning.dlnet_blocks import ALPHA, SparseCoder
from graspnet_ros.learning.dlnet_folded import FoldedCoder
from graspnet_ros.learning.evaluation import accuracy, probabilities
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.model_file import load_model, save_model
from graspnet_ros.learning.runtime import seeded
from graspnet_ros.learning.splits import hold_out
from graspnet_ros.learning.trainer import train


@pytest.fixture(autouse=True)
def _seeded():
    with seeded(0):
        yield


@pytest.fixture
def coder():
    """Sixteen blocks that share no value. One mu and one lambda have strayed below zero."""
    coder = SparseCoder(16, torch.eye(48)).double().requires_grad_(False)
    for name, weights in coder.named_parameters():
        if name.endswith(("mu", "lam")):
            weights.mul_(0.5 + torch.rand(()))
        else:
            weights.add_(0.05 * torch.randn_like(weights))
    coder.blocks[3].x_layer.mu.fill_(-1)
    coder.blocks[5].lam.fill_(-1)
    return coder


def as_printed(coder, Y):
    """Equations 10, 14, 17 and 18 in NumPy, with a sample in each column, as in the paper."""

    def h(x):
        return max(float(x), 0) + ALPHA

    def x_layer(layer, A, L):
        D, mu = layer.D.numpy() / np.linalg.norm(layer.D.numpy(), axis=0), h(layer.mu)
        return np.linalg.inv(D.T @ D + mu * np.eye(48)) @ (mu * A + D.T @ Y - L)

    def norm(layer, M):
        standard = (M - M.mean()) / np.sqrt(M.var() + layer.eps)
        return standard * layer.weight.numpy().T + layer.bias.numpy().T

    A = L = np.zeros_like(Y)
    for block in coder.blocks:
        mu, lam = h(block.x_layer.mu), h(block.lam)
        X = norm(block.norm_x, x_layer(block.x_layer, A, L))
        A = norm(block.norm_a, np.sign(X + L / mu) * np.maximum(abs(X + L / mu) - lam / mu, 0))
        L = norm(block.norm_l, L + mu * (X - A))
    return x_layer(coder.last, A, L)


def stripes(count):
    """Three classes: noisy stripes that run in three directions."""
    rng, (v, u) = np.random.default_rng(count), np.mgrid[:48, :48]
    targets = np.arange(count) % 3
    waves = [np.sin((u, v, u + v)[target] / 2 + rng.uniform(0, 7)) for target in targets]
    images = 128 + 70 * np.array(waves)[..., None] + rng.normal(0, 8, (count, 48, 48, 3))
    sizes = np.ones((count, 2), np.float32)
    return Dataset(("a", "b", "c"), images.astype(np.uint8), sizes, targets, np.arange(count))


@pytest.mark.parametrize("count", [1, 70])
def test_both_forms_equal_the_printed_equations(coder, count):
    y = torch.rand(count, 48, 48, dtype=torch.float64) - 0.5
    printed = np.array([as_printed(coder, Y).T for Y in y.mT.numpy()[[0, -1]]])
    for form in coder, FoldedCoder(coder):
        np.testing.assert_allclose(form(y)[[0, -1]], printed, atol=1e-7)


def test_the_folded_form_is_several_times_faster_for_one_crop():
    coder, y = DLNet(2).coder, torch.rand(1, 48, 48)

    def seconds(form):
        start = time.thread_time()
        form(y)
        return time.thread_time() - start

    with torch.inference_mode():
        forms = coder, FoldedCoder(coder)
        printed, folded = np.min([[seconds(form) for form in forms] for _ in range(20)], axis=0)
    assert printed > 3 * folded


def test_the_paper_preset_has_the_published_shape_and_codes_columns():
    network, pictures = build(preset("dlnet", "paper"), 4), torch.rand(2, 3, 48, 48)
    dictionaries = {w.data_ptr() for n, w in network.named_parameters() if n.endswith(".D")}
    assert len(dictionaries) == 17 and network.full[0].weight.shape == (128, 48 * 48)
    torch.testing.assert_close(network.samples(pictures), pictures.mean(1).mT - 0.5)


@pytest.mark.parametrize("name", ["default", "paper"])
def test_the_first_stage_learns_to_reconstruct_and_the_fast_form_follows(name):
    settings = preset("dlnet", name).changed(
        network={"blocks": 2}, pretraining={"epochs": (15,), "rates": (0.003,)}
    )
    network, data = build(settings, 4), stripes(30)
    batch, before = data.batch(np.arange(12)), build(settings, 4)
    y = network.samples(batch.pictures)
    network.code(y)
    network.prepare(data, data, settings, lambda batch: batch)
    assert network.reconstruction_loss(batch) < before.reconstruction_loss(batch) / 2
    pairs = zip(network.coder.parameters(), before.coder.parameters(), strict=True)
    assert not any(torch.equal(*pair) for pair in pairs)
    torch.testing.assert_close(network.code(y), network.coder(y), atol=1e-4, rtol=0)
    grey, _, again = network.illustrations(batch)["reconstructions"].chunk(3)
    torch.testing.assert_close(grey, batch.pictures.mean(1, keepdim=True))
    assert (grey - again).abs().mean() < 0.03

    network.load_state_dict(before.state_dict())
    torch.testing.assert_close(network.code(y), before.code(y))


@pytest.mark.parametrize("architecture", ["dlnet", "cnngrasp"])
def test_it_learns_with_a_last_batch_of_one_and_survives_its_file(architecture, tmp_path):
    settings = preset(architecture).changed(schedule={"most_steps": 40, "batch_size": 16})
    model, test = train(settings, stripes(33), stripes(6), 0).model, stripes(30)
    assert accuracy(model, test) == 1
    save_model(model, tmp_path / "model")
    read = probabilities(load_model(tmp_path / "model"), test.images)
    np.testing.assert_allclose(read, probabilities(model, test.images), atol=0.01)


def test_settings_that_describe_no_dlnet_are_refused():
    with pytest.raises(GraspnetError, match="1 to 256 blocks"):
        build(preset("dlnet").changed(network={"blocks": 0}), 2)
    with pytest.raises(GraspnetError, match="one count of epochs"):
        train(preset("dlnet").changed(pretraining={"epochs": ()}), stripes(6), stripes(3), 0)


@pytest.mark.skipif(not os.environ.get("GRASPNET_DATA"), reason="GRASPNET_DATA is not set")
def test_a_short_training_tells_eight_real_objects_apart():
    coil = load_dataset(Path(os.environ["GRASPNET_DATA"], "coil100"), 48)
    test, training = hold_out(
        replace(coil.select(coil.targets < 8), labels=coil.labels[:8]), parts=4
    )
    settings = preset("dlnet").changed(schedule={"most_steps": 100})
    assert accuracy(train(settings, training, training, 0).model, test) > 0.95
