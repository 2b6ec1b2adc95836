"""A node that cannot start says why, in one message."""

import os
import time
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from ros_processes import own_domain, start_node

pytestmark = pytest.mark.ros


@pytest.fixture(autouse=True)
def domain():
    with own_domain():
        yield


def refusal(name, **parameters):
    with start_node(name, **parameters) as node:
        assert node.wait() == 2, node.output
        assert "Traceback" not in node.output
        return node.output


@pytest.mark.parametrize(
    ("name", "parameters", "words"),
    [
        ("camera", {"source": 99}, "there is no /dev/video99"),
        ("camera", {"source": __file__}, "not a video"),
        ("camera", {"rate": "fast"}, "parameter rate is 'fast'"),
        ("camera", {"cell": "missing.yaml"}, "cell file missing.yaml"),
        ("detector", {"background": __file__}, "not a picture"),
        ("recognizer", {"model": __file__}, Path(__file__).name),
        ("pick_place", {"planner": "ompl"}, "builtin, moveit"),
        ("pick_place", {"speed": 2}, "parameter speed is 2"),
        ("mujoco", {"scene": "easy"}, "standard or hard"),
    ],
)
def test_a_wrong_parameter_is_named(name, parameters, words):
    assert words in refusal(name, **parameters)


def test_without_moveit_the_other_planner_is_named(monkeypatch, tmp_path):
    (tmp_path / "moveit.py").write_text("raise ModuleNotFoundError(name='moveit')")  # if it is here
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert "planner:=builtin" in refusal("pick_place")


def test_ctrl_c_while_a_node_loads_its_libraries_is_clean():
    with start_node("recognizer") as node:
        while "libtorch" not in Path(f"/proc/{node.popen.pid}/maps").read_text():
            assert node.alive, node.output
            time.sleep(0.02)
        node.assert_ends_cleanly()
