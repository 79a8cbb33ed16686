"""A process that computes for the server, and both ends of its pipes. Only our own code writes to them."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Literal, TypeAlias

import cloudpickle
import psutil
from threadpoolctl import threadpool_limits

from trisjfsc.ui import cache, memory

Message: TypeAlias = tuple[Literal["progress", "result", "error"], Any]
NICENESS = 5  # a dragged slider goes first
CACHE_BYTES = 24 * memory.MB  # a worker's own, for the trial and the graph that a visitor's tasks share
_to_server: IO[bytes] | None = None  # set in a worker


class WorkerEndedError(RuntimeError):
    """The process is gone, and its work with it."""


class Worker:
    """The server's end."""

    def __init__(self) -> None:
        self._process = psutil.Popen(
            [sys.executable, "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl-C is for the server; the worker follows when its pipe closes
        )
        # From the start, as the imports take seconds; and relative, as no process may raise its priority.
        self._process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or self._process.nice() + NICENESS)

    def run(self, work: Callable[[], Any], on_progress: Callable[[Any], None]) -> Any:
        """The work's result. Its errors are raised here."""
        try:
            _send(self._process.stdin, cloudpickle.dumps(work))
            while (message := pickle.load(self._process.stdout))[0] == "progress":
                on_progress(message[1])
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise WorkerEndedError from error
        if message[0] == "error":
            raise message[1]
        return message[1]

    @property
    def resident_bytes(self) -> int:
        try:
            return self._process.memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        with suppress(psutil.Error):
            self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def in_worker() -> bool:
    return _to_server is not None


def report(progress: object) -> None:
    """Tell those who wait the share that is done, the present step, or the result so far: a ``progress`` callback."""
    if _to_server:
        _send(_to_server, ("progress", progress))


def serve() -> None:
    """The worker's end: compute what comes, until the server is gone."""
    global _to_server
    _to_server = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the pipe
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    import trisjfsc.ui.workspace  # noqa: F401 (most work needs it, and the first should not wait for it)

    threadpool_limits(1)
    cache.shared.usual_bytes = CACHE_BYTES
    while True:
        _to_server.write(_answer(requests.get()))
        _to_server.flush()
        cache.shared.settle(0)


def _answer(request: bytes) -> bytes:
    try:
        return cloudpickle.dumps(("result", pickle.loads(request)()))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return cloudpickle.dumps(("error", error))


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: bytes | Message) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
