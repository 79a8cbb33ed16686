"""Computing the jobs that are not stored yet, and storing each as it ends."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Protocol, TypeAlias

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from trisjfsc.data import Dataset
from trisjfsc.data.dataset import digest
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.twins import split_groups
from trisjfsc.evaluation.engine.store import Store
from trisjfsc.evaluation.engine.workers import RunStopped, Task, Workers
from trisjfsc.evaluation.trial import Trial, make_trial

Result: TypeAlias = dict[str, Any]
Progress: TypeAlias = Callable[[str, int, int], object]  # gets a stage's name, its finished jobs and its total
_split_of = attrgetter("dataset", "seed")


class Job(Protocol):
    """Work on one split of one data set. It is hashable, and its text names it in messages."""

    @property
    def dataset(self) -> str: ...

    @property
    def seed(self) -> int: ...

    def inputs(self, data: Dataset) -> dict[str, Any]:
        """All that the result depends on, fit for JSON."""

    def compute(self, clean: Trial) -> Result:
        """The result, fit for JSON, from the split without noise."""


@dataclass
class Runner:
    """``results`` gathers every job's result with its processor ``seconds``, or else the ``error`` that it raised.

    Errors are not stored: their cause, such as a lack of memory, may be gone by the next run.
    """

    sets: Mapping[str, Dataset]
    store: Store | None = None
    progress: Progress = lambda stage, done, total: None
    workers: Workers = field(default_factory=Workers)
    split: str = "random"
    results: dict[Job, Result] = field(default_factory=dict)

    def run(self, stage: str, jobs: Iterable[Job]) -> None:
        """Add these jobs to ``results``. Raises `RunStopped` if the workers fail."""
        groupings = {name: _grouping(data) for name, data in self.sets.items()}
        inputs = {job: job.inputs(self.sets[job.dataset]) | groupings[job.dataset] for job in dict.fromkeys(jobs)}
        if self.store:
            self.results |= {job: saved for job in inputs if (saved := self.store.load(inputs[job]))}
        missing = [job for job in inputs if job not in self.results]
        done = len(inputs) - len(missing)
        self.progress(stage, done, len(inputs))
        try:
            for job, result in self.workers.completed(_attempt, self._tasks(missing)):
                if self.store and "error" not in result:
                    self.store.save(inputs[job], result)
                self.results[job], done = result, done + 1
                self.progress(stage, done, len(inputs))
        except RunStopped as cause:
            advice = self.store.how_to_resume if self.store else "Give folder= to keep finished jobs, and resume."
            raise RunStopped(f"{cause} {advice}") from None

    def _tasks(self, jobs: list[Job]) -> Iterator[Task]:
        for (dataset, seed), group in groupby(sorted(jobs, key=_split_of), _split_of):
            with warnings.catch_warnings(action="ignore", category=UnlearnableLabelWarning):
                trial = make_trial(self.sets[dataset], seed=seed, split=self.split)
            yield from ((job, trial) for job in group)


@contextmanager
def progress_bar(shown: bool = True) -> Iterator[Progress]:
    """A bar on the standard error stream, for a `Runner`."""
    with tqdm(unit="job", mininterval=1, disable=not shown) as bar:
        stages: list[str] = []

        def show(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages.append(stage)
                bar.set_description_str(stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield show


def described_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _grouping(data: Dataset) -> dict[str, str]:
    """Rows that stay together change the splits. Jobs that were stored without them hold only for other data."""
    groups = split_groups(data.X, data.groups)
    return {"groups": digest(groups)} if groups.max() + 1 < len(groups) else {}


def _attempt(job: Job, clean: Trial) -> Result:
    # With one thread, sums are taken in one order whatever the number of workers.
    with _thread_pools().limit(limits=1):
        started = time.thread_time()
        try:
            return {**job.compute(clean), "seconds": time.thread_time() - started}
        except (Exception, SystemExit) as error:
            return {"error": described_error(error), "seconds": time.thread_time() - started}


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the libraries takes longer than a small fit, so each process does it once."""
    return ThreadpoolController()
