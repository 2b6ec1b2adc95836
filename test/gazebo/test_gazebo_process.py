"""The server's life: finding it, keeping it to itself, and never leaving it behind."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from gazebo_rig import Rig

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.catalogue import CATALOGUE
from graspnet_ros.sim.gazebo_process import PREFIX_VARIABLE, GazeboProcess
from graspnet_ros.sim.gazebo_sim import GazeboSim
from graspnet_ros.sim.world import Lighting, Scene, Surface

BUSY_CLIENT = """
from graspnet_ros.cell import load_cell
from graspnet_ros.sim.gazebo_sim import GazeboSim
from graspnet_ros.sim.world import Lighting, Scene, Surface

sim = GazeboSim(load_cell())
sim.load(Scene((), Surface(), Lighting(), Lighting()))
print(sim.process.pid, sim.process.folder, flush=True)
sim.sleep(float(input()))
"""


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid: int) -> bool:
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def tcp_addresses(pid: int) -> set[str]:
    """The local ends of a process's TCP sockets."""
    owned = {path.resolve().name for path in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for line in Path(f"/proc/{pid}/net/tcp").read_text().splitlines()]
    words = (int(row[1].split(":")[0], 16) for row in rows if f"socket:[{row[9]}]" in owned)
    return {socket.inet_ntoa(word.to_bytes(4, sys.byteorder)) for word in words}


def test_without_gazebo_the_demo_names_the_command_that_installs_it(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "graspnet_ros", "demo", "--sim", "gazebo"]
    environment = os.environ | {PREFIX_VARIABLE: str(tmp_path)}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 2
    assert ended.stderr.count("make gazebo") == 1 and "Traceback" not in ended.stderr


@pytest.mark.gazebo
@pytest.mark.usefixtures("gazebo_installed")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL], ids=str)
def test_the_server_ends_with_its_client(ending: signal.Signals | None) -> None:
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_CLIENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as client:
        assert client.stdin and client.stdout
        pid, folder = client.stdout.readline().decode().split(maxsplit=1)
        assert not has_ended(int(pid))
        client.stdin.write(b"600\n" if ending else b"0.01\n")
        client.stdin.flush()
        if ending:
            time.sleep(1)  # into the ten minutes of stepping
            client.send_signal(ending)
    wait_until(lambda: has_ended(int(pid)))
    assert not Path(folder.strip()).exists()


@pytest.mark.gazebo
@pytest.mark.usefixtures("gazebo_installed")
@pytest.mark.parametrize(
    ("fate", "message"), [(signal.SIGKILL, "has stopped"), (signal.SIGSTOP, "did not answer")]
)
def test_a_dead_or_hung_server_is_one_error(fate: signal.Signals, message: str) -> None:
    with closing(GazeboProcess(patience=0.5)) as process:
        os.kill(process.pid, fate)
        with pytest.raises(GraspnetError, match=message):
            process.call("contacts")
        assert has_ended(process.pid)
        with pytest.raises(GraspnetError, match="no longer running"):
            process.call("contacts")


@pytest.mark.gazebo
def test_two_servers_keep_apart_and_listen_on_loopback(rig: Rig) -> None:
    rig.lay(CATALOGUE[0])
    before = rig.sim.capture().image
    with closing(GazeboSim(load_cell())) as other:
        other.load(Scene((), Surface(colour=(0.1, 0.1, 0.1)), Lighting(), Lighting()))
        assert other.capture().image.max() < 50
        assert np.abs(rig.sim.capture().image - before.astype(int)).mean() < 0.1
        assert tcp_addresses(other.process.pid) == {"127.0.0.1"}
