"""Least squares on a few selected features, for labels that most of the columns say nothing about.

Each of TriS-JFSC's two penalties selects alone: ℓ2,1 the features that the labels share, ℓ1 each label's own.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.steps import tell
from trisjfsc.label_noise.scorers.designs import SPARSE_SHARE, Predictor, mean_filled, squared_error

FOLDS = 5
PENALTIES = np.array([4.0, 2.8, 2.0, 1.4, 1.0, 0.6])  # in standard errors of a feature's correlation with noise
CANDIDATES = 100  # the features most correlated with a label, among which the penalty selects
TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class LassoFit:
    shared: bool
    folds: Ints
    penalty: float  # one of PENALTIES
    held_out: Floats  # (n, c) each row's scores from a fit without its fold
    error: float

    def predictor(self, X: Matrix, Y: Floats, weights: Floats) -> Predictor:
        """The fit to all rows."""
        coefs, intercepts = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])
        place = PENALTIES.tolist().index(self.penalty)
        for label, (columns, coef, intercept) in enumerate(_paths(X, Y, weights, self.shared)):
            coefs[columns, label], intercepts[label] = coef[:, place], intercept[place]
        return Predictor(coefs, intercepts)


def fit_lasso(X: Matrix, Y: Floats, weights: Floats, folds: Ints, *, shared: bool) -> LassoFit:
    """The penalty with the least weighted squared error on the known cells of held-out folds."""
    scores = np.zeros((len(PENALTIES), *Y.shape), dtype=np.float32)
    if not sparse.issparse(X) and np.count_nonzero(X) < SPARSE_SHARE * X.size:
        X = sparse.csr_array(X)
    for fold in np.unique(folds):
        held = folds == fold
        rows = _by_column(X[held])
        for label, (columns, coef, intercept) in enumerate(_paths(X[~held], Y[~held], weights[~held], shared)):
            scores[:, held, label] = (rows[:, columns] @ coef + intercept).T
            tell("Selecting features.")
    errors = [squared_error(Y, each, weights) for each in scores]
    best = int(np.argmin(errors))
    return LassoFit(shared, folds, float(PENALTIES[best]), scores[best].astype(float), errors[best])


def _paths(X: Matrix, Y: Floats, weights: Floats, shared: bool) -> Iterator[tuple[Ints, Floats, Floats]]:
    """For each label its candidate columns (k,), and at each penalty their weights (k, p) and the intercept (p,)."""
    shares, X, Y = weights / weights.sum(), _by_column(X), mean_filled(Y, weights)
    (x_mean, x_spread), (y_mean, y_spread) = _moments(X, shares), _moments(Y, shares)
    root, targets = np.sqrt(shares)[:, None], (Y - y_mean) / y_spread
    correlations = X.T @ (shares[:, None] * targets) / x_spread[:, None]
    error = 1 / np.sqrt(weights.sum() + 1)

    def solved(strength: Floats, target: Floats, penalties: Floats) -> tuple[Ints, Floats]:
        columns = np.argsort(-strength, kind="stable")[:CANDIDATES]
        B, mean, spread = X[:, columns], x_mean[columns], x_spread[columns]
        if shared:
            A, known = np.asfortranarray(root * (dense(B) - mean) / spread), {}
        else:  # given the Gram matrix, the solver reads only the shape of A
            gram = (dense(B.T @ (shares[:, None] * B)) - np.outer(mean, mean)) / np.outer(spread, spread)
            A = np.broadcast_to(0.0, B.shape)
            known = {"precompute": np.ascontiguousarray(gram), "Xy": B.T @ (root[:, 0] * target) / spread}
        settings = {"alphas": penalties * error / len(A), "tol": TOLERANCE}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            path = lasso_path(A, np.asfortranarray(target), check_input=False, **settings, **known)
        return columns, path[1]

    targets *= root
    if shared:
        # The norm of c chance correlations grows as √c, so the penalty is raised with it.
        columns, coefs = solved(np.linalg.norm(correlations, axis=1), targets, PENALTIES + (Y.shape[1] ** 0.5 - 1) / 2)
        paths: Iterator[tuple[Ints, Floats]] = ((columns, coef) for coef in coefs)
    else:
        paths = (
            solved(np.abs(each), target, PENALTIES) for each, target in zip(correlations.T, targets.T, strict=True)
        )
    for (columns, standard), mean, spread in zip(paths, y_mean, y_spread, strict=True):
        coef = standard * spread / x_spread[columns, None]
        yield columns, coef, mean - x_mean[columns] @ coef


def _by_column(X: Matrix) -> Matrix:
    return sparse.csc_array(X) if sparse.issparse(X) else np.asfortranarray(X)


def _moments(values: Matrix, shares: Floats) -> tuple[Floats, Floats]:
    """Each column's weighted mean and spread."""
    mean = shares @ values
    # As if two more rows had a value, so that one chance meeting of a rare word and a rare tag proves nothing.
    return mean, np.sqrt(np.maximum(shares @ (values * values) - mean**2, 0) + 2 / len(shares))
