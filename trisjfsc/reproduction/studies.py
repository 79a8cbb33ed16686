"""The paper's experiments as lists of runs, and carrying them out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.evaluation.engine.runner import Runner
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import MODEL, PAPER_SOLVER
from trisjfsc.evaluation.robustness import PAPER_KINDS
from trisjfsc.evaluation.settings import PARAMETERS
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.metrics import METRICS
from trisjfsc.reproduction.jobs import PaperJob
from trisjfsc.reproduction.protocol import ROBUSTNESS_SETS, SENSITIVITY_SETS, Protocol, figure_sets
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.fits import Candidate

DECADES = dict.fromkeys(PARAMETERS, (0.001, 0.01, 0.1, 1.0, 10.0))
VARIED: dict[str, dict[str, tuple[float, ...]]] = {
    MODEL: {**DECADES, "n_neighbors": (3, 5, 7, 10)},
    PAPER_SOLVER: {**DECADES, "n_neighbors": (3, 5, 7, 10), "rho_growth": (1.1, 1.2, 1.5, 2.0)},
}
RUN_COLUMNS = ["study", "dataset", "method", "seed", "kind", "share", "parameter", "value", "setting"]


@dataclass(frozen=True, eq=False)
class PlannedFit:
    """One fit of a study: at the tuned setting, but for the ``changes``."""

    study: str
    dataset: str
    method: str
    seed: int
    noise: Noise = CLEAN
    changes: Candidate = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Reproduction:
    protocol: Protocol
    sets: Mapping[str, Dataset]
    runs: pd.DataFrame  # RUN_COLUMNS, the metrics, gap and seconds
    refusals: pd.DataFrame  # dataset, method and reason
    seconds: float  # the processor time of all jobs, whenever they were computed

    def of(self, study: str) -> pd.DataFrame:
        return self.runs[self.runs["study"] == study]


def reproduce(protocol: Protocol, runner: Runner) -> Reproduction:
    """Carry out each study on the runner's sets: first its searches, then its fits."""
    rows = []
    jobs: set[PaperJob] = set()
    for study in protocol.studies:
        searches = {
            run: _search_for(run, protocol, runner.sets[run.dataset]) for run in plan(study, protocol, runner.sets)
        }
        runner.run(f"{study}: choosing settings", searches.values())
        fits = {
            run: _fit_for(run, runner.results[search]["best"])
            for run, search in searches.items()
            if "best" in runner.results[search]
        }
        runner.run(f"{study}: fitting", fits.values())
        rows += [
            {**_described(run, fit), **runner.results[fit]}
            for run, fit in fits.items()
            if not _failure(runner.results[fit])
        ]
        jobs |= {*searches.values(), *fits.values()}
    refusals = [(job.dataset, job.method, reason) for job in jobs if (reason := _failure(runner.results[job]))]
    runs = pd.DataFrame(rows, columns=[*RUN_COLUMNS, *METRICS, "gap", "seconds"])
    # A method that failed on some splits is not set beside those that ran on all.
    splits = runs.groupby(["study", "dataset", "method", "kind", "share"])["seed"].transform("nunique")
    planned = runs["study"].map(lambda study: protocol.splits if study == "tables" else protocol.figure_splits)
    return Reproduction(
        protocol,
        runner.sets,
        runs[splits == planned],
        pd.DataFrame(sorted(set(refusals)), columns=["dataset", "method", "reason"]),
        sum(result["seconds"] for result in runner.results.values()),
    )


def plan(study: str, protocol: Protocol, sets: Mapping[str, Dataset]) -> list[PlannedFit]:
    """Every run of one study."""
    runs = {
        "tables": _tables,
        "test-choice": _test_choice,
        "robustness": _robustness,
        "sensitivity": _sensitivity,
    }
    return [
        run
        for run in runs[study](protocol, sets)
        if run.method in protocol.methods
        and (run.method != PAPER_SOLVER or len(sets[run.dataset].Y) <= protocol.paper_solver_rows)
    ]


def _failure(result: Mapping[str, Any]) -> str | None:
    return result.get("refusal") or result.get("error")


def _tables(protocol: Protocol, sets: Mapping[str, Dataset]) -> Iterator[PlannedFit]:
    for dataset, method, seed in product(sets, protocol.methods, range(protocol.splits)):
        yield PlannedFit("tables", dataset, method, seed)


def _test_choice(protocol: Protocol, sets: Mapping[str, Dataset]) -> Iterator[PlannedFit]:
    """The tuned setting, then every other one, so that the best on test rows can be set beside it."""
    for dataset, seed in product(sets, range(protocol.figure_splits)):
        estimator = PaperJob(dataset, MODEL, seed, CLEAN).estimator
        for setting in [{}, *candidates(estimator, sets[dataset].Y.shape[1], full=protocol.full_grids)]:
            yield PlannedFit("test-choice", dataset, MODEL, seed, changes=setting)


def _robustness(protocol: Protocol, sets: Mapping[str, Dataset]) -> Iterator[PlannedFit]:
    chosen, seeds = figure_sets(list(sets), ROBUSTNESS_SETS), range(protocol.figure_splits)
    for dataset, method, seed in product(chosen, protocol.curve_methods, seeds):
        for kind, share in product(PAPER_KINDS, protocol.shares):
            yield PlannedFit("robustness", dataset, method, seed, Noise(kind, share))


def _sensitivity(protocol: Protocol, sets: Mapping[str, Dataset]) -> Iterator[PlannedFit]:
    chosen, seeds = figure_sets(list(sets), SENSITIVITY_SETS), range(protocol.figure_splits)
    for dataset, method, seed in product(chosen, VARIED, seeds):
        for name, values in VARIED[method].items():
            yield from (PlannedFit("sensitivity", dataset, method, seed, changes={name: value}) for value in values)


def _search_for(run: PlannedFit, protocol: Protocol, data: Dataset) -> PaperJob:
    seed = run.seed if protocol.tunes_each_split(data) else 0
    noise = run.noise.canonical() if protocol.tune_each_noise else CLEAN
    return PaperJob(run.dataset, run.method, seed, noise, full_grid=protocol.full_grids)


def _fit_for(run: PlannedFit, best: Candidate) -> PaperJob:
    setting = tuple(sorted({**best, **run.changes}.items()))
    return PaperJob(run.dataset, run.method, run.seed, run.noise.canonical(), setting)


def _described(run: PlannedFit, fit: PaperJob) -> dict[str, Any]:
    """The run's ``RUN_COLUMNS``. ``parameter`` names what was changed; ``value`` is given if that is one."""
    value = next(iter(run.changes.values())) if len(run.changes) == 1 else None
    place = run.study, run.dataset, run.method, run.seed, run.noise.kind, run.noise.share
    setting = ", ".join(f"{name}={each}" for name, each in fit.setting or ())
    return dict(zip(RUN_COLUMNS, (*place, " ".join(run.changes), value, setting), strict=True))
