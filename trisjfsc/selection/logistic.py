"""One label's logistic regression, and the test of whether more columns add to it. See docs/selection.md."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit, logit

from trisjfsc.data.arrays import Floats
from trisjfsc.selection.dependence import Groups
from trisjfsc.selection.widening import NEGLIGIBLE

PRIOR_LOG_ODDS = 6.0  # the prior's deviation, across a column's range. Without it, a perfect column has no fit
NEWTON_STEPS, LONGEST_STEP, SETTLED = 25, 4.0, 0.1  # the last two in log-odds


class Result(NamedTuple):
    """What some columns add: the logarithm of their p-value, its χ², and their effect's deviation in log-odds."""

    log_p: float = 0.0
    statistic: float = 0.0
    size: float = 0.0  # with the sign of the first column's weight


class LabelFit:
    """A logistic regression with a normal prior, by Newton's steps.

    Parameters
    ----------
    X : (n, k) the columns, without an intercept.
    y : (n,) 0, 1, or NaN where unknown.
    start : (k + 1,) the intercept and the weights to start from.
    """

    def __init__(self, X: Floats, y: Floats, groups: Groups, start: Floats | None = None) -> None:
        self._known, self._y, self._groups = ~np.isnan(y), np.nan_to_num(y), groups
        precision = np.append(0, (np.maximum(np.ptp(X, axis=0), 1) / PRIOR_LOG_ODDS) ** 2) + 1e-9
        self._X = X = np.vstack([np.ones(len(y)), X.T]).T
        self.coef = np.append(logit(np.nanmean(y)), np.zeros(X.shape[1] - 1)) if start is None else start.copy()
        self._scores = X @ self.coef
        for _ in range(NEWTON_STEPS):
            residuals, variances = self._moments(self._scores)
            step = np.linalg.solve((X.T * variances) @ X + np.diag(precision), X.T @ residuals - precision * self.coef)
            moves = X @ step
            share = LONGEST_STEP / max(np.abs(moves).max(), LONGEST_STEP)
            self.coef += share * step
            self._scores += share * moves
            if moves**2 @ variances < SETTLED**2 * variances.sum():
                break
        self.residuals, self.variances = self._moments(self._scores)

    @cached_property
    def basis(self) -> Floats:
        """(n, rank) the fit's columns, made orthonormal under the rows' variances."""
        return self._orthonormal(self._X)

    def settle(self) -> None:
        """Let go of the columns, for a fit that is kept: its basis spans them."""
        self._X = self.basis

    @cached_property
    def _basis_with_groups(self) -> Floats:
        return self._orthonormal(np.hstack([self._X, np.eye(len(self._groups.sizes))[self._groups.numbers]]))

    def _beyond(self, columns: Floats, basis: Floats) -> Floats:
        """(n, k) the part of some columns that a basis cannot tell."""
        return columns - basis @ (basis.T @ (columns * self.variances[:, None]))

    def test(self, columns: Floats, given: Floats | None = None) -> Result:
        """Whether columns (n, k) tell more of the label than the fit's own and the ``given`` ones do.

        Few cases inflate either the score statistic or the likelihood ratio, so the lesser counts.
        """
        scale = float((self.variances @ columns**2).mean())
        is_within = self._groups.are_few and self._groups.vary_within(columns).all()
        basis = self._basis_with_groups if is_within else self.basis
        new = self._beyond(columns, basis)
        if given is not None:
            new = self._beyond(new, self._orthonormal(self._beyond(given, basis), scale))
        first, new = new[:, 0], self._orthonormal(new, scale)
        if not new.shape[1]:
            return Result()
        gradient = new.T @ self.residuals
        moves = new @ gradient
        ratio, step = self._likelihood_ratio(moves)
        statistic = min(float(gradient @ gradient), ratio) * (1 if is_within else self._independent_share(new))
        p = chdtrc(new.shape[1], statistic)
        size = math.copysign(step * math.sqrt(moves @ moves / len(moves)), first @ self.residuals)
        return Result(math.log(p) if p > 1e-300 else -statistic / 2, statistic, size)

    def _moments(self, scores: Floats) -> tuple[Floats, Floats]:
        """The residuals and the variances (n,), which are 0 where the label is unknown."""
        chances = expit(scores) * self._known
        return self._y - chances, chances * (1 - chances)

    def _orthonormal(self, columns: Floats, scale: float = 0.0) -> Floats:
        gram = (columns.T * self.variances) @ columns
        values, vectors = (gram[0], np.ones((1, 1))) if len(gram) == 1 else np.linalg.eigh(gram)
        spanning = values > max(NEGLIGIBLE * scale, 1e-9 * values[-1], 1e-12)
        return columns @ (vectors[:, spanning] / np.sqrt(values[spanning]))

    def _likelihood_ratio(self, moves: Floats) -> tuple[float, float]:
        """Twice the most that the log-likelihood gains along these moves (n,) of the scores, and how far along."""
        longest, squares, step = LONGEST_STEP / max(float(np.abs(moves).max()), 1e-12), moves**2, 0.0
        residuals, variances = self.residuals, self.variances
        for _ in range(NEWTON_STEPS):
            slope = float(moves @ residuals)
            change = min(max(slope / max(float(squares @ variances), 1e-12), -longest), longest)
            step += change
            if change * slope < SETTLED:
                break
            residuals, variances = self._moments(self._scores + step * moves)
        return max(2 * (self._loss(self._scores) - self._loss(self._scores + step * moves)), 0), step

    def _loss(self, scores: Floats) -> float:
        return float((np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))) @ self._known - self._y @ scores)

    def _independent_share(self, columns: Floats) -> float:
        """At most 1: the evidence of the groups' sums of the gradient, over that of its single rows."""
        if self._groups.are_single:
            return 1.0
        parts = columns * self.residuals[:, None]
        return min(_hotelling(self._groups.sums(parts)) / max(_hotelling(parts), 1e-12), 1.0)


def _hotelling(parts: Floats) -> float:
    """Hotelling's test that independent parts (m, k) have the mean 0, as Bartlett's χ²."""
    m, k = parts.shape
    total = parts.sum(axis=0)
    explained = total @ np.linalg.solve(parts.T @ parts + 1e-9 * np.eye(k), total) / m
    # Parts that all agree are no surer than as many tossed coins that do.
    return min(-max(m - k / 2 - 1, 0) * math.log(max(1 - explained, 1e-12)), m * math.log(4)) if m > k else 0.0
