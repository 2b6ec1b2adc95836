"""`graspnet doctor` with each thing really broken. test_ros_doctor.py has the ROS checks."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
import yaml

from graspnet_ros.cli.main import main
from graspnet_ros.doctor import installation
from graspnet_ros.doctor.workplace import Workplace
from graspnet_ros.learning.taught_file import own_model
from graspnet_ros.resources import shipped


@pytest.fixture
def doctor(monkeypatch, tmp_path, capsys):
    """Run it as on a pip installation, and give the findings by name."""
    monkeypatch.setitem(sys.modules, "rclpy", None)
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))

    def doctor(*words):
        status = main(["doctor", "--json", *map(str, words)])
        findings = {f["check"]: f for f in map(json.loads, capsys.readouterr().out.splitlines())}
        assert all((f["status"] == "failed") == bool(f["fix"]) for f in findings.values())
        assert status == bool(failed(findings))
        return findings

    return doctor


def failed(findings):
    return {name: f"{f['detail']}; {f['fix']}" for name, f in findings.items() if f["fix"]}


@pytest.fixture
def workplace(tmp_path):
    """The failures of the shipped cell with changes to its sections."""

    def workplace(source=None, real=False, **changes):
        content = yaml.safe_load(shipped("config/cell.yaml").read_text())
        for section, values in changes.items():
            content[section] |= values
        (path := tmp_path / "cell.yaml").write_text(yaml.safe_dump(content))
        findings = Workplace(path, source and str(source), real).examine()
        return failed({finding.check: vars(finding) for finding in findings})

    return workplace


def photo(path, size=(640, 480), grey=120):
    PIL.Image.fromarray(np.full((*size[::-1], 3), grey, np.uint8)).save(path)
    return path


def test_a_pip_installation_is_well_and_says_what_does_not_apply(doctor, tmp_path):
    assert {name: finding["status"] for name, finding in doctor().items()} == {
        "rendering": "ok",
        "shipped models": "ok",
        "taught objects": "skipped",
        "cell file": "ok",
        "calibration": "skipped",
        "camera": "skipped",
        "ROS": "skipped",
    }
    assert not list(tmp_path.iterdir())


def test_broken_files_are_each_named_and_the_other_checks_go_on(doctor, tmp_path, monkeypatch):
    shutil.copytree(shipped("models"), tmp_path / "models")
    os.truncate(tmp_path / "models/mcnn.safetensors", 1000)
    monkeypatch.setattr(installation, "shipped", tmp_path.joinpath)
    own_model().parent.mkdir(parents=True)
    own_model().write_bytes(b"not a model")
    monkeypatch.setenv("AMENT_PREFIX_PATH", "/opt/ros/jazzy")
    findings = doctor("--cell", tmp_path / "nowhere.yaml")
    failures = failed(findings)
    assert "mcnn" in failures["shipped models"] and "install" in failures["shipped models"]
    assert str(own_model()) in failures["taught objects"] and "backup" in failures["taught objects"]
    assert "nowhere.yaml" in failures["cell file"] and "make ros" in failures["ROS"]
    assert findings["rendering"]["status"] == "ok"
    assert own_model().read_bytes() == b"not a model"


def test_a_data_folder_that_cannot_be_written_and_a_missing_model(doctor, tmp_path):
    (tmp_path / "data").touch()
    assert "XDG_DATA_HOME" in failed(doctor())["taught objects"]
    assert "--model" in failed(doctor("--model", tmp_path / "no"))["taught objects"]


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        ({"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}, "apt install libegl1"),
        ({"MUJOCO_GL": "crayon"}, "unset MUJOCO_GL"),
    ],
)
def test_broken_rendering(setting, fix):
    script = (
        "from graspnet_ros.doctor.installation import *; print(next(examine_installation(None)))"
    )
    environment = {k: v for k, v in os.environ.items() if k != "MUJOCO_GL"} | setting
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.startswith("FAILED  rendering") and fix in said.partition("fix: ")[2]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"gripper": {"openning": 0.05}}, "did you mean 'opening'"),
        ({"arm": {"flange": "J9"}}, "J9"),
        ({"arm": {"home": [0, 0.5, 1.5, 0, 1, 0]}}, "arm.home"),
        ({"camera": {"rpy": [0, 0, 0]}}, "camera"),
    ],
)
def test_a_wrong_cell_file(workplace, changes, said):
    ((check, text),) = workplace(**changes).items()
    assert check == "cell file" and said in text


def test_a_real_cell_needs_a_good_calibration(workplace, tmp_path):
    assert not workplace(camera={"calibration": {"error": 0.001}})
    assert not workplace(camera={"calibration": {"error": 0.001, "rehearsal": True}})
    for said, arguments in (
        ("no calibration", {"real": True}),
        ("no calibration", {"arm": {"action": "ur/follow_joint_trajectory"}}),
        ("5.0 mm", {"camera": {"calibration": {"error": 0.005}}}),
        ("rehearsal", {"real": True, "camera": {"calibration": {"error": 0, "rehearsal": True}}}),
        ("gone.png", {"camera": {"background": "gone.png"}}),
        ("32x24", {"camera": {"background": photo(tmp_path / "small.png", (32, 24)).name}}),
    ):
        text = workplace(**arguments)["calibration"]
        assert said in text and "graspnet calibrate" in text


def test_the_camera(workplace, tmp_path):
    def camera(source):
        return workplace(source, camera={"calibration": {"error": 0.001}}).get("camera")

    assert camera(photo(tmp_path / "good.png")) is None
    assert "set the camera to 640x480" in camera(photo(tmp_path / "small.png", (320, 240)))
    assert "lens cap" in camera(photo(tmp_path / "dark.png", grey=0))
    assert "lens cap" in camera(photo(tmp_path / "too dim to pick by.png", grey=6))
    assert "plug the camera in" in camera(tmp_path / "video7")
    (tmp_path / "empty.avi").touch()
    assert "not a video" in camera(tmp_path / "empty.avi")
