"""Solves that advance a slice at a time, and only while somebody waits for them.

None starts from an earlier solution, so the result depends on the settings alone, not on the sliders' history. A solve
on all rows of a large set goes through the queue, since its graph and factors take long and cannot be sliced.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from trisjfsc.evaluation.run import Run, record
from trisjfsc.evaluation.settings import TOLERANCE, Stage
from trisjfsc.model import Iterate, iterate, paper_refusal
from trisjfsc.ui import cache
from trisjfsc.ui.progress import PendingError, allow_stop, polled
from trisjfsc.ui.work.worker import in_worker, report
from trisjfsc.ui.workspace import Workspace

SLICE_SECONDS = 0.1


class NotBegunError(Exception):
    """A solve has no run to show yet. The message says what it waits for."""


class Solve:
    """One solve, shared by all who ask for it. It ends when the last of them lets go of it."""

    def __init__(self, key: Hashable, space: Workspace) -> None:
        self._key, self._space, self._lock = key, space, threading.Lock()
        self._runs: Iterator[Run] | None = None
        self._run: Run | None = cache.get(key)
        self.finished = self._run is not None

    def advance(self, until: float) -> Run:
        """The run so far, once it is finished or the monotonic clock has passed ``until``."""
        with self._lock:
            while self._run is None or not (self.finished or time.monotonic() > until):
                self._step()
            return self._run

    def _step(self) -> None:
        runs = self._runs or _runs_of(self._space)
        self._runs = None  # a generator that has raised cannot go on
        run = next(runs, None)
        self._run = run or self._run
        if run is None or run.latest.converged:
            self.finished = True
            cache.put(self._key, self._run)
        else:
            self._runs = runs


class QueuedSolve(Solve):
    """A solve in a worker. It ends soon after the last call of `advance`."""

    def advance(self, until: float) -> Run:
        if self._run is None:
            try:
                self._run, self.finished = polled(self._key, partial(_last_run, self._space), until), True
            except PendingError as pending:
                if pending.progress is None:
                    raise NotBegunError(pending.place or "Building the neighbour graph of all rows…") from None
                return pending.progress
        return self._run


def _runs_of(space: Workspace) -> Iterator[Run]:
    return record(iterate(space.problem, space.parameters, space.settings.solver, TOLERANCE, watched=True))


def _last_run(space: Workspace) -> Run:
    for run in _runs_of(space):
        report(replace(run, snapshots=()))
    return run


_solves: WeakValueDictionary[Hashable, Solve] = WeakValueDictionary()
_solves_lock = threading.Lock()


def solve_for(space: Workspace) -> Solve:
    key = "run", space.key(Stage.SOLVE)
    is_large = space.mu_unit > 1  # it has more rows than the sliders' sample
    kind = QueuedSolve if is_large and not in_worker() else Solve
    with _solves_lock:
        return _solves.get(key) or _solves.setdefault(key, kind(key, space))


def solved(space: Workspace) -> Run:
    """The finished run. A move of a slider stops the wait."""
    solve = solve_for(space)
    while not solve.finished:
        with suppress(NotBegunError):
            solve.advance(time.monotonic() + SLICE_SECONDS)
        allow_stop()
    return solve.advance(0)


def finished_fit(space: Workspace) -> Iterate:
    """The last iterate, by a solver that takes this problem."""
    return solved(with_usable_solver(space)).latest


def with_usable_solver(space: Workspace) -> Workspace:
    """The workspace as it is solved: by the certified solver, where Algorithm 1 is chosen and refuses."""
    is_refused = space.settings.solver == "paper" and paper_refusal(space.problem)
    return space.but(solver="certified") if is_refused else space
