"""Accuracy and training time against the number of codes that the labels are compressed to."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.multioutput import MultiOutputRegressor

from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.trial import HALVES, Subset, Trial
from trisjfsc.metrics import evaluate

COMPRESSORS = ("RLC", "PLST", "CPLST", "Compressed sensing")
UNCOMPRESSED = "No compression"
REGRESSORS = {
    "each": "Ridge, one for each target",
    "trees": "Random trees, 10 for each target",
    "joint": "Ridge, all targets at once",
}
MOST_CODES = 256  # on the curves; the fits beyond it would take most of the time, and show little


@dataclass(frozen=True)
class Recipe:
    """How the codes are chosen and learned. The last two concern RLC alone."""

    regressor: str = "each"
    alpha: float = 10.0
    dependence: float = 0.5
    epsilon: float = 1.0

    def build_regressor(self, seed: int) -> BaseEstimator:
        if self.regressor == "trees":
            trees = ExtraTreesRegressor(10, min_samples_leaf=5, max_features=0.3, random_state=seed)
            return MultiOutputRegressor(trees)
        return Ridge(self.alpha) if self.regressor == "joint" else MultiOutputRegressor(Ridge(self.alpha))

    def arguments(self, method: str) -> dict[str, Any]:
        """The settings that this method depends on."""
        return asdict(self) if method == "RLC" else {"regressor": self.regressor, "alpha": self.alpha}


@dataclass(frozen=True)
class CompressionFit:
    """One point of the curves."""

    method: str
    codes: int


@dataclass(frozen=True)
class CompressionResult:
    seconds: float
    metrics: Mapping[Subset, Mapping[str, float]]


def curve_fits(n_labels: int, chosen: int) -> list[CompressionFit]:
    """The chosen number of codes first, then no compression, then the curves from their cheap end."""
    counts = np.geomspace(1, min(n_labels, MOST_CODES), 9).round().astype(int).tolist()
    fits = [CompressionFit(method, codes) for codes in dict.fromkeys([chosen, *counts]) for method in COMPRESSORS]
    fits.insert(len(COMPRESSORS), CompressionFit(UNCOMPRESSED, n_labels))
    return fits


def measure(trial: Trial, fit: CompressionFit, recipe: Recipe) -> CompressionResult:
    """Train on the trial's training rows, with unknown labels as absent, and score each held-out half."""
    model = recipe.build_regressor(trial.seed)
    predict = model.predict
    if fit.method != UNCOMPRESSED:
        settings = recipe.arguments(fit.method) | {"regressor": model, "n_components": fit.codes}
        model = METHODS[fit.method].build(trial.seed, **settings)
        predict = model.decision_function
    labels = np.nan_to_num(trial.Y_train)
    start = time.thread_time()  # other visitors' work does not count
    model.fit(trial.X_train, labels)
    seconds = time.thread_time() - start
    held_out = {subset: trial.held_out(subset) for subset in HALVES}
    return CompressionResult(seconds, {subset: evaluate(Y, predict(X)) for subset, (X, Y) in held_out.items()})


def result_table(results: Mapping[CompressionFit, CompressionResult], subset: Subset) -> pd.DataFrame:
    """One row a fit: method, codes, seconds, the rows scored, and the metrics."""
    rows = [
        {**asdict(fit), "seconds": result.seconds, "scored_on": subset, **result.metrics[subset]}
        for fit, result in results.items()
    ]
    return pd.DataFrame(rows).sort_values("codes", kind="stable")
