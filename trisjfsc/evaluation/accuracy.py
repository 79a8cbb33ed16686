"""A fit's accuracy on held-out rows, beside that of ridge regression and of guessing by label frequency."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from trisjfsc.baselines import LabelFrequency, Ridge
from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.significance import ALPHA
from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.label_noise.scorers.designs import LinearDesign
from trisjfsc.label_noise.scorers.ridge import RidgePath
from trisjfsc.metrics import accuracy_by_row, auc_by_tag, evaluate
from trisjfsc.model.rare_labels import needs_weights

RIDGE, FREQUENCY = "Ridge", "Label frequency"


@dataclass(frozen=True, eq=False)
class Accuracy:
    title: str  # of the metric that sums it up
    by_case: Floats
    case: str  # what the metric is a mean over: "row" or "tag"
    metrics: dict[str, float]

    @classmethod
    def of(cls, Y: Floats, scores: Floats) -> Self:
        """Of scores (n, c) against labels (n, c). Where labels are rare, what counts is finding their rows."""
        if needs_weights(Y):
            return cls("AUC of the tags", auc_by_tag(Y, scores), "tag", evaluate(Y, scores))
        return cls(*accuracy_by_row(Y, scores), "row", evaluate(Y, scores))

    @property
    def mean(self) -> float:
        return float(self.by_case.mean()) if len(self.by_case) else math.nan

    def lead_over(self, other: Self) -> int:
        """1 or −1 if it is better or worse on the same cases, by a paired t-test; else 0."""
        differences = self.by_case - other.by_case
        if (n_cases := len(differences)) < 2:
            return 0
        margin = stdtrit(n_cases - 1, 1 - ALPHA / 2) * differences.std(ddof=1) / math.sqrt(n_cases)
        return int(differences.mean() > margin) - int(differences.mean() < -margin)


def ridge_penalty(trial: Trial) -> float:
    """The α of ridge's grid with the least leave-one-out error on the training rows.

    The default is far too weak for words, and would flatter whatever stands beside it.
    """
    X, Y = trial.X_train, np.nan_to_num(trial.Y_train)
    path = RidgePath(LinearDesign(X, X), np.ones(len(Y)))
    return float(min(Ridge.grid["alpha"], key=lambda alpha: np.square(path.left_out(Y, alpha) - Y).sum()))


def rival_accuracies(trial: Trial, subset: Subset, alpha: float) -> dict[str, Accuracy]:
    """Of `RIDGE` at this penalty and of `FREQUENCY`, both fitted to the trial's training rows."""
    X, Y = trial.held_out(subset)
    return {
        name: Accuracy.of(Y, trial.fit(rival).decision_function(X))
        for name, rival in {RIDGE: Ridge(alpha, scale=False), FREQUENCY: LabelFrequency()}.items()
    }
