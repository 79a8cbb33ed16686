"""The units of work: one search, or one fit and its scores."""

import time
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, TypeAlias

from threadpoolctl import ThreadpoolController

from trisjfsc.data import DataError, Dataset
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.search import tune

Result: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """A method on one split of a set: a search if ``setting`` is None, or else a fit at that setting."""

    dataset: str
    method: str
    seed: int
    noise: Noise
    setting: tuple[tuple[str, Any], ...] | None = None
    full_grid: bool = False

    @property
    def estimator(self) -> MultiLabelEstimator:
        return METHODS[self.method].build(self.seed).set_params(**dict(self.setting or ()))

    def inputs(self, data: Dataset) -> dict[str, Any]:
        """All that the result depends on, with defaults spelled out."""
        estimator = self.estimator
        searched = candidates(estimator, data.Y.shape[1], full=self.full_grid) if self.setting is None else None
        return {
            "data": data.fingerprint,
            "seed": self.seed,
            "noise": asdict(self.noise),
            "estimator": type(estimator).__name__,
            "arguments": estimator.get_params(),
            "searched": searched,
        }


def compute(job: Job, clean: Trial) -> tuple[Job, Result]:
    """The job's result and its processor ``seconds``, or the ``refusal`` of a method that cannot run it."""
    trial, estimator = clean.with_noise(job.noise), job.estimator
    X, Y = trial.X_train, trial.training_labels_for(estimator)
    result: Result
    # With one thread, sums are taken in one order whatever the number of workers.
    with _thread_pools().limit(limits=1):
        started = time.thread_time()
        try:
            if job.setting is None:
                result = {"best": tune(estimator, X, Y, full=job.full_grid, seed=job.seed).best}
            else:
                result = {**trial.score(estimator.fit(X, Y)), "gap": getattr(estimator, "gap_", None)}
        except DataError as error:
            result = {"refusal": str(error)}
    return job, {**result, "seconds": time.thread_time() - started}


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the libraries takes longer than a small fit, so each process does it once."""
    return ThreadpoolController()
