"""A process that computes for the server, and both ends of the pipe to it. Only our own code writes to that.

loky starts it: without a fork, which is unsafe beside threads, without running the main script again, and on Windows
without the launcher of a virtual environment. So the process that is measured and killed is the one that works.
"""

import os
import pickle
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

import cloudpickle
import psutil
from joblib import cpu_count
from joblib.externals.loky.backend import get_context
from threadpoolctl import threadpool_limits

from trisjfsc.evaluation.engine.parent import end_with_parent

NICENESS = 5  # a dragged slider goes first
CACHE_BYTES = 24 * 2**20  # a worker's own, for the trial and the graph that a visitor's tasks share
_to_server: Connection | None = None  # set in a worker


class WorkerEndedError(RuntimeError):
    """The process is gone, and its work with it."""


class Worker:
    """The server's end."""

    def __init__(self) -> None:
        self._pipe, far_end = Pipe()
        self._child = get_context("loky").Process(target=_serve, args=(far_end, os.getpid()), daemon=True)
        with far_end:
            self._child.start()
        self._process, self.is_killed = psutil.Process(self._child.pid), False
        # From the start, as the imports take seconds; and relative, as no process may raise its priority.
        self._process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else self._process.nice() + NICENESS)

    def run(self, work: Callable[[], Any], on_progress: Callable[[Any], None]) -> Any:
        """The work's result. Its errors are raised here."""
        request = cloudpickle.dumps(work)
        try:
            self._receive()  # "ready"
            self._pipe.send_bytes(request)
            while (message := self._receive())[0] == "progress":
                on_progress(message[1])
        except (EOFError, OSError) as error:
            raise WorkerEndedError from error
        if message[0] == "error":
            raise message[1]
        return message[1]

    def _receive(self) -> tuple[str, Any]:
        # On Windows, the pipe stays open if the process was killed before it took its end.
        if self._pipe not in wait([self._pipe, self._child.sentinel]):
            raise EOFError
        return self._pipe.recv()

    @property
    def resident_bytes(self) -> int:
        try:
            return self._process.memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        self.is_killed = True
        with suppress(psutil.Error):
            self._process.kill()

    def close(self) -> None:
        self.kill()
        self._child.join()
        self._pipe.close()


def in_worker() -> bool:
    return _to_server is not None


def report(progress: object) -> None:
    """A ``progress`` callback, which tells those who wait. It may also be given the result so far."""
    if _to_server:
        _to_server.send(("progress", progress))


def _serve(pipe: Connection, server_id: int) -> None:
    """The worker's end: compute what comes, until the server is gone."""
    global _to_server
    _to_server = pipe
    end_with_parent(server_id)
    # These take seconds, in which Ctrl-C would print a traceback. Most work needs them, and should not wait for them.
    from trisjfsc.ui import cache, workspace  # noqa: F401

    threadpool_limits(1)
    # That does not reach torch, which is loaded later, and would take every core. One is left to the sliders.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(cpu_count(only_physical_cores=True) - 1, 1)))
    cache.shared.usual_bytes = CACHE_BYTES
    with suppress(EOFError, OSError):
        while True:
            pipe.send(("ready", None))
            pipe.send_bytes(_answer(pipe.recv_bytes()))
            cache.shared.settle(0)


def _answer(request: bytes) -> bytes:
    try:
        return cloudpickle.dumps(("result", pickle.loads(request)()))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return cloudpickle.dumps(("error", error))
