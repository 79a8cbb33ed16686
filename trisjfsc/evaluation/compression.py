"""Accuracy and training time against the number of codes that the labels are compressed to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.multioutput import MultiOutputRegressor

from trisjfsc import baselines
from trisjfsc.compression import RLC
from trisjfsc.data import Dataset
from trisjfsc.evaluation.comparison import Comparison
from trisjfsc.evaluation.contender import Contender
from trisjfsc.evaluation.design import Case, Design
from trisjfsc.evaluation.measurement import Measurement
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.metrics import METRICS, evaluate

COMPRESSORS = ("RLC", "PLST", "CPLST", "Compressed sensing")
UNCOMPRESSED = "No compression"
REGRESSORS = {
    "each": "Ridge, one for each target",
    "trees": "Random trees, 10 for each target",
    "joint": "Ridge, all targets at once",
}
ENOUGH = 0.95
SHUFFLES = 20
LUCK = 3.5  # standard deviations, which the best of some dozens of useless fits seldom reaches
MOST_CODES = 256  # on the curves; the fits beyond it would take most of the time, and show little


@dataclass(frozen=True)
class Recipe:
    """How the codes are chosen and learned. The last two concern RLC alone."""

    regressor: str = "each"
    alpha: float = 10.0
    dependence: float = 0.5
    epsilon: float = 1.0

    def contender(self, fit: "CompressionFit") -> Contender:
        regressor = Ridge(self.alpha)
        if self.regressor == "trees":
            regressor = ExtraTreesRegressor(10, min_samples_leaf=5, max_features=0.3)
        if self.regressor != "joint":
            regressor = MultiOutputRegressor(regressor)
        if fit.method == UNCOMPRESSED:
            return Contender(regressor)
        arguments = self.arguments(fit.method) | {"regressor": regressor, "n_components": fit.codes}
        return Contender(METHODS[fit.method].build(None, **arguments), varied=["n_components"])

    def arguments(self, method: str) -> dict[str, Any]:
        """The settings that this method depends on."""
        return asdict(self) if method == "RLC" else {"regressor": self.regressor, "alpha": self.alpha}


@dataclass(frozen=True)
class CompressionFit:
    """One point of the curves."""

    method: str
    codes: int


def curve_fits(n_labels: int, chosen: int) -> list[CompressionFit]:
    """The chosen number of codes first, then no compression, then the curves from their cheap end."""
    counts = np.geomspace(1, min(n_labels, MOST_CODES), 9).round().astype(int).tolist()
    fits = [CompressionFit(method, codes) for codes in dict.fromkeys([chosen, *counts]) for method in COMPRESSORS]
    fits.insert(len(COMPRESSORS), CompressionFit(UNCOMPRESSED, n_labels))
    return fits


def fit_rlc(trial: Trial, codes: int, recipe: Recipe) -> RLC:
    """For its codes and row weights. The regressor has no say in those, so the quickest one serves."""
    return trial.fit(RLC(codes, alpha=recipe.alpha, dependence=recipe.dependence, epsilon=recipe.epsilon, scale=False))


def compression_comparison(
    results: Mapping[CompressionFit, Measurement], recipe: Recipe, design: Design, data: Dataset
) -> Comparison:
    """The fits of a design's one split, with the codes as ``top``. No compression stands beside each number."""
    counts = sorted({fit.codes for fit in results if fit.method != UNCOMPRESSED})
    outcomes = {
        Case(data.name, fit.method, design.split, design.seeds[0], design.noises[0], (codes,)): Measurement(
            {design.subset: [each | {"top": codes, "kept": fit.codes} for each in measurement.records[design.subset]]}
        )
        for codes in counts
        for fit, measurement in results.items()
        if fit.codes == codes or fit.method == UNCOMPRESSED
    }
    contenders = {name: recipe.contender(CompressionFit(name, counts[0])) for name in (UNCOMPRESSED, *COMPRESSORS)}
    comparison = design.comparison(outcomes, contenders, {data.name: data})
    codes = f"The labels are compressed to {', '.join(map(str, counts))} codes, which are n_components."
    return replace(comparison, unit="code", protocol=[*comparison.protocol, codes])


def chance_scores(trial: Trial, recipe: Recipe, subset: Subset) -> pd.DataFrame:
    """For each metric, the score of ``guessing``, and the ``margin`` by which luck may let some fit pass it.

    Guessing gives every row the commonest labels, or a ridge's answers for another row, whichever does best.
    """
    X, Y = trial.held_out(subset)
    scores = trial.fit(baselines.Ridge(recipe.alpha, scale=False)).decision_function(X)
    rng = np.random.default_rng(trial.seed)
    shuffled = pd.DataFrame(evaluate(Y, scores[rng.permutation(len(Y))]) for _ in range(SHUFFLES))[list(METRICS)]
    signs = pd.Series({key: metric.sign for key, metric in METRICS.items()})
    frequencies = trial.fit(baselines.LabelFrequency()).decision_function(X)
    cuts = [np.inf, *np.unique(np.quantile(frequencies[0], np.linspace(0, 1, SHUFFLES)))]
    constant = pd.DataFrame(evaluate(Y, frequencies, frequencies >= cut) for cut in cuts)[signs.index]
    guessing = signs * np.fmax((signs * constant).max(), signs * shuffled.mean())
    return pd.DataFrame({"guessing": guessing, "margin": LUCK * shuffled.std() + 1 / len(Y)})


def enough_score(runs: pd.DataFrame, metric: str, guessing: float, margin: float) -> float | None:
    """The score that keeps ``ENOUGH`` of the best fit's lead over guessing. None if luck explains that lead.

    Where few codes leave out noise, a curve peaks early, so the best fit need not be the one without compression.
    """
    sign = METRICS[metric].sign
    lead = (sign * (runs[metric] - guessing)).max()
    return float(guessing + sign * ENOUGH * lead) if lead > margin else None


def enough_codes(runs: pd.DataFrame, method: str, metric: str, enough: float) -> int | None:
    """The fewest codes with which the method reaches the `enough_score`. None if none do."""
    reaching = runs.loc[(runs["method"] == method) & (METRICS[metric].sign * (runs[metric] - enough) >= 0), "top"]
    return int(reaching.min()) if len(reaching) else None


def favoured_noise(rows: pd.DataFrame) -> list[str]:
    """The kinds of noised rows whose median ``weight`` is above that of the untouched ones."""
    medians = rows.groupby("noise")["weight"].median()
    return list(medians.index[medians > medians.get("untouched", np.inf)])
