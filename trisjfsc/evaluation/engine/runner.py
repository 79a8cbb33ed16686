"""The one way to run cases: each becomes a job, which is computed unless it is stored, and stored as it ends."""

import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeAlias

from threadpoolctl import ThreadpoolController

from trisjfsc.data import Dataset
from trisjfsc.data.dataset import digest
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.progress import Progress, Step, progress_bar
from trisjfsc.data.twins import split_groups
from trisjfsc.evaluation.contender import Contender
from trisjfsc.evaluation.design import Case, Outcome
from trisjfsc.evaluation.engine.code_digest import library_digest, versions
from trisjfsc.evaluation.engine.shipment import Shipment
from trisjfsc.evaluation.engine.store import CELLS, Store
from trisjfsc.evaluation.engine.workers import RunStopped, Task, Workers, workers
from trisjfsc.evaluation.halves import HALF_SPLITS
from trisjfsc.evaluation.measurement import CLASSIFIER, Measurement, best_candidate, described_error, measure
from trisjfsc.evaluation.trial import Trial, make_trial
from trisjfsc.tuning.candidates import as_grids

Result: TypeAlias = dict[str, Any]  # fit for JSON
_split_of = attrgetter("case.data", "case.split", "case.seed")
_thread_pools = cache(ThreadpoolController)  # finding the libraries takes longer than a small fit


@dataclass(frozen=True)
class _Job:
    """A case with its code. It gives the case's ``records``, or if it only searches, the ``best`` arguments."""

    case: Case
    only_searches: bool
    contender: Shipment
    classifier: Shipment
    library: str

    def inputs(self) -> dict[str, Any]:
        """All that the result depends on, apart from the data."""
        case = self.case
        return {
            "seed": case.seed,
            "split": case.split,
            "noise": asdict(case.noise),
            "top": case.top,
            "arguments": case.arguments,
            "only_searches": self.only_searches,
            "code": [self.contender.digest, self.classifier.digest, self.library, versions()],
        }

    def compute(self, clean: Trial) -> Result:
        if self.library != library_digest():
            raise RuntimeError("The worker has other code of trisjfsc than this process. Give both the same.")
        contender, trial = self.contender.opened(), clean.with_noise(self.case.noise)
        if self.only_searches:
            return {"best": best_candidate(contender, trial)}
        if self.case.arguments:
            contender = replace(contender, grid=as_grids([dict(self.case.arguments)]))
        return {"records": measure(contender, trial, self.case.top, classifier=self.classifier.opened()).records["all"]}

    def __str__(self) -> str:
        return f"{self.case.method} on {self.case.data}"


class Runner:
    """Runs cases of these data sets and contenders. Without a store, it remembers them only while it lives."""

    def __init__(
        self,
        sets: Mapping[str, Dataset],
        contenders: Mapping[str, Contender],
        classifier: Contender = CLASSIFIER,
        store: Store | None = None,
        pool: Workers | None = None,
        progress: Progress = float,
    ) -> None:
        self.sets, self.contenders = sets, contenders
        self._store, self._pool, self._progress = store, pool or Workers(), progress
        self._shipments = {name: Shipment(each) for name, each in contenders.items()}
        self._classifier = Shipment(classifier)
        self._identities = {name: _identity(data) for name, data in sets.items()}
        self._results: dict[_Job, Result] = {}

    @property
    def seconds(self) -> float:
        """The processor time of all jobs so far, whenever they were computed."""
        return sum(result["seconds"] for result in self._results.values())

    def run(self, title: str, cases: Iterable[Case]) -> dict[Case, Outcome]:
        """First the searches that cases share, and then the cases. Raises `RunStopped` if the workers fail."""
        cases = list(cases)
        searches = self._finished(f"{title}, searching", (case.search for case in cases if case.search), True)
        errors, settled = {}, {}
        for case in cases:
            found = searches[case.search] if case.search else {"best": {}}
            if "error" in found:
                errors[case] = found
            else:
                arguments = tuple(sorted((found["best"] | dict(case.arguments)).items()))
                settled[case] = replace(case, arguments=arguments, search=None)
        fits = self._finished(title, settled.values(), False)
        results = {case: errors.get(case) or fits[settled[case]] for case in cases}
        return {case: each.get("error") or Measurement({"all": each["records"]}) for case, each in results.items()}

    def _finished(self, title: str, cases: Iterable[Case], only_searches: bool) -> dict[Case, Result]:
        jobs = [
            _Job(case, only_searches, self._shipments[case.method], self._classifier, library_digest())
            for case in dict.fromkeys(cases)
        ]
        inputs = {job: job.inputs() | self._identities[job.case.data] for job in jobs}
        if self._store:
            self._results |= {job: saved for job in jobs if (saved := self._store.load(inputs[job]))}
        missing = [job for job in jobs if job not in self._results]
        done = len(jobs) - len(missing)
        if missing:
            self._progress(_step(title, done, len(jobs)))
        try:
            for job, result in self._pool.completed(_attempt, self._tasks(missing)):
                # The cause of an error, such as a lack of memory, may be gone by the next run.
                if self._store and "error" not in result:
                    self._store.save(inputs[job], result)
                self._results[job], done = result, done + 1
                self._progress(_step(title, done, len(jobs)))
        except RunStopped as cause:
            advice = self._store.how_to_resume if self._store else "Give folder= to keep finished jobs, and resume."
            raise RunStopped(f"{cause} {advice}") from None
        return {job.case: self._results[job] for job in jobs}

    def _tasks(self, jobs: list[_Job]) -> Iterator[Task]:
        for (name, split, seed), group in groupby(sorted(jobs, key=_split_of), _split_of):
            data, on_halves = self.sets[name], HALF_SPLITS.get(split)
            with warnings.catch_warnings(action="ignore", category=UnlearnableLabelWarning):
                trial = on_halves(data, seed) if on_halves else make_trial(data, seed=seed, split=split)
            yield from ((job, trial) for job in group)


@contextmanager
def running(
    sets: Mapping[str, Dataset],
    contenders: Mapping[str, Contender],
    classifier: Contender = CLASSIFIER,
    *,
    folder: Path | None,
    jobs: int | None,
    scheduler: str | None,
    progress: bool = True,
) -> Iterator[Runner]:
    """A runner with its store, its workers and its bar. `trisjfsc.benchmark` explains the arguments."""
    store = Store(folder / CELLS) if folder else None
    with workers(jobs, scheduler) as pool, progress_bar(progress) as bar:
        yield Runner(sets, contenders, classifier, store, pool, bar)


def _step(title: str, done: int, total: int) -> Step:
    return Step(done / total, f"{title}: {done:,} of {total:,} jobs")


def _identity(data: Dataset) -> dict[str, Any]:
    """The data, with what else decides its splits: the files' parts, and the rows that stay together."""
    return {"data": [data.fingerprint, data.part_sizes], "groups": digest(split_groups(data.X, data.groups))}


def _attempt(job: _Job, clean: Trial) -> Result:
    # With one thread, sums are taken in one order whatever the number of workers.
    with _thread_pools().limit(limits=1):
        started = time.thread_time()
        try:
            return {**job.compute(clean), "seconds": time.thread_time() - started}
        except (Exception, SystemExit) as error:
            return {"error": described_error(error), "seconds": time.thread_time() - started}
