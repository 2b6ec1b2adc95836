"""Runs jobs on the local cores or on a Dask cluster, with the same results."""

import multiprocessing
import multiprocessing.util
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from graspnet_ros.errors import GraspnetError

CONNECTING = 3.0
"""Seconds after which a silent scheduler counts as unreachable."""

Job = TypeVar("Job")
Result = TypeVar("Result")
Start = Callable[[], AbstractContextManager[Callable[[Job], Result]]]
"""Sets up what a worker keeps between jobs, and gives the function that does one."""
Spread = Callable[[Sequence[Job]], Iterator[Result]]
"""Gives the jobs' results, in order."""


def workers(
    start: Start[Job, Result], count: int, scheduler: str | None = None
) -> AbstractContextManager[Spread[Job, Result]]:
    """`count` local processes, or the workers of the Dask scheduler at that address.

    Each worker enters `start()` before its first job, and leaves it at the end, all on one thread.
    """
    if scheduler is not None:
        return _on_cluster(start, scheduler)
    return _here(start) if count == 1 else _on_cores(start, count)


class _Station:
    """One worker's entered `start()`. It stays pickled until then: a scheduler loads no torch."""

    def __init__(self, start: bytes) -> None:
        self.start, self.stack = start, ExitStack()
        self._do: Callable[[Any], Any] | None = None

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Station, (self.start,)

    def do(self, job: bytes) -> bytes:
        """An error is returned too: Dask would keep its traceback, and so this station, alive."""
        try:
            if self._do is None:
                self._do = self.stack.enter_context(pickle.loads(self.start)())
            return pickle.dumps(self._do(pickle.loads(job)))
        except Exception as error:
            error.add_note(f"On the worker:\n{traceback.format_exc()}")
            return pickle.dumps(error)


def _unpack(reply: bytes) -> Any:
    if isinstance(result := pickle.loads(reply), Exception):
        raise result
    return result


@contextmanager
def _here(start: Start[Job, Result]) -> Iterator[Spread[Job, Result]]:
    with start() as do:
        yield partial(map, do)


_local: list[_Station] = []


def _move_in(station: _Station) -> None:
    """Make a local process close its station when it ends, is interrupted, or is orphaned."""

    def leave(*_: object) -> None:
        try:
            station.stack.close()
        finally:
            os._exit(1)

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    _local.append(station)
    multiprocessing.util.Finalize(None, station.stack.close, exitpriority=0)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()


def _do_locally(job: bytes) -> bytes:
    return _local[0].do(job)


@contextmanager
def _on_cores(start: Start[Job, Result], count: int) -> Iterator[Spread[Job, Result]]:
    station = _Station(pickle.dumps(start))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _move_in, (station,))
    try:
        yield lambda jobs: map(_unpack, pool.map(_do_locally, map(pickle.dumps, jobs)))
    except BrokenProcessPool:
        raise GraspnetError("a worker process died; if memory ran out, lower --workers") from None
    finally:
        pool.shutdown(cancel_futures=True)


_THREAD = ThreadPoolExecutor(1, "graspnet")
"""Does all of a Dask worker's jobs: an OpenGL context is one thread's, torch's seed is global."""
_watched: weakref.WeakSet[_Station] = weakref.WeakSet()


def _do_remotely(station: _Station, job: bytes) -> bytes:
    """Dask drops a worker's copy of the station when the client leaves or dies. That closes it."""
    if station not in _watched:
        _watched.add(station)
        weakref.finalize(station, _THREAD.submit, station.stack.close).atexit = False
    return _THREAD.submit(station.do, job).result()


@contextmanager
def _on_cluster(start: Start[Job, Result], address: str) -> Iterator[Spread[Job, Result]]:
    import distributed  # takes a second

    try:
        client = distributed.Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError):
        raise GraspnetError(
            f"no Dask scheduler answers at {address}: give the address that `dask scheduler` "
            "prints, such as tcp://HOST:8786"
        ) from None

    def spread(jobs: Sequence[Job]) -> Iterator[Result]:
        if not client.nthreads():
            print(f"waiting for a worker: start `dask worker {address}`", file=sys.stderr)
        futures = [client.submit(_do_remotely, station, pickle.dumps(j), pure=False) for j in jobs]
        return (_unpack(future.result()) for future in futures)

    with client:
        try:
            with warnings.catch_warnings():
                # Data that is part of a task outlives any worker. Scattered data would not.
                warnings.filterwarnings("ignore", "Sending large graph")
                station = client.submit(_Station, pickle.dumps(start), pure=False)
            yield spread
        except distributed.KilledWorker:
            raise GraspnetError("one job killed several Dask workers: see their logs") from None
        except (CancelledError, distributed.comm.CommClosedError):
            raise GraspnetError(f"lost the Dask scheduler at {address}") from None
