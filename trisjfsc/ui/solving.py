"""Solves that advance a slice at a time, and only while somebody waits for them.

Each starts from nothing, so its result follows from the settings alone, whichever way the sliders came.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from weakref import WeakValueDictionary

from trisjfsc.evaluation.run import Run, record
from trisjfsc.evaluation.settings import TOLERANCE, Stage
from trisjfsc.model import iterate, paper_refusal
from trisjfsc.ui import cache
from trisjfsc.ui.progress import allow_stop
from trisjfsc.ui.workspace import Workspace

SLICE_SECONDS = 0.1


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
        space = self._space
        runs = self._runs or record(
            iterate(space.problem, space.parameters, space.settings.solver, TOLERANCE, watched=True)
        )
        self._runs = None  # a generator that has raised cannot go on
        run = next(runs, None)
        self._run = run or self._run
        if run is None or run.latest.converged:
            self.finished = True
            cache.put(self._key, self._run)
        else:
            self._runs = runs


_solves: WeakValueDictionary[Hashable, Solve] = WeakValueDictionary()
_solves_lock = threading.Lock()


def solve_for(space: Workspace) -> Solve:
    key = "run", space.key(Stage.SOLVE)
    with _solves_lock:
        return _solves.get(key) or _solves.setdefault(key, Solve(key, space))


def solved(space: Workspace) -> Run:
    """The finished run. A move of a slider stops the wait."""
    solve = solve_for(space)
    while True:
        run = solve.advance(time.monotonic() + SLICE_SECONDS)
        if solve.finished:
            return run
        allow_stop()


def with_usable_solver(space: Workspace) -> Workspace:
    """The workspace as it is solved: by the certified solver, where Algorithm 1 is chosen and refuses."""
    is_refused = space.settings.solver == "paper" and paper_refusal(space.problem)
    return space.but(solver="certified") if is_refused else space
