"""Fitting a model again without each fold of the rows, and logistic regression beside it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from trisjfsc.auto.calibration import HeldOut
from trisjfsc.auto.estimator import COPY_GAP
from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.progress import Progress, Step
from trisjfsc.data.steps import steps_told_to, tell
from trisjfsc.data.twins import joined_keys, row_groups
from trisjfsc.label_noise.near_copies import near_copies
from trisjfsc.prediction.card import Outcomes

LEAST_GROUPS = 10  # with fewer, there is no card
SURE = 50.0  # the log-odds of a label that never varies in training

# From training and held-out rows: the `plain_features` of both, and the scores and margins of the second.
FoldFit: TypeAlias = Callable[[Dataset, Dataset], tuple[Matrix, Matrix, Floats, Floats]]


def card_groups(X: Matrix, keys: ArrayLike | None, fit: HeldOut | None) -> Ints:
    """(n,) a number shared by prepared rows that could give each other's labels away. A ``fit`` knows the copies."""
    return joined_keys(row_groups(X, keys), fit.groups if fit else near_copies(X, COPY_GAP))


def outcomes(data: Dataset, groups: Ints, folds: list[Bools], fit: FoldFit, progress: Progress | None) -> Outcomes:
    """The fit to all rows counts as the first step of the ``progress``."""
    found = []
    for number, held in enumerate(folds, start=1):
        text = f"Measuring on rows that it has not seen, part {number} of {len(folds)}."
        with one_step(progress, Step(number / (len(folds) + 1), text)), warnings.catch_warnings(action="ignore"):
            train, new, scores, margins = fit(data.take(~held), data.take(held))
            found.append(Outcomes(data.Y[held], groups[held], margins, scores, _logistic(train, data.Y[~held], new)))
    return Outcomes(*map(np.concatenate, zip(*map(astuple, found), strict=True)))


@contextmanager
def one_step(progress: Progress | None, step: Step) -> Iterator[None]:
    """Tell this step in place of all those inside it, each of which is a chance to stop."""
    with steps_told_to(progress and (lambda _: progress(step))):
        tell("")
        yield


def plain_features(X: Matrix, encoding: Encoding) -> Matrix:
    """Prepared rows as logistic regression usually gets them: with their words at length 1."""
    is_word = np.isin(encoding.feature_columns, list(encoding.vocabularies)) & ~encoding.is_embedding
    if not is_word.any():
        return X
    X = sparse.csr_array(X)
    return sparse.hstack([normalize(X[:, is_word]), X[:, ~is_word]], format="csr")


def _logistic(X: Matrix, Y: Floats, new: Matrix) -> Floats:
    """Log-odds (m, c). It has scikit-learn's default penalty, and balanced classes."""
    if sparse.issparse(X):  # liblinear takes 32-bit indices only
        X = sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)
    columns = []
    for y in Y.T:
        tell("")
        known = ~np.isnan(y)
        if len(np.unique(y[known])) < 2:
            columns.append(np.full(new.shape[0], SURE if (y == 1).any() else -SURE))
            continue
        model = LogisticRegression(class_weight="balanced", solver="liblinear", tol=0.01, random_state=0)
        columns.append(model.fit(X[known], y[known]).decision_function(new))
    return np.column_stack(columns)
