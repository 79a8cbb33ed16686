"""The queue of heavy work. A task lives while somebody waits for it, and its result goes to the cache."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.ui import cache, memory
from trisjfsc.ui.memory import LIMIT_VARIABLE, MB, in_words
from trisjfsc.ui.work.worker import Worker, WorkerEndedError

WORKERS = 2
MOST_WAITING = 100
GRACE_SECONDS = 0.7  # a rerun lets go of a task, and takes it up again within this
WATCH_SECONDS = 0.1
WORKER_BYTES = 200 * MB  # the libraries
WORKING_COPIES = 12  # a fit's peak over the size of what it is given
SWOLLEN_BYTES = 400 * MB  # a worker that stays this large after a task is replaced
REMEDY = f"Use fewer rows, features or labels, or the library on your own machine. The host can raise {LIMIT_VARIABLE}."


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
    left_at: float = 0.0
    value: Any = None
    error: BaseException | None = None

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


@dataclass
class _Seat:
    worker: Worker | None = None
    task: Task | None = None
    is_killed: bool = False


class WorkQueue:
    """First come, first served. Identical requests share one task."""

    def __init__(self, results: cache.Cache, limit: int = memory.LIMIT, workers: int = WORKERS) -> None:
        self._results, self._limit = results, limit
        self._lock = threading.Lock()
        self._tasks: dict[Hashable, Task] = {}  # waiting and running, oldest first
        self._seats = [_Seat() for _ in range(workers)]
        self._is_watched = False

    @contextmanager
    def joined(self, key: Hashable, work: Callable[[], Any]) -> Iterator[Task]:
        """The task for this key, kept alive within the block. ``work`` must be picklable, and not return None."""
        with self._lock:
            task = self._tasks.get(key) or self._admit(Task(key, work))
            task.waiters += 1
        try:
            yield task
        finally:
            with self._lock:
                task.waiters, task.left_at = task.waiters - 1, time.monotonic()

    def in_turn(self, requests: Iterable[tuple[Hashable, Callable[[], Any]]]) -> Generator[Task, None, None]:
        """A task for each key and work. Only the next one is queued ahead, so that visitors take turns."""
        ahead: deque[tuple[Task, ExitStack]] = deque()
        with ExitStack() as all_held:
            for key, work in requests:
                held = all_held.enter_context(ExitStack())
                ahead.append((held.enter_context(self.joined(key, work)), held))
                if len(ahead) > 1:
                    task, held = ahead.popleft()
                    with held:
                        yield task
            yield from (task for task, _ in ahead)

    def place(self, task: Task) -> int:
        """1 for the task that starts next, and 0 for one that has started."""
        with self._lock:
            waiting = self._waiting()
            return waiting.index(task) + 1 if task in waiting else 0

    @property
    def resident_bytes(self) -> int:
        return sum(worker.resident_bytes for seat in self._seats if (worker := seat.worker))

    def warm_up(self) -> None:
        """Start a worker before it is needed, as its imports take seconds."""
        with self._lock:
            if not any(seat.worker for seat in self._seats):
                self._seats[0].worker = Worker()

    def retire_idle_workers(self) -> None:
        with self._lock:
            for seat in self._seats:
                if seat.task is None:
                    self._dismiss(seat)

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
        running = [seat.task for seat in self._seats]
        return [task for task in self._tasks.values() if task not in running]

    def _start_next(self) -> None:
        for task in self._waiting():
            free = sorted((seat for seat in self._seats if seat.task is None), key=lambda seat: seat.worker is None)
            promised = sum(seat.task.expected_bytes for seat in self._seats if seat.task)
            if not free or (promised and promised + task.expected_bytes > self._room()):
                return
            if task.waiters or not task.left_at:
                seat = free[0]
                seat.task, seat.worker = task, seat.worker or Worker()
                threading.Thread(target=self._run, args=(seat, seat.worker, task), name="work", daemon=True).start()

    def _run(self, seat: _Seat, worker: Worker, task: Task) -> None:
        try:
            task.value = worker.run(task.work, lambda progress: setattr(task, "progress", progress))
            self._results.put(task.key, task.value)
        except (WorkerEndedError, MemoryError):
            seat.is_killed = True
            task.error = task.error or NoRoomError(f"This work was ended, probably for lack of memory. {REMEDY}")
        except Exception as error:
            task.error = error
        with self._lock:
            if seat.is_killed or worker.resident_bytes > SWOLLEN_BYTES:
                self._dismiss(seat)
            seat.task = None
            self._forget(task)
            task.done.set()
            self._start_next()

    def _watch(self) -> None:
        """End the tasks that nobody waits for, and the largest if the running ones have outgrown the limit."""
        while True:
            time.sleep(WATCH_SECONDS)
            with self._lock:
                for task in list(self._tasks.values()):
                    if not task.waiters and time.monotonic() > task.left_at + GRACE_SECONDS:
                        self._end(task)
                sizes = {seat.task: seat.worker.resident_bytes for seat in self._seats if seat.task and seat.worker}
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
        for seat in self._seats:
            if seat.task is task and seat.worker:
                seat.is_killed = True
                seat.worker.kill()

    def _forget(self, task: Task) -> None:
        if self._tasks.get(task.key) is task:
            del self._tasks[task.key]

    @staticmethod
    def _dismiss(seat: _Seat) -> None:
        if seat.worker:
            seat.worker.close()
        seat.worker, seat.is_killed = None, False


shared = WorkQueue(cache.shared)
