"""A real Dask scheduler and workers on loopback, and jobs that tell where they ran."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from distributed import Client

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [HERE, HERE.parents[1]]))}


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Cluster:
    """Its processes work in a folder of their own, where a client's relative paths lead nowhere."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self._client = Client(self.address, set_as_default=False)

    def add_worker(self, name):
        words = [self.address, "--no-nanny", "--nthreads", "2", "--name", name]
        process = self._start("worker", *words)
        until(lambda: self._address_of(name))
        return process

    def busy(self, name):
        return bool(self._client.processing()[self._address_of(name)])

    def close(self):
        self._client.close()
        for process in self.processes:
            process.kill()
            process.wait()

    def _address_of(self, name):
        known = self._client.scheduler_info()["workers"]
        return next((address for address in known if known[address]["name"] == name), None)

    def _start(self, kind, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *words]
        command += ["--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]  # health checks are served regardless
        environment = ENVIRONMENT | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))
        return self.processes[-1]


@contextmanager
def squaring(folder):
    """Keeps a file while it is open. A job gives its square and its process."""
    thread, mark = threading.get_ident(), folder / f"open-{os.getpid()}"

    def square(number):
        assert threading.get_ident() == thread
        if number < 0:
            raise ValueError("negative")
        time.sleep(0.05)
        return number**2, os.getpid()

    mark.touch(exist_ok=False)
    try:
        yield square
    finally:
        assert threading.get_ident() == thread
        mark.unlink()
