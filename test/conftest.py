"""What all tests share: the shipped cell, and the rules for tests that need more than pip."""

import os
import shutil
import signal
import tempfile

import pytest
from hypothesis import settings

from graspnet_ros.cell import load_cell
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.motion.moves import Mover

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["GZ_IP"] = "127.0.0.1"
# No test reads or writes the objects and calibration of whoever runs it.
_DATA_HOME = tempfile.TemporaryDirectory(prefix="graspnet-test-")
os.environ["XDG_DATA_HOME"] = _DATA_HOME.name
# A background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--require",
        action="append",
        default=[],
        metavar="MARKER",
        help="fail a test with this marker if it is skipped",
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("fullros") and not shutil.which("ros2"):
        pytest.skip("needs a full ROS 2 Jazzy: source it, then `make ros-test`")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    markers = {marker.name for marker in item.iter_markers()}
    needs = {"fullros"} if "fullros" in markers else markers
    if report.skipped and needs & set(item.config.getoption("require")):
        report.outcome, report.longrepr = "failed", f"required, but {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """A module that skips itself whole shows no markers, so its folder's name stands for them."""
    report = yield
    if report.skipped and set(collector.nodeid.split("/")) & set(
        collector.config.getoption("require")
    ):
        report.outcome, report.longrepr = "failed", f"required, but {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def cell():
    return load_cell()


@pytest.fixture(scope="session")
def arm(cell):
    return ArmModel(cell)


@pytest.fixture(scope="module")
def mover(arm):
    return Mover(arm)
