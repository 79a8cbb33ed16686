"""The queue of heavy work. A task lives while somebody waits for it, and its result goes to the cache.

- Audits, decoy tests, searches, baselines, compression, embeddings, fits of all rows and the reading of large uploads
  wait here. Two worker processes serve them in order, at a lower priority than the server, so a dragged slider goes
  first. Each has one thread, but an encoder gets all cores but one.
- Identical requests are computed once. Beyond 100 tasks, new ones are refused.
- Work that nobody has waited for during 0.7 s is ended with its process.
- A task is expected to need 200 MB, and 12 times what it is given. It waits until that is free, and is refused
  beforehand if it could never fit. If the running tasks outgrow the bound, the largest is ended.

No library's pool does this. loky's cannot end one task without breaking all the others. Pebble's can, but it does not
say which process has a task, whose memory must be watched. Neither carries progress, or starts a task by its size.
"""

import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import Any, TypeVar

from trisjfsc.data import DataError
from trisjfsc.ui import cache, memory
from trisjfsc.ui.memory import LIMIT_VARIABLE, MB, in_words
from trisjfsc.ui.work.worker import Worker, WorkerEndedError

WORKERS = 2
MOST_WAITING = 100
GRACE_SECONDS = 0.7  # a page that Streamlit runs again stops waiting for its task, and is back within this
WATCH_SECONDS = 0.1
WORKER_BYTES = 200 * MB  # an idle worker, with its libraries
WORKING_COPIES = 12  # a fit's peak over the size of what it is given
MOST_IDLE_BYTES = 400 * MB  # a worker that is still larger after a task is replaced, but for one with an encoder
REMEDY = f"Use fewer rows, features or labels, or the library on your own machine. The host can raise {LIMIT_VARIABLE}."
visitor = ContextVar("visitor", default="")  # the session on whose behalf this thread works
Work = TypeVar("Work", bound=Callable[..., Any])
_ENCODER_WORK: list[object] = []


def uses_encoder(work: Work) -> Work:
    """Marks a function that may run a pretrained encoder. It gets the worker that has one loaded, if that is idle."""
    _ENCODER_WORK.append(work)
    return work


class NoRoomError(DataError):
    """The server has not the memory for this work, or too much of it is waiting."""


@dataclass(eq=False)
class Task:
    key: Hashable
    work: Callable[[], Any]
    expected_bytes: int = 0
    done: threading.Event = field(default_factory=threading.Event)
    progress: Any = None  # what it last reported
    waiters: int = 0
    visitors: set[str] = field(default_factory=set)  # all who have asked for it
    left_at: float = 0.0  # when a waiter last stopped waiting
    value: Any = None
    error: BaseException | None = None

    @property
    def uses_encoder(self) -> bool:
        return isinstance(self.work, partial) and self.work.func in _ENCODER_WORK

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


class WorkQueue:
    """First come, first served. Identical requests share one task."""

    def __init__(self, results: cache.Cache, limit: int = memory.LIMIT, workers: int = WORKERS) -> None:
        self._results, self._limit, self._most_running = results, limit, workers
        self._lock = threading.Lock()
        self._tasks: dict[Hashable, Task] = {}  # waiting and running, oldest first
        self._running: dict[Task, Worker] = {}
        self._idle: list[Worker] = []
        self._idle_with_encoder: list[Worker] = []  # at most one: importing torch takes longer than most such work
        self._is_watched = False

    @contextmanager
    def joined(self, key: Hashable, work: Callable[[], Any]) -> Iterator[Task]:
        """The task for this key, kept alive within the block. ``work`` must be picklable, and not return None."""
        with self._lock:
            task = self._tasks.get(key) or self._admit(Task(key, work))
            task.waiters += 1
            task.visitors.add(visitor.get())
        try:
            yield task
        finally:
            with self._lock:
                task.waiters, task.left_at = task.waiters - 1, time.monotonic()

    def in_turn(self, requests: Iterable[tuple[Hashable, Callable[[], Any]]]) -> Generator[Task, None, None]:
        """A task for each key and work. Only the next one is queued ahead, so that visitors take turns."""
        with ExitStack() as held:
            tasks = (held.enter_context(self.joined(key, work)) for key, work in requests)
            yield from (task for task, _ in pairwise(chain(tasks, [None])) if task)

    def place(self, task: Task) -> int:
        """1 for the task that starts next, and 0 for one that has started."""
        with self._lock:
            waiting = self._waiting()
            return waiting.index(task) + 1 if task in waiting else 0

    def waits_for_others(self, task: Task) -> bool:
        """Whether work is running that another visitor waits for."""
        with self._lock:
            return any(other.waiters and other.visitors.isdisjoint(task.visitors) for other in self._running)

    @property
    def resident_bytes(self) -> int:
        with self._lock:
            return _size_of(*self._running.values(), *self._idle, *self._idle_with_encoder)

    def warm_up(self) -> None:
        """Start a worker before it is needed, as its imports take seconds."""
        with self._lock:
            if not (self._running or self._idle):
                self._idle.append(Worker())

    def retire_idle_workers(self) -> None:
        with self._lock:
            _close_all(self._idle)
            _close_all(self._idle_with_encoder)

    def _admit(self, task: Task) -> Task:
        if (value := self._results.get(task.key)) is not None:
            task.value = value
            task.done.set()
            return task
        task.expected_bytes = WORKER_BYTES + WORKING_COPIES * memory.size_in_bytes(task.work)
        if task.expected_bytes > (room := self._room()):
            raise NoRoomError(
                f"This needs about {in_words(task.expected_bytes)} of memory, and the server has "
                f"{in_words(max(room, 0))} for it. {REMEDY}"
            )
        if len(self._tasks) >= MOST_WAITING:
            raise NoRoomError("The server's queue is full. Reload the page in a minute; your settings stay.")
        self._tasks[task.key] = task
        self._start_next()
        if not self._is_watched:
            self._is_watched = True
            threading.Thread(target=self._watch, name="work watch", daemon=True).start()
        return task

    def _room(self) -> int:
        return self._limit - self._results.upload_bytes

    def _waiting(self) -> list[Task]:
        return [task for task in self._tasks.values() if task not in self._running]

    def _start_next(self) -> None:
        for task in self._waiting():
            promised = sum(running.expected_bytes for running in self._running)
            if len(self._running) == self._most_running or (promised and promised + task.expected_bytes > self._room()):
                return
            if task.waiters or not task.left_at:  # else it waits to be taken up again, or ended
                idle = self._idle_with_encoder if task.uses_encoder and self._idle_with_encoder else self._idle
                worker = self._running[task] = idle.pop() if idle else Worker()
                threading.Thread(target=self._run, args=(task, worker), name="work", daemon=True).start()

    def _run(self, task: Task, worker: Worker) -> None:
        try:
            task.value = worker.run(task.work, lambda progress: setattr(task, "progress", progress))
            self._results.put(task.key, task.value)
        except (WorkerEndedError, MemoryError):
            worker.kill()
            task.error = task.error or NoRoomError(f"This work was ended, probably for lack of memory. {REMEDY}")
        except Exception as error:
            task.error = error
        with self._lock:
            self._put_aside(worker, task)
            del self._running[task]
            self._forget(task)
            task.done.set()
            self._start_next()

    def _put_aside(self, worker: Worker, task: Task) -> None:
        if worker.is_killed:
            worker.close()
        elif worker.resident_bytes <= MOST_IDLE_BYTES:
            self._idle.append(worker)
        elif task.uses_encoder and not self._idle_with_encoder and worker.resident_bytes <= self._room() / 2:
            self._idle_with_encoder.append(worker)
        else:
            worker.close()

    def _watch(self) -> None:
        """End the tasks that nobody waits for, and the largest if the running ones have outgrown the limit."""
        while True:
            time.sleep(WATCH_SECONDS)
            with self._lock:
                for task in list(self._tasks.values()):
                    if not task.waiters and time.monotonic() > task.left_at + GRACE_SECONDS:
                        self._end(task)
                if (
                    self._idle_with_encoder
                    and _size_of(*self._running.values(), *self._idle_with_encoder) > self._room()
                ):
                    _close_all(self._idle_with_encoder)
                sizes = {task: worker.resident_bytes for task, worker in self._running.items()}
                if sizes and sum(sizes.values()) > (room := self._room()):
                    largest = max(sizes, key=sizes.__getitem__)
                    largest.error = NoRoomError(f"This outgrew the {in_words(room)} that the server has. {REMEDY}")
                    self._end(largest)
                self._start_next()
                if not self._tasks:
                    self._is_watched = False
                    return

    def _end(self, task: Task) -> None:
        self._forget(task)
        if task in self._running:
            self._running[task].kill()

    def _forget(self, task: Task) -> None:
        if self._tasks.get(task.key) is task:
            del self._tasks[task.key]


def _size_of(*workers: Worker) -> int:
    return sum(worker.resident_bytes for worker in workers)


def _close_all(workers: list[Worker]) -> None:
    while workers:
        workers.pop().close()


shared = WorkQueue(cache.shared)
