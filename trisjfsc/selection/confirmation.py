"""Which weights of a sparse fit are borne out by refits, label by label. See docs/selection.md.

Decoys guard against features that mean nothing. They do not guard against a shared feature's weights for labels
that it has no bearing on, nor against a true feature's neighbours. The refits are unweighted, since with row
weights a feature gains by telling a label from the other rare labels.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.model.centred import CentredFeatures

STANDARD_ERRORS = 2.65  # that a weight must reach in each refit
RIDGE = 0.25  # of a feature's variance. Stand-ins share the credit, so that the first refit does not drop them all
ROWS_A_FEATURE = 10  # with fewer, a logistic regression can separate anything
PRIOR_LOG_ODDS = 6.0  # the prior's deviation, across a feature's range. Without it, a perfect feature has no z
NEWTON_STEPS, LONGEST_STEP, SETTLED = 25, 4.0, 0.05


def confirmed(X: Matrix, Y: Floats, weights: Floats) -> Floats:
    """The weights (d, c) of standardised features X (n, d) that pass both refits on Y (n, c); zero for the others."""
    selected, kept = np.flatnonzero(weights.any(axis=1)), np.zeros_like(weights)
    if not len(selected):
        return kept
    X, weights = X[:, selected], weights[selected]
    passed = _ridge_t(X, Y) * np.sign(weights) > STANDARD_ERRORS
    columns = sparse.csc_array(X) if sparse.issparse(X) else np.asfortranarray(X)
    for j in np.flatnonzero(passed.any(axis=0)):
        rows, features = np.flatnonzero(~np.isnan(Y[:, j])), np.flatnonzero(passed[:, j])
        features = features[np.argsort(-np.abs(weights[features, j]))][: 1 + len(rows) // ROWS_A_FEATURE]
        coef, covariance = _logistic_fit(columns[:, features][rows], Y[rows, j])
        needed = features[_left_by_elimination(coef, covariance, np.sign(weights[features, j]))]
        kept[selected[needed], j] = weights[needed, j]
    return kept


def label_deviations(Y: Floats) -> Floats:
    """(n, c) each label less its mean, and 0 where it is unknown."""
    return np.nan_to_num(Y - np.nansum(Y, axis=0) / np.maximum((~np.isnan(Y)).sum(axis=0), 1))


def _ridge_t(X: Matrix, Y: Floats) -> Floats:
    """(d, c) the weights of a ridge regression, over their standard errors."""
    features, deviations = CentredFeatures(X), label_deviations(Y)
    inverse = np.linalg.inv(features.gram + RIDGE * len(Y) * np.eye(X.shape[1]))
    coef = inverse @ features.transposed_times(deviations)
    residuals = np.where(np.isnan(Y), 0, deviations - features.times(coef))
    errors = np.sqrt(np.outer(((inverse @ features.gram) * inverse).sum(axis=1), (residuals**2).mean(axis=0)))
    return np.divide(coef, errors, out=np.zeros_like(coef), where=errors > 0)


def _logistic_fit(X: Matrix, y: Floats) -> tuple[Floats, Floats]:
    """The weights (d,) of a logistic regression with a normal prior, and their covariance (d, d), by Newton's steps."""
    ranges = dense(X.max(axis=0) - X.min(axis=0)).ravel()
    precision = np.r_[(np.maximum(ranges, 1) / PRIOR_LOG_ODDS) ** 2, 0]
    ones = np.ones((len(y), 1))
    X = sparse.hstack([X, ones], format="csc") if sparse.issparse(X) else np.hstack([X, ones])
    coef = np.r_[np.zeros(len(ranges)), logit(y.mean())]
    for _ in range(NEWTON_STEPS):
        chances = expit(X @ coef)
        covariance = np.linalg.inv(dense((X.T * (chances * (1 - chances))) @ X) + np.diag(precision))
        step = covariance @ (X.T @ (y - chances) - precision * coef)
        coef += step * LONGEST_STEP / max(np.abs(X @ step).max(), LONGEST_STEP)
        if np.abs(step).max() < SETTLED:
            break
    return coef[:-1], covariance[:-1, :-1]


def _left_by_elimination(coef: Floats, covariance: Floats, signs: Floats) -> Bools:
    """Drop the weakest weight until all have their signs surely. One at a time, so that one of two twins stays."""
    left = np.ones(len(coef), dtype=bool)
    while left.any():
        z = (signs * coef)[left] / np.sqrt(covariance.diagonal()[left])
        if z.min() > STANDARD_ERRORS:
            break
        weakest = np.flatnonzero(left)[z.argmin()]
        # The others' normal distribution, given that this weight is 0.
        slopes = covariance[weakest] / covariance[weakest, weakest]
        coef, covariance = coef - slopes * coef[weakest], covariance - np.outer(slopes, covariance[weakest])
        left[weakest] = False
    return left
