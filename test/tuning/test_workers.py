"""Jobs on local cores and on a real Dask cluster."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest
from tuning_cluster import ENVIRONMENT, Cluster, ended, squaring, until

from graspnet_ros.bench.pick import Job, Setup, run_jobs
from graspnet_ros.cli.main import main
from graspnet_ros.errors import GraspnetError
from graspnet_ros.sim.gazebo_process import gazebo_prefix
from graspnet_ros.workers import workers

CLIENT = """
import functools, pathlib, sys, tuning_cluster, graspnet_ros.workers
start = functools.partial(tuning_cluster.squaring, pathlib.Path(sys.argv[1]))
with graspnet_ros.workers.workers(start, 2, *sys.argv[2:]) as spread:
    list(spread(range(1000)))
"""


@pytest.fixture(params=["here", "cores", "cluster"])
def where(request):
    if request.param == "cluster":
        return 1, request.getfixturevalue("cluster").address
    return (1 if request.param == "here" else 2), None


def test_results_keep_their_order_and_what_workers_open_is_closed(where, tmp_path):
    with workers(partial(squaring, tmp_path), *where) as spread:
        for numbers in (range(6), [], range(3)):
            assert [square for square, _ in spread(numbers)] == [n**2 for n in numbers]
        assert any(tmp_path.iterdir())
    until(lambda: not any(tmp_path.iterdir()))


def test_a_jobs_error_reaches_the_caller_and_leaves_nothing_open(where, tmp_path):
    failing = pytest.raises(ValueError, match="negative")
    with failing, workers(partial(squaring, tmp_path), *where) as spread:
        list(spread([1, -1, 2]))
    until(lambda: not any(tmp_path.iterdir()))


def test_local_workers_listen_on_nothing_and_the_death_of_one_is_reported(tmp_path):
    failing = pytest.raises(GraspnetError, match="a worker process died")
    with failing, workers(partial(squaring, tmp_path), 2) as spread:
        pids = {pid for _, pid in spread(range(4))}
        assert not any(psutil.Process(pid).net_connections() for pid in pids)
        os.kill(pids.pop(), signal.SIGKILL)
        list(spread(range(100)))


@pytest.mark.parametrize("remote", [False, True])
def test_a_killed_client_leaves_nothing_behind(remote, tmp_path, request):
    address = [request.getfixturevalue("cluster").address] if remote else []
    client = subprocess.Popen([sys.executable, "-c", CLIENT, tmp_path, *address], env=ENVIRONMENT)
    until(lambda: any(tmp_path.iterdir()))
    children = psutil.Process(client.pid).children()
    client.kill()
    client.wait()
    until(lambda: not any(tmp_path.iterdir()) and all(map(ended, children)))


def test_an_unreachable_scheduler_gets_one_message_soon(capfd):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address, start = f"tcp://127.0.0.1:{deaf.getsockname()[1]}", time.monotonic()
        assert main(["bench", "pick", "--scheduler", address]) == 2
    out, err = capfd.readouterr()
    assert not out and len(err.splitlines()) == 1 and f"scheduler answers at {address}" in err
    assert time.monotonic() - start < 20


def test_a_cluster_without_workers_and_a_lost_scheduler_are_reported(tmp_path, capfd):
    failing = pytest.raises(GraspnetError, match="lost the Dask scheduler")
    with (
        closing(Cluster(tmp_path)) as own,
        failing,
        workers(partial(squaring, tmp_path), 1, own.address) as spread,
    ):
        results = spread([1])
        own.scheduler.kill()
        list(results)
    assert "waiting for a worker" in capfd.readouterr().err


def test_a_pick_on_a_worker_that_cannot_see_the_arms_file(cluster, cell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    urdf = Path(shutil.copy(cell.arm.urdf, "mine.urdf"))
    mine = cell.model_copy(update={"arm": cell.arm.model_copy(update={"urdf": urdf})})
    setup = Setup(mine, "mujoco", "builtin", "standard", 0)
    [[verdict]] = run_jobs(setup, [Job(0, False)], 1, cluster.address)
    assert verdict.placed


@pytest.mark.gazebo
def test_a_worker_ends_its_gazebo_server_with_the_benchmark(cluster, cell):
    try:
        gazebo_prefix()
    except GraspnetError as error:
        pytest.skip(str(error))
    worker, setup = (
        psutil.Process(cluster.worker.pid),
        Setup(cell, "gazebo", "builtin", "standard", 0),
    )
    with closing(run_jobs(setup, [Job(0, False)], 1, cluster.address)) as results:
        assert next(results)[0].placed and worker.children()
    until(lambda: not worker.children(), 20)
