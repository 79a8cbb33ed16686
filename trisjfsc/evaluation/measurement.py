"""A method tuned on a trial's training rows, and scored on its held-out rows: what benchmarks and pages share."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator

from trisjfsc.baselines import MLkNN
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.dataset import digest
from trisjfsc.data.progress import Progress
from trisjfsc.evaluation.contender import Contender, fitted_scores, spelled
from trisjfsc.evaluation.selections import Choice, choice_of, ranked
from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.metrics import as_columns, evaluate
from trisjfsc.model.base import Grid
from trisjfsc.model.suggestion import FLAT
from trisjfsc.tuning.candidates import as_grids
from trisjfsc.tuning.fits import Candidate
from trisjfsc.tuning.pipelines import scores_and_predictions
from trisjfsc.tuning.search import tune

Record: TypeAlias = dict[str, Any]  # fit for JSON
CLASSIFIER = Contender(MLkNN())  # scores the kept features
FLAT_ROWS = 200  # enough to see whether the scores depend on the features


@dataclass(frozen=True)
class Measurement:
    """``records`` has, for each subset of the held-out rows, one record a fit.

    A record holds the metrics, the ``rows`` that the ranking metrics rest on, the sizes of the split, the
    ``tuned`` arguments, processor ``seconds``, and whether the method ``collapsed``. A certified fit has its ``gap``.
    A selector has a record for each ``top``, with the number ``kept``, and the number of features that it ``ranked``
    before a tie for the last place, and the ``kept_features`` by name. A fit that selects has its ``choice``.
    """

    records: dict[Subset, list[Record]]
    best_features: tuple[str, ...] = ()  # of a selector's last fit: those that it ranked, best first


def measure(
    contender: Contender,
    trial: Trial,
    top: Sequence[int] = (),
    subsets: Sequence[Subset] = ("all",),
    classifier: Contender = CLASSIFIER,
    progress: Progress | None = None,
) -> Measurement:
    """As a selector if there are numbers of features to keep, and else as a predictor."""
    if top:
        return _measure_selector(contender, trial, top, subsets, classifier, progress)
    return _measure_predictor(contender, trial, subsets, progress)


def _measure_predictor(
    contender: Contender, trial: Trial, subsets: Sequence[Subset], progress: Progress | None
) -> Measurement:
    """Search the contender's grid on the training rows, fit, and score each subset."""
    best = best_candidate(contender, trial, progress)
    started = time.thread_time()
    fitted = contender.fit(trial.X_train, trial.Y_train, trial.seed, best, trial.train_groups)
    notes = {"tuned": spelled(best), "seconds": time.thread_time() - started, "gap": getattr(fitted, "gap_", None)}
    some_rows = trial.X_train[:: len(trial.X_train) // FLAT_ROWS + 1]
    notes["collapsed"] = bool(np.ptp(_outputs(fitted, some_rows, trial)[0], axis=0).max() < FLAT)
    if contender.selects:
        with suppress(ValueError):  # it selects among features of its own making
            order, n_ranked = ranked(fitted_scores(fitted, trial.X_train.shape[1]), trial.seed)
            notes["choice"] = choice_of(order[:n_ranked], (len(order), len(trial.label_names)), fitted)
    return Measurement({subset: [_scored(fitted, trial, subset, slice(None)) | notes] for subset in subsets})


def _measure_selector(
    contender: Contender,
    trial: Trial,
    top: Sequence[int],
    subsets: Sequence[Subset],
    classifier: Contender,
    progress: Progress | None,
) -> Measurement:
    """For each number of features: search the grid, keep so many of the best, and score the classifier on them."""
    offered = contender.candidates(len(trial.label_names))
    ranker = _Ranker(contender, offered, trial.seed)
    records: dict[Subset, list[Record]] = {subset: [] for subset in subsets}
    for count in top:
        model = _OnTopFeatures(ranker, classifier, count)
        if len(offered) > 1:
            model.set_params(**_search(model, trial, trial.Y_train, {"place": range(len(offered))}, progress))
        ranking = model.fit(trial.X_train, trial.Y_train, trial.train_groups).ranking_
        notes = {
            "top": count,
            "kept": len(model.kept_),
            "ranked": ranking.n_ranked,
            "tuned": spelled(offered[model.place]),
            "seconds": ranking.seconds,
            "collapsed": ranking.n_ranked == 0,
            "kept_features": named([trial.feature_names[place] for place in ranking.order[:count]], len(ranking.order)),
            "choice": ranking.choice | {"ranking": ranking.choice["ranking"][:count]},
        }
        for subset in subsets:
            records[subset].append(_scored(model.classifier_, trial, subset, model.kept_) | notes)
    return Measurement(records, tuple(trial.feature_names[place] for place in ranking.order[: ranking.n_ranked]))


def best_candidate(contender: Contender, trial: Trial, progress: Progress | None = None) -> Candidate:
    """The arguments that a search of a predictor's grid chooses on the training rows."""
    offered = contender.candidates(len(trial.label_names))
    if len(offered) == 1:
        return offered[0]
    return _search(contender.build(trial.seed), trial, contender.labels_for(trial.Y_train), as_grids(offered), progress)


def named(kept: Sequence[str], n_features: int) -> str:
    """Kept features, for a cell of a table."""
    return "(all)" if len(kept) == n_features else "; ".join(kept)


def described_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def held_out_record(trial: Trial, subset: Subset, scores: Floats, predictions: Matrix = None) -> Record:
    """The metrics of a subset's scores (m, c), and the numbers of rows behind them."""
    Y = trial.held_out(subset)[1]
    metrics: Record = evaluate(Y, scores, predictions)
    sizes = {"rows": len(Y) - metrics.pop("skipped_rows"), "held_out_rows": len(Y), "training_rows": len(trial.Y_train)}
    return metrics | sizes


def _search(
    estimator: BaseEstimator, trial: Trial, Y: Matrix, grid: Grid | Sequence[Grid], progress: Progress | None
) -> Candidate:
    X, groups = trial.X_train.copy(), trial.train_groups
    return tune(
        estimator, X, Y, grid=grid, seed=trial.seed, groups=groups, progress=progress, metric=trial.headline
    ).best


def _scored(fitted: Any, trial: Trial, subset: Subset, columns: Ints | slice) -> Record:
    return held_out_record(trial, subset, *_outputs(fitted, trial.held_out(subset)[0][:, columns], trial))


def _outputs(fitted: Any, X: Floats, trial: Trial) -> tuple[Floats, Matrix]:
    scores, predictions = scores_and_predictions(fitted, X.copy())
    scores, wanted = as_columns(scores), (len(X), len(trial.label_names))
    if scores.shape != wanted:
        raise ValueError(f"It gave scores of shape {scores.shape}. Rows × labels is {wanted}.")
    if not (np.isfinite(scores).all() and np.isfinite(predictions).all()):
        raise ValueError("It gave NaN or infinite scores.")
    return scores, predictions


@dataclass(frozen=True, eq=False)
class _Ranking:
    order: Ints
    n_ranked: int
    seconds: float
    choice: Choice


class _Ranker:
    """A contender's rankings. Every number of kept features meets the same folds, so each is computed once."""

    def __init__(self, contender: Contender, offered: Sequence[Candidate], seed: int) -> None:
        self.seed, self._contender, self._offered = seed, contender, offered
        self._rankings: dict[tuple[int, str], _Ranking] = {}

    def __sklearn_clone__(self) -> Self:
        return self

    def rank(self, X: Floats, Y: Floats, place: int, groups: Ints | None) -> _Ranking:
        key = place, digest(X, Y)
        if key not in self._rankings:
            started = time.thread_time()
            scores, fitted = self._contender.feature_scores(X, Y, self.seed, self._offered[place], groups)
            seconds, (order, n_ranked) = time.thread_time() - started, ranked(scores, self.seed)
            choice = choice_of(order[:n_ranked], (len(order), Y.shape[1]), fitted)
            self._rankings[key] = _Ranking(order, n_ranked, seconds, choice)
        return self._rankings[key]


class _OnTopFeatures(BaseEstimator):
    """The classifier on the best features, as ranked with the candidate at ``place``."""

    def __init__(self, ranker: _Ranker, classifier: Contender, top: int, place: int = 0) -> None:
        self.ranker, self.classifier, self.top, self.place = ranker, classifier, top, place

    def fit(self, X: Floats, y: Floats, groups: Ints | None = None) -> Self:
        Y = y.reshape(len(X), -1)
        self.ranking_ = self.ranker.rank(X, Y, self.place, groups)
        self.kept_ = np.sort(self.ranking_.order[: self.top])
        self.classifier_ = self.classifier.fit(X[:, self.kept_], Y, self.ranker.seed, {}, groups)
        return self

    def decision_function(self, X: Floats) -> Floats:
        return scores_and_predictions(self.classifier_, X[:, self.kept_])[0]

    def predict(self, X: Floats) -> Matrix:
        return scores_and_predictions(self.classifier_, X[:, self.kept_])[1]
