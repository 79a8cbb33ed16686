"""A fit's accuracy on held-out rows, beside that of ridge regression and of guessing by label frequency."""

import math
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from scipy.special import stdtrit

from trisjfsc.baselines import LabelFrequency, Ridge
from trisjfsc.data.arrays import Floats
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.significance import ALPHA
from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.label_noise.scorers.designs import LinearDesign
from trisjfsc.label_noise.scorers.ridge import RidgePath
from trisjfsc.metrics import AUC, METRICS, Scores, by_case, evaluate

RIDGE, FREQUENCY = "Ridge", "Label frequency"
FEW_RIGHT = 0.25  # as a recall or a precision


@dataclass(frozen=True, eq=False)
class Accuracy:
    metric: str  # the headline's key
    by_case: Floats
    metrics: dict[str, float]
    tags: int  # the present cells
    found: int  # those of them that are predicted
    false_alarms: int

    @classmethod
    def of(cls, Y: Floats, scores: Floats, metric: str) -> Self:
        """Of a model's scores (n, c) against labels (n, c), summed up by the data set's `headline_metric`."""
        said = Y[np.asarray(scores) >= cast(float, cast(Scores, scores).threshold)]
        counts = (int(cells.sum()) for cells in (Y == 1, said == 1, said == 0))
        return cls(metric, by_case(Y, scores, metric), evaluate(Y, scores), *counts)

    @property
    def title(self) -> str:
        return METRICS[self.metric].title

    @property
    def case(self) -> str:
        """What the metric is a mean over."""
        return "tag" if self.metric == AUC else "row"

    @property
    def shortfall(self) -> str:
        """What its yes-or-no answers are worth, if that is little. Both headlines judge only the order of scores."""
        if self.found < FEW_RIGHT * self.tags:
            return (
                f"predicts {f'only {self.found:,}' if self.found else 'none'} of the {counted(self.tags, 'true tag')}"
            )
        if self.found < FEW_RIGHT * (said := self.found + self.false_alarms):
            return f"is wrong in {self.false_alarms:,} of the {counted(said, 'tag')} that it predicts"
        return ""

    @property
    def mean(self) -> float:
        return float(self.by_case.mean()) if len(self.by_case) else math.nan

    def lead_over(self, other: Self, among: int = 1) -> int:
        """1 or −1 if it is better or worse on the same cases, by a paired t-test, as one ``among`` several; else 0."""
        differences = self.by_case - other.by_case
        if (n_cases := len(differences)) < 2:
            return 0
        margin = stdtrit(n_cases - 1, 1 - ALPHA / (2 * among)) * differences.std(ddof=1) / math.sqrt(n_cases)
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
        name: Accuracy.of(Y, trial.fit(rival).decision_function(X), trial.headline)
        for name, rival in {RIDGE: Ridge(alpha, scale=False), FREQUENCY: LabelFrequency()}.items()
    }
