"""Settings of the first version, and files that must be refused before they do harm."""

from pathlib import Path

import pytest
import torch

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.architectures import build
from graspnet_ros.learning.recognizer import Recognizer
from graspnet_ros.learning.settings import load_settings
from graspnet_ros.resources import shipped


def test_settings_of_the_first_version_still_open():
    settings = load_settings(Path(__file__).with_name("settings1.yaml"))
    assert (settings.schedule.rate, settings.pretraining.epochs) == (0.003, (3, 2, 2))
    assert settings.variation.mirror == 0.5 and len(build(settings, 2).rbms) == 3


def test_no_code_in_a_model_file_runs(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"weight": Trap()}, tmp_path / "model.safetensors")
    with pytest.raises(GraspnetError, match="not a safetensors file"):
        Recognizer(tmp_path / "model.safetensors")
    assert not (tmp_path / "ran").exists()


def test_a_camera_of_too_many_pixels_is_refused_before_any_are_made(tmp_path):
    text = shipped("config/cell.yaml").read_text().replace("[640, 480]", "[64000, 48000]")
    (tmp_path / "cell.yaml").write_text(text)
    with pytest.raises(GraspnetError, match=r"camera\.size: .* at most 8192 pixels a side"):
        load_cell(tmp_path / "cell.yaml")
