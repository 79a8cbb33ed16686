"""Computing jobs on many cores or a cluster, and saving each as it ends."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any

from joblib import Parallel, delayed, parallel_config

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.evaluation.trial import make_trial
from trisjfsc.reproduction.jobs import Job, Result, compute
from trisjfsc.reproduction.store import Store

CONNECTION_SECONDS = 10
_split_of = attrgetter("dataset", "seed")


@dataclass
class Runner:
    """``progress`` gets a stage's name, its finished jobs and its total. ``results`` gathers every job."""

    sets: Mapping[str, Dataset]
    store: Store
    progress: Callable[[str, int, int], object] = lambda stage, done, total: None
    results: dict[Job, Result] = field(default_factory=dict)

    def run(self, stage: str, jobs: Iterable[Job]) -> None:
        """Add these jobs to ``results``, computing those that were not saved before."""
        inputs = {job: job.inputs(self.sets[job.dataset]) for job in dict.fromkeys(jobs)}
        self.results |= {job: saved for job in inputs if (saved := self.store.load(inputs[job]))}
        missing = [job for job in inputs if job not in self.results]
        done = len(inputs) - len(missing)
        self.progress(stage, done, len(inputs))
        if not missing:
            return
        # In batches, finished jobs would wait unsaved for the slowest of theirs.
        for job, result in Parallel(return_as="generator_unordered", batch_size=1)(self._tasks(missing)):
            self.store.save(inputs[job], result)
            self.results[job], done = result, done + 1
            self.progress(stage, done, len(inputs))

    def _tasks(self, jobs: list[Job]) -> Iterator[Any]:
        for (dataset, seed), group in groupby(sorted(jobs, key=_split_of), _split_of):
            with warnings.catch_warnings(action="ignore", category=UnlearnableLabelWarning):  # usual in these sets
                trial = make_trial(self.sets[dataset], seed=seed)
            yield from (delayed(compute)(job, trial) for job in group)


@contextmanager
def workers(jobs: int = -1, scheduler: str | None = None) -> Iterator[None]:
    """Within this, jobs run in ``jobs`` processes (−1: one a core), or on the Dask cluster at an address."""
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_client(scheduler))
        stack.enter_context(parallel_config("dask" if scheduler else "loky", n_jobs=jobs))
        yield


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DataError("A scheduler needs Dask. Install it with: pip install 'trisjfsc[cluster]'") from None
    try:
        return Client(address, timeout=CONNECTION_SECONDS)
    except (OSError, ValueError) as error:
        raise DataError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None
