"""Binary relevance (Boutell, Luo, Shen and Brown, 2004)."""

from typing import ClassVar

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn import config_context
from sklearn.svm import SVC

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid, powers
from trisjfsc.model.linear import LinearEstimator
from trisjfsc.model.validation import check_number

MAX_GRAM_ROWS = 8000  # the matrix of all inner products then takes 0.5 GB
CONSTANT_LABEL_SCORE = 1e3  # beyond other scores, so that a label that never varied ranks first or last
CALIBRATION_FOLDS = 3
SLOPE_PENALTY = 0.01  # keeps margins that differ only by rounding from being stretched


class BR(LinearEstimator):
    """Binary relevance: one linear support vector machine for each label.

    For each label, LIBSVM minimises ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(xᵢw + b)) with yᵢ = ±1.
    A label is predicted from the score 0 up.

    Args:
        C: The weight of the hinge loss. Large values are slow.
        calibrate: Whether to turn margins into log-odds by Platt's method, on three folds. Raw margins rank
            labels poorly, because every label that is rare and hard gets the margin −1, whatever its frequency.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features.
        intercept_: (c,) b.
    """

    grid: ClassVar[Grid] = {"C": (0.01, 0.1, 1.0)}
    full_grid: ClassVar[Grid] = {"C": powers(10, -3, 3)}
    threshold = 0.0

    def __init__(self, C: float = 1.0, *, calibrate: bool = True, scale: bool = True) -> None:
        self.C = C
        self.calibrate = calibrate
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.C, "C")
        W, b = _machines(X, Y, weights, self.C)
        if self.calibrate and len(X) >= CALIBRATION_FOLDS:
            slopes, offsets = _platt(_held_out_margins(X, Y, weights, self.C), Y, weights)
            W, b = slopes * W, slopes * b + offsets
        self.coef_ = W.T
        self.intercept_ = np.where(np.ptp(Y, axis=0) > 0, b, CONSTANT_LABEL_SCORE * (2 * Y[0] - 1))


def _machines(X: Floats, Y: Floats, weights: Floats, C: float) -> tuple[Floats, Floats]:
    """Weights (d, c) and intercepts (c,). A constant label gets no weights, and the intercept ±1."""
    # The inner products are most of LIBSVM's work, and are the same for every label.
    kernel, inputs = ("precomputed", X @ X.T) if len(X) <= MAX_GRAM_ROWS else ("linear", X)
    duals, intercepts = np.zeros(Y.shape), 2 * Y[0] - 1
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for label in np.flatnonzero(np.ptp(Y, axis=0)):
            # The seed is unused, but without one SVC draws from NumPy's global generator.
            machine = SVC(C=C, kernel=kernel, gamma=1.0, random_state=0).fit(inputs, Y[:, label], weights)
            duals[machine.support_, label] = machine.dual_coef_[0]
            intercepts[label] = machine.intercept_[0]
    return X.T @ duals, intercepts


def _held_out_margins(X: Floats, Y: Floats, weights: Floats, C: float) -> Floats:
    """Each row's margins (n, c), from machines that did not see it."""
    margins = np.empty(Y.shape)
    for fold in range(CALIBRATION_FOLDS):
        held_out = np.arange(len(X)) % CALIBRATION_FOLDS == fold
        W, b = _machines(X[~held_out], Y[~held_out], weights[~held_out], C)
        margins[held_out] = X[held_out] @ W + b
    return margins


def _platt(margins: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each label's slope and offset in a logistic regression on its margins."""
    positives = weights @ Y
    targets = np.where(Y == 1, (positives + 1) / (positives + 2), 1 / (weights.sum() - positives + 2))
    centre = np.average(margins, 0, weights)
    centred = margins - centre

    def loss(packed: Floats) -> tuple[float, Floats]:
        slopes, levels = packed.reshape(2, -1)
        odds = slopes * centred + levels
        errors = weights[:, None] * (expit(odds) - targets)
        value = (weights @ (np.logaddexp(0, odds) - targets * odds)).sum() + SLOPE_PENALTY * slopes @ slopes / 2
        return value, np.r_[(errors * centred).sum(axis=0) + SLOPE_PENALTY * slopes, errors.sum(axis=0)]

    start = np.r_[np.ones(Y.shape[1]), logit(np.average(targets, 0, weights))]
    bounds = [(0, None)] * Y.shape[1] + [(None, None)] * Y.shape[1]
    slopes, levels = minimize(loss, start, jac=True, bounds=bounds, tol=1e-6).x.reshape(2, -1)
    return slopes, levels - slopes * centre
