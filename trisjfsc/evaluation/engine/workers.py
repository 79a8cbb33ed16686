"""Where jobs run: in this process, in processes that end with it, or on a Dask cluster."""

import asyncio
import logging
import os
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, wait
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeAlias

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from trisjfsc.data.errors import DataError, install_command
from trisjfsc.data.spelling import listing
from trisjfsc.evaluation.engine.parent import end_with_parent
from trisjfsc.model.validation import check_number

Task: TypeAlias = tuple[Any, Any]  # a job, and the trial that it shares with its neighbours
Work: TypeAlias = Callable[[Any, Any], Any]

CONNECTION_SECONDS = 10
CHECK_SECONDS = 2  # between looks at a silent cluster
WAKE_SECONDS = 0.2  # on Windows, Ctrl-C takes effect only between waits
NO_WORKER_SECONDS = 60


class RunStopped(RuntimeError):
    """The workers failed. The message gives the cause, and says how to resume."""


class Workers:
    """Runs tasks in this process, one by one."""

    def completed(self, work: Work, tasks: Iterator[Task]) -> Iterator[tuple[Any, Any]]:
        """Each job with ``work(job, trial)``, as it ends. Tasks are drawn only as they are needed."""
        return ((job, work(job, trial)) for job, trial in tasks)


class _Processes(Workers):
    """loky's pool. ``joblib.Parallel`` would keep old processes with old code, and not name a crashed worker's jobs."""

    def __init__(self, executor: ProcessPoolExecutor, count: int) -> None:
        self._executor, self._count = executor, count

    def completed(self, work: Work, tasks: Iterator[Task]) -> Iterator[tuple[Any, Any]]:
        running: dict[Any, Any] = {}
        try:
            while True:
                for job, trial in islice(tasks, self._count + 1 - len(running)):  # one waits for the next free worker
                    running[self._executor.submit(work, job, trial)] = job
                if not running:
                    return
                ended = wait(running, WAKE_SECONDS, FIRST_COMPLETED).done
                for future in sorted(ended, key=lambda future: future.exception() is not None):  # results first
                    yield running[future], future.result()
                    del running[future]
        except BrokenExecutor:
            raise RunStopped(
                f"A worker was killed or crashed, perhaps for lack of memory. Under way: {_listed(running.values())}."
            ) from None


class _Cluster(Workers):
    def __init__(self, client: Any, limit: int | None) -> None:
        self._client, self._limit = client, limit
        self._trial: tuple[Any, Any] = None, None

    def completed(self, work: Work, tasks: Iterator[Task]) -> Iterator[tuple[Any, Any]]:
        from distributed.client import ClosedClientError

        running: dict[Any, Any] = {}
        lost: dict[Any, Exception] = {}
        try:
            while True:
                for job, trial in islice(tasks, max(self._room() - len(running), 0)):
                    running[self._client.submit(work, job, self._sent(trial), pure=False)] = job
                if not running:
                    break
                future = self._next_done(running)
                job = running.pop(future)
                if future.status == "error":  # the other jobs can still be done
                    lost[job] = future.exception()
                else:
                    yield job, future.result()
        except (CancelledError, ClosedClientError, OSError, RuntimeError) as error:
            raise RunStopped(error if isinstance(error, RunStopped) else "The cluster has closed.") from None
        if lost:
            cause = next(iter(lost.values()))
            reason = "its workers died" if type(cause).__name__ == "KilledWorker" else repr(cause)
            raise RunStopped(f"Dask gave up on {_listed(lost)} ({reason}).")

    def _room(self) -> int:
        return self._limit or 2 * max(self._threads(), 1)

    def _threads(self) -> int:
        if self._client.status != "running":
            raise CancelledError
        return sum(self._client.nthreads(callback_timeout=6 * CONNECTION_SECONDS).values())

    def _sent(self, trial: Any) -> Any:
        """The trial as a task. Scattered data would be lost with the worker that held it."""
        if self._trial[0] is not trial:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._trial = trial, self._client.submit(lambda: trial, pure=False)
        return self._trial[1]

    def _next_done(self, futures: Iterable[Any]) -> Any:
        from distributed import as_completed

        worker_seen_at = time.monotonic()
        while time.monotonic() - worker_seen_at < NO_WORKER_SECONDS:
            with suppress(TimeoutError):
                return next(as_completed(futures, self._client.loop, timeout=CHECK_SECONDS))
            if self._threads():
                worker_seen_at = time.monotonic()
        raise RunStopped(f"The cluster has had no worker for {NO_WORKER_SECONDS} seconds.")


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Workers for ``jobs`` at a time; by default, one for each core here, or as many as the Dask cluster takes."""
    if jobs is not None:
        check_number(jobs, "jobs", whole=True)
    if scheduler:
        with _quiet_reconnection(), _client(scheduler) as client:
            yield _Cluster(client, jobs)
    elif (count := jobs or cpu_count()) == 1:
        yield Workers()
    else:
        executor = ProcessPoolExecutor(count, initializer=end_with_parent, initargs=(os.getpid(),))
        try:
            yield _Processes(executor, count)
        finally:
            executor.shutdown(kill_workers=True)


@contextmanager
def _quiet_reconnection() -> Iterator[None]:
    """Closing a client that is trying to reach a lost cluster logs a long traceback, which would bury our message."""

    def is_news(record: logging.LogRecord) -> bool:
        return not isinstance(record.msg, asyncio.CancelledError)

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_news)
    try:
        yield
    finally:
        logger.removeFilter(is_news)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DataError(f"A scheduler needs Dask. Install it with: {install_command('dask[distributed]')}") from None
    try:
        return Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None


def _listed(jobs: Iterable[Any]) -> str:
    return listing(list(dict.fromkeys(map(str, jobs))), 4, str)
