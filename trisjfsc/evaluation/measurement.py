"""A method tuned on a trial's training rows, and scored on its held-out rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

from sklearn.base import clone

from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.tuning.search import Tuning, tune


@dataclass(frozen=True)
class Measurement:
    metrics: dict[Subset, dict[str, float]]
    seconds: float  # of the fit


def fit_and_measure(estimator: MultiLabelEstimator, trial: Trial) -> Measurement:
    started = time.perf_counter()
    trial.fit(estimator)
    seconds = time.perf_counter() - started
    return Measurement({subset: trial.score(estimator, subset) for subset in get_args(Subset)}, seconds)


def search(estimator: MultiLabelEstimator, trial: Trial, progress: Callable[[float], object] | None = None) -> Tuning:
    Y = trial.training_labels_for(estimator)
    return tune(estimator, trial.X_train, Y, seed=trial.seed, groups=trial.train_groups, progress=progress)


def tuned(
    estimator: MultiLabelEstimator, trial: Trial, progress: Callable[[float], object] | None = None
) -> MultiLabelEstimator:
    """An unfitted copy with the best arguments."""
    return clone(estimator).set_params(**search(estimator, trial, progress).best)
