"""Multi-label metrics.

A label's rank is the number of labels that score at least as high, so ties count against the model. Unknown labels
(NaN) are never scored.

| Key | Meaning | Better |
|---|---|---|
| `average_precision` | Of the labels ranked at or above a true label, the share that are true | higher |
| `ranking_loss` | The share of (true, false) pairs in which the true label does not score higher | lower |
| `one_error` | The share of rows in which a top-scoring label is false | lower |
| `coverage` | (The rank of the last true label − 1) / the number of labels | lower |
| `hamming_loss` | The share of cells predicted wrongly | lower |
| `micro_f1`, `macro_f1` | F1 over all cells; the mean of each label's F1 | higher |
| `auc` | How often a row with a label outscores one without it; each label weighs by its positives | higher |

The first four are means over rows. They skip rows with no label or with every label, and are NaN if no row is left.
The AUC skips labels that all rows have, or none.

A data set's **headline metric**, `make_trial(data).headline`, is average precision, or the AUC where there is one label
or the labels are rare. Pages and reports lead with it, and a benchmark's grids are searched by it.

Other tools differ. scikit-learn keeps the skipped rows and scores them as perfect, and its `coverage_error` neither
subtracts 1 nor divides. Zhang's MATLAB code, which many papers use, counts a tie at the top as correct.
"""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.features.scaling import dense


class Scores(np.ndarray[Any, np.dtype[np.float64]]):
    """An array of scores that knows where its model cuts them: a label is predicted from ``threshold`` up.

    Picking rows or labels keeps the threshold. Arithmetic gives a plain array, since the cut no longer holds.
    """

    threshold: float | Floats | None = None  # one for all labels, or one for each

    @classmethod
    def of(cls, values: Floats, threshold: float | Floats | None) -> Self:
        scores = np.asarray(values).view(cls)
        scores.threshold = threshold
        return scores

    def __getitem__(self, key: Any) -> Any:
        picked = np.asarray(self)[key]
        if not isinstance(picked, np.ndarray):
            return picked
        cuts = self.threshold
        return Scores.of(picked, np.broadcast_to(cuts, self.shape)[key] if isinstance(cuts, np.ndarray) else cuts)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


@dataclass(frozen=True)
class Metric:
    title: str
    higher_is_better: bool
    meaning: str

    @property
    def sign(self) -> int:
        """The factor that makes higher better."""
        return 1 if self.higher_is_better else -1


PRECISION, AUC = "average_precision", "auc"
RANKING = ("ranking_loss", "one_error", "coverage", PRECISION)  # they rank the labels within a row
METRICS = {
    "average_precision": Metric(
        "Average precision", True, "Of the labels ranked at or above a true label, the share that are true."
    ),
    "hamming_loss": Metric("Hamming loss", False, "The share of label cells predicted wrongly."),
    "ranking_loss": Metric(
        "Ranking loss", False, "The share of (true, false) label pairs that are ranked the wrong way round."
    ),
    "one_error": Metric("One-error", False, "The share of rows whose top-ranked label is false."),
    "coverage": Metric("Coverage", False, "How far down the ranking one must go to find every true label."),
    "micro_f1": Metric("Micro F1", True, "The balance of precision and recall, over all label cells."),
    "macro_f1": Metric("Macro F1", True, "F1 of each label, averaged, so that rare labels count fully."),
    "auc": Metric("AUC of the tags", True, "How often a row with a label outscores one without it; 0.5 is chance."),
}


def evaluate(Y: ArrayLike, scores: ArrayLike, predictions: ArrayLike | None = None) -> dict[str, float]:
    """Score a model's output against the true labels.

    Args:
        Y: (n, c) true labels, 0 or 1, NaN where unknown.
        scores: (n, c) finite scores.
        predictions: (n, c) predicted labels, present if above 0. The array from one of our `decision_function`s, or
            a part of it, knows where its model cuts it. For other scores, and for copies and sums, the Hamming loss
            and F1 are NaN without predictions.

    Returns:
        Every metric by its key, and `skipped_rows`: how many rows the ranking metrics left out.
    """
    truth, values = _checked(Y, scores)
    hits, false_alarms, misses = _counts(truth, _predicted(scores, predictions))
    errors = false_alarms + misses
    ranking, by_tag = _ranking_metrics(truth, values), _auc_by_tag(truth, values)
    return {
        "hamming_loss": float(errors.sum() / max(np.isfinite(truth).sum(), 1)),
        **ranking,
        "micro_f1": float(_ratio(2 * hits.sum(), 2 * hits.sum() + errors.sum())),
        "macro_f1": float(_ratio(2 * hits, 2 * hits + errors).mean()),
        "auc": float(by_tag.mean()) if len(by_tag) else np.nan,
        "skipped_rows": int((~rankable_rows(truth)).sum()),
    }


def average_precision(Y: ArrayLike, scores: ArrayLike) -> float:
    """The ``average_precision`` of `evaluate`, for labels (n, c) and scores (n, c)."""
    return _ranking_metrics(*_checked(Y, scores))["average_precision"]


def tuning_metric(
    Y: ArrayLike, scores: ArrayLike, predictions: ArrayLike, weights: Floats | None = None, metric: str = PRECISION
) -> float:
    """The metric by which candidates are compared: a number from 0 to 1, whatever the labels.

    It is `average_precision`. Where no row has labels to rank, as with a single label, it is the average precision
    of all known cells in one ranking. If those are all alike, it is the share of them that is predicted rightly.
    ``weights`` (n,) say how much each row counts. With the ``metric`` `AUC` it is that, unweighted, if some label has
    both values.
    """
    truth, values = _checked(Y, scores)
    if metric == AUC and len(by_tag := _auc_by_tag(truth, values)):
        return float(by_tag.mean())
    weights = np.ones(len(truth)) if weights is None else weights
    truth = np.where(weights[:, None] > 0, truth, np.nan)
    if rankable_rows(truth).any():
        return _ranking_metrics(truth, values, weights)["average_precision"]
    known = ~np.isnan(truth)
    if not known.any():
        return 1.0  # no cell is wrong, as in the Hamming loss
    cell_weights = weights[known.nonzero()[0]]
    if np.ptp(truth[known]):
        return float(average_precision_score(truth[known], values[known], sample_weight=cell_weights))
    return float(np.average((as_columns(predictions) == truth)[known], weights=cell_weights))


def by_case(Y: ArrayLike, scores: ArrayLike, metric: str) -> Floats:
    """The values whose mean is the metric: one a present cell for `AUC`, and one a rankable row for `PRECISION`."""
    truth, values = _checked(Y, scores)
    if metric == AUC:
        return _auc_by_tag(truth, values)
    rows = rankable_rows(truth)
    return _by_row(truth[rows], values[rows])[metric]


def rankable_rows(Y: Floats) -> Bools:
    """(n,) the rows of labels (n, c) that have a present label and an absent one."""
    return np.logical_and((Y == 1).any(axis=1), (Y == 0).any(axis=1))


def per_label(Y: ArrayLike, scores: ArrayLike, predictions: ArrayLike | None = None) -> pd.DataFrame:
    """One row a label: positives, precision, recall, F1, error rate and AUC. The arguments are those of `evaluate`."""
    truth, values = _checked(Y, scores)
    hits, false_alarms, misses = _counts(truth, _predicted(scores, predictions))
    positives, negatives = (truth == 1).sum(axis=0), (truth == 0).sum(axis=0)
    wins = np.bincount((truth == 1).nonzero()[1], _outscored(truth, values), truth.shape[1])
    return pd.DataFrame(
        {
            "positives": positives,
            "precision": _ratio(hits, hits + false_alarms),
            "recall": _ratio(hits, positives),
            "f1": _ratio(2 * hits, 2 * hits + false_alarms + misses),
            "error_rate": _ratio(false_alarms + misses, positives + negatives),
            "auc": np.where(positives * negatives > 0, _ratio(wins, positives * negatives), np.nan),
        }
    )


def as_columns(values: Matrix) -> Floats:
    """A dense array, in which a vector is one column. Other shapes stay, so that a wrong one is noticed."""
    table = dense(values)
    return table[:, None] if table.ndim == 1 else table


def _checked(Y: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    truth, values = as_columns(Y), as_columns(scores)
    if truth.ndim != 2 or truth.shape != values.shape:
        raise ValueError(f"Y has shape {truth.shape} and scores {values.shape}; both must be rows × labels.")
    if not np.isfinite(values).all():
        raise ValueError("Scores must be finite.")
    if not (np.isnan(truth) | (truth == 0) | (truth == 1)).all():
        raise ValueError("Y must hold only 0, 1 and NaN (unknown).")
    return truth, values


def _predicted(scores: ArrayLike, predictions: ArrayLike | None = None) -> Bools | None:
    """(n, c) the labels that the model predicts, if that is known."""
    if predictions is not None:
        return as_columns(predictions) > 0
    if isinstance(scores, Scores) and scores.threshold is not None:
        return as_columns(scores) >= scores.threshold
    return None


def _counts(truth: Floats, predicted: Bools | None) -> tuple[Floats, Floats, Floats]:
    """Hits, false alarms and misses of each label; NaN without predictions."""
    if predicted is None:
        warnings.warn(
            "These scores do not tell where their model cuts them, so the metrics of predicted labels are NaN. "
            "Give the predictions too, such as model.predict(X) or scores >= 0.5.",
            stacklevel=3,
        )
        unknown = np.full(truth.shape[1], np.nan)
        return unknown, unknown, unknown
    if predicted.shape != truth.shape:
        raise ValueError(f"Y has shape {truth.shape} and predictions {predicted.shape}; they must agree.")
    present, absent = truth == 1, truth == 0
    return (present & predicted).sum(0), (absent & predicted).sum(0), (present & ~predicted).sum(0)


def _outscored(truth: Floats, scores: Floats) -> Floats:
    """For each present cell, row by row, how many of its label's absent cells score lower. A tie counts a half."""
    rows, labels = (truth == 1).nonzero()
    absent = np.sort(np.where(truth == 0, scores, np.inf).T)
    own, beaten = scores[rows, labels], np.zeros(len(rows))
    for label in np.unique(labels):
        cells, lower = labels == label, absent[label]
        beaten[cells] = (lower.searchsorted(own[cells]) + lower.searchsorted(own[cells], "right")) / 2
    return beaten


def _auc_by_tag(truth: Floats, scores: Floats) -> Floats:
    """For each present cell, the share of its label's absent cells that it outscores, if there are any."""
    negatives = (truth == 0).sum(axis=0)[(truth == 1).nonzero()[1]]
    return _ratio(_outscored(truth, scores), negatives)[negatives > 0]


def _ranking_metrics(truth: Floats, scores: Floats, weights: Floats | None = None) -> dict[str, float]:
    rows = rankable_rows(truth)
    if not rows.any():
        return dict.fromkeys(RANKING, np.nan)
    weights = None if weights is None else weights[rows]
    return {name: float(np.average(each, weights=weights)) for name, each in _by_row(truth[rows], scores[rows]).items()}


def _by_row(truth: Floats, scores: Floats) -> dict[str, Floats]:
    # Each row from its best score down, with the unknown labels last.
    scores = np.where(np.isnan(truth), -np.inf, scores)
    rows, order = np.arange(len(truth))[:, None], np.argsort(-scores, axis=1)
    truth, scores = truth[rows, order], scores[rows, order]
    present, absent = truth == 1, truth == 0
    # rank: the known labels that score at least as high, so the place where a tie ends; true_rank: the true ones.
    places = np.arange(1, truth.shape[1] + 1)
    ends = np.where(np.c_[scores[:, :-1] > scores[:, 1:], np.ones(len(truth), bool)], places, places[-1])
    rank = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    true_rank = present.cumsum(axis=1)[rows, rank - 1]
    n_present, n_absent = present.sum(axis=1), absent.sum(axis=1)
    best_false, best_true = (np.where(side, scores, -np.inf).max(axis=1) for side in (absent, present))
    return {
        "ranking_loss": ((rank - true_rank) * present).sum(axis=1) / (n_present * n_absent),
        "one_error": best_false >= best_true,
        "coverage": ((rank * present).max(axis=1) - 1) / (n_present + n_absent),
        "average_precision": (true_rank / rank * present).sum(axis=1) / n_present,
    }


def _ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom for counts, and 0 where there is nothing to count."""
    return np.asarray(top) / np.maximum(bottom, 1)
