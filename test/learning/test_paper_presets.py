"""The presets against their papers, and the experiments on public data."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from graspnet_ros.bench.handwriting import digits, letters, score
from graspnet_ros.cli.main import main
from graspnet_ros.learning.architectures import build, preset
from graspnet_ros.learning.dataset import Batch, Dataset
from graspnet_ros.learning.settings import Schedule, Variation
from graspnet_ros.learning.training import fit
from graspnet_ros.learning.variation import vary


@pytest.fixture
def public():
    if not os.environ.get("GRASPNET_DATA"):
        pytest.skip("GRASPNET_DATA is not set")
    return Path(os.environ["GRASPNET_DATA"])


def test_the_published_mcnn_has_the_papers_layers():
    network = build(preset("mcnn", "paper"), 10)
    layers = [layer for layer in network.stages if not isinstance(layer, nn.Identity)]
    assert [type(layer) for layer in layers] == [nn.Conv2d, nn.MaxPool2d, nn.LeakyReLU] * 2
    x, sides = torch.zeros(1, 1, 28, 28), []
    for layer in layers:
        sides.append((x := layer(x)).shape[-1])
    assert sides == [11, 11, 11, 4, 4, 4]  # 7x7 and 5x5 at step 2; pooling keeps the size
    inputs = torch.rand(64, 3, 28, 28), torch.ones(64, 2)
    assert (network.train().features(*inputs) == 0).float().mean() == pytest.approx(0.5, abs=0.05)
    assert (network.eval().features(*inputs) != 0).all()


def test_the_published_dbn_has_the_papers_layers():
    shapes = [tuple(rbm.w.shape) for rbm in build(preset("dbn", "paper"), 6).rbms]
    assert shapes == [(535, 784), (229, 535), (355, 229)]


@pytest.mark.parametrize(
    ("least", "most", "steps"), [(0, None, 6), (10, None, 12), (10, 10, 10), (0, 4, 4)]
)
def test_a_schedule_takes_its_number_of_plain_sgd_steps(least, most, steps):
    rows = np.arange(6)
    data = Dataset(("a",), np.zeros((6, 28, 28, 3), np.uint8), np.ones((6, 2)), rows * 0, rows)
    network = build(preset("mcnn", "paper"), 2)
    before = network.output.bias.detach().clone()
    plan = Schedule(2, 0.06, 2, 0, None, "sgd", decay="none", least_steps=least, most_steps=most)
    fit(network, data, data, plan, objective=lambda _: network.output.bias.sum())
    torch.testing.assert_close(network.output.bias.detach(), before - 0.06 * steps)


def test_variation_mirrors_photos_but_never_grey_sets():
    ramp = torch.linspace(0, 1, 28).expand(200, 3, 28, 28)
    batch, by = Batch(ramp, torch.ones(200, 2), torch.zeros(200)), Variation(mirror=1)
    torch.testing.assert_close(vary(batch, by, grey=True).pictures, ramp)
    assert vary(batch, by).pictures[..., 0].mean() == pytest.approx(0.5, abs=0.2)


def test_an_experiment_without_its_data_says_what_is_missing(tmp_path, capsys):
    assert main(["bench", "paper", "mcnn", str(tmp_path)]) == 2
    assert str(tmp_path / "mnist") in capsys.readouterr().err
    assert main(["bench", "paper", "dbn", "--only", "digits"]) == 2
    assert "only: objects, mnist" in capsys.readouterr().err


def test_an_experiment_prints_each_seed_and_the_mean(public, capsys, monkeypatch):
    monkeypatch.setattr("graspnet_ros.bench.paper_mcnn.RATES", (0.06,))
    monkeypatch.setattr("graspnet_ros.bench.paper_mcnn.SWEEP_STEPS", 200)
    assert main(["bench", "paper", "mcnn", "--only", "rates", "--seeds", "2", "--json"]) == 0
    *runs, mean = (json.loads(line)["rate_0.06"] for line in capsys.readouterr().out.splitlines())
    assert len(set(runs)) == 2 and mean == pytest.approx(np.mean(runs)) and mean > 0.6


def test_the_dbn_learns_digits_from_a_thousand(public):
    short = preset("dbn").changed(schedule={"least_steps": 200})
    assert score(short, digits(public, 0, 1000), 0)["accuracy"] > 0.9


def test_letters_are_tested_on_a_fifth_of_the_writers(public):
    data = letters(public, 0)
    assert (len(data.test.labels), len(data.test), len(set(data.test.groups))) == (26, 572, 11)
    assert not set(data.test.groups) & {*data.training.groups, *data.validation.groups}
