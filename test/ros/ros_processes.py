"""Nodes as processes of their own, on a DDS domain that only this test run uses."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import pytest

from graspnet_ros.nodes.running import ENVIRONMENT

TIMEOUT = 180.0
"""Seconds to wait for anything. Only a failing test, or a very busy machine, waits this long."""
_DOMAINS = count(os.getpid())  # a new one each time: a node of an earlier test may linger in DDS


@contextmanager
def own_domain():
    """Keep this process and its children to loopback, and apart from other ROS programs."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as logs:
        patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        patch.setenv("ROS_DOMAIN_ID", str(20 + next(_DOMAINS) % 80))
        patch.setenv("ROS_LOG_DIR", logs)
        profile = "FASTRTPS_DEFAULT_PROFILES_FILE"
        patch.setenv(profile, ENVIRONMENT[profile])
        for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY"):
            patch.delenv(name, raising=False)
        yield Path(logs)


class Process:
    """A command in a process group of its own. As a context manager, it leaves nothing running."""

    def __init__(self, *command, stdin=None):
        with ExitStack() as stack:
            self._log = stack.enter_context(tempfile.NamedTemporaryFile("r", errors="replace"))
            with Path(self._log.name).open("a") as output:
                self.popen = subprocess.Popen(
                    command, stdin=stdin, stdout=output, stderr=output, start_new_session=True
                )
            self._cleanup = stack.pop_all()

    @property
    def output(self):
        return Path(self._log.name).read_text(errors="replace")

    @property
    def alive(self):
        return self.popen.poll() is None

    @property
    def cpu_seconds(self):
        user, system = Path(f"/proc/{self.popen.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole group."""
        if self.alive:
            os.killpg(self.popen.pid, signal.SIGINT)

    def wait(self):
        return self.popen.wait(TIMEOUT)

    def assert_ends_cleanly(self):
        self.interrupt()
        assert self.wait() == 0, self.output
        assert "Traceback" not in self.output, self.output

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._cleanup:
            self.interrupt()
            try:
                self.popen.wait(20)
            except subprocess.TimeoutExpired:
                os.killpg(self.popen.pid, signal.SIGKILL)
                self.popen.wait()
            print(f"--- {' '.join(map(str, self.popen.args))}\n{self.output}")


def start_node(name, namespace="/", **parameters):
    """`python -m graspnet_ros.nodes.NAME`, with parameters written as on a command line."""
    words = [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
    module = f"graspnet_ros.nodes.{name}"
    return Process(sys.executable, "-m", module, "--ros-args", "-r", f"__ns:={namespace}", *words)
