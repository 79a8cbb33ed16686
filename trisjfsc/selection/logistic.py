"""One label's logistic regression, and the test of whether more columns add to it."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit, logit

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.selection.dependence import Groups
from trisjfsc.selection.widening import NEGLIGIBLE

PRIOR_LOG_ODDS = 6.0  # the prior's deviation, across a column's range. Without it, a perfect column has no fit
NEWTON_STEPS, LONGEST_STEP, SETTLED = 25, 4.0, 0.1  # the last two in log-odds


class Result(NamedTuple):
    """What some columns add: the logarithm of their p-value, its χ², and their effect's deviation in log-odds."""

    log_p: float = 0.0
    statistic: float = 0.0
    size: float = 0.0  # with the sign of the first column's weight


class _Added(NamedTuple):
    """What some columns hold beyond a fit, as orthonormal ``columns`` on the ``rows`` that matter."""

    rows: Ints | slice
    columns: Floats
    gradient: Floats  # of the log-likelihood, over all rows
    sign: float  # of the first column's weight


class _Span:
    """All that some columns (n, k) can tell, under the rows' variances (n,). ``columns @ root`` is orthonormal."""

    def __init__(self, columns: Floats, variances: Floats, scale: float = 0.0) -> None:
        gram = _gram(columns, variances)
        values, vectors = (gram[0], np.ones((1, 1))) if len(gram) == 1 else np.linalg.eigh(gram)
        spanning = values > max(NEGLIGIBLE * scale, 1e-9 * values[-1], 1e-12)
        self.columns, self._variances = columns, variances
        self.root = vectors[:, spanning] / np.sqrt(values[spanning])

    def beyond(self, others: Floats) -> Floats:
        """(n, m) the part of other columns that these cannot tell."""
        shared = self.root.T @ (self.columns.T @ (others * self._variances[:, None]))
        return others - ((self.root @ shared).T @ self.columns.T).T


class LabelFit:
    """A logistic regression with a normal prior, by Newton's steps.

    Args:
        blocks: The columns, in blocks (n, width), without an intercept.
        y: (n,) 0, 1, or NaN where unknown.
        start: (k + 1,) the intercept and the weights to start from.
    """

    def __init__(self, blocks: Iterable[Floats], y: Floats, groups: Groups, start: Floats | None = None) -> None:
        self._known = ~np.isnan(y)
        self._y, self._groups = np.where(self._known, y, 0), groups
        self._X = X = np.vstack([np.ones(len(y)), *(block.T for block in blocks)]).T
        precision = np.append(0, (np.maximum(np.ptp(X[:, 1:], axis=0), 1) / PRIOR_LOG_ODDS) ** 2) + 1e-9
        self.coef = np.append(logit(np.nanmean(y)), np.zeros(X.shape[1] - 1)) if start is None else start.copy()
        scores = X @ self.coef
        for _ in range(NEWTON_STEPS):
            residuals, variances = self._moments(scores)
            step = np.linalg.solve(_gram(X, variances) + np.diag(precision), X.T @ residuals - precision * self.coef)
            moves = X @ step
            share = LONGEST_STEP / max(np.abs(moves).max(), LONGEST_STEP)
            self.coef += share * step
            scores += share * moves
            if moves**2 @ variances < SETTLED**2 * variances.sum():
                break
        self.residuals, self.variances = self._moments(scores)

    @cached_property
    def span(self) -> _Span:
        return _Span(self._X, self.variances)

    @cached_property
    def gradient(self) -> Floats:
        """(rank,) of the log-likelihood, along the `span`. The prior keeps it from 0."""
        return self.residuals @ self._X @ self.span.root

    @cached_property
    def _span_with_groups(self) -> _Span:
        return _Span(np.hstack([self._X, np.eye(len(self._groups.sizes))[self._groups.numbers]]), self.variances)

    def test(self, columns: Floats, given: Floats | None = None) -> Result:
        """Whether columns (n, k) tell more of the label than the fit's own and the ``given`` ones do.

        Few cases inflate either the score statistic or the likelihood ratio, so the lesser counts.
        """
        is_within = self._groups.are_few and self._groups.vary_within(columns).all()
        is_lone = columns.shape[1] == 1 and given is None and not is_within
        added = self._added_by_word(columns[:, 0]) if is_lone else None
        added = added or self._added(columns, given, self._span_with_groups if is_within else self.span)
        if not (score := float(added.gradient @ added.gradient)):
            return Result()
        ratio, size = self._likelihood_ratio(added.rows, np.dot(added.columns, added.gradient), score)
        statistic = min(score, ratio) * (1 if is_within else self._independent_share(added))
        p = chdtrc(len(added.gradient), statistic)
        return Result(math.log(p) if p > 1e-300 else -statistic / 2, statistic, math.copysign(size, added.sign))

    def _added(self, columns: Floats, given: Floats | None, span: _Span) -> _Added:
        scale, width = float((self.variances @ columns**2).mean()), columns.shape[1]
        new = span.beyond(columns if given is None else np.vstack([columns.T, given.T]).T)
        if given is not None:
            new = _Span(new[:, width:], self.variances, scale).beyond(new[:, :width])
        sign, new = float(new[:, 0] @ self.residuals), np.dot(new, _Span(new, self.variances, scale).root)
        return _Added(slice(None), new, new.T @ self.residuals, sign)

    def _added_by_word(self, column: Floats) -> _Added | None:
        """The same from only the rows in which a column is not 0, if those hold most of what it adds.

        More rows show more links, so a test of each on all rows would take a time that grows with their square.
        """
        if 2 * len(rows := np.flatnonzero(column != 0)) > len(column):
            return None
        values, X, root = column[rows], self._X.T.take(rows, axis=1), self.span.root
        weighted = values * self.variances[rows]
        whole, shared = weighted @ values, X @ weighted @ root
        if 2 * (variance := whole - shared @ shared) <= whole + 1e-12:
            return None
        new, gradient = values - root @ shared @ X, values @ self.residuals[rows] - shared @ self.gradient
        return _Added(rows, new[:, None] / math.sqrt(variance), np.array([gradient / math.sqrt(variance)]), gradient)

    def _moments(self, scores: Floats) -> tuple[Floats, Floats]:
        """The residuals and the variances (n,), which are 0 where the label is unknown."""
        chances = expit(scores) * self._known
        return self._y - chances, chances * (1 - chances)

    def _likelihood_ratio(self, rows: Ints | slice, moves: Floats, score: float) -> tuple[float, float]:
        """Twice the most that the log-likelihood gains as some rows' scores move so, and the moves' deviation then.

        Over all rows, its slope and its curvature start at ``score``. The other rows move little: a parabola serves.
        """
        y, residuals, variances, squares = self._y[rows], self.residuals[rows], self.variances[rows], moves**2
        chances, longest, step = y - residuals, LONGEST_STEP / max(float(np.abs(moves).max()), 1e-12), 0.0
        curvature = float(squares @ variances)
        other_slope, other_curvature = score - float(moves @ residuals), max(score - curvature, 0)
        slope = bend = score
        for _ in range(NEWTON_STEPS):
            change = min(max(slope / max(bend, 1e-12), -longest), longest)
            step += change
            odds = chances * np.exp(step * moves)
            totals = 1 - chances + odds
            if change * slope < SETTLED:
                break
            moved = odds / totals
            slope = float(moves @ (y - moved)) + other_slope - step * other_curvature
            bend = float(squares @ (moved * (1 - moved))) + other_curvature
        gain = step * (moves @ y + other_slope - step * other_curvature / 2) - np.log(totals).sum()
        return max(2 * float(gain), 0), step * math.sqrt(squares.sum() / len(self._y) * score / curvature)

    def _independent_share(self, added: _Added) -> float:
        """At most 1: the evidence of the groups' sums of the gradient, over that of its single rows."""
        if self._groups.are_single:
            return 1.0
        parts, numbers = added.columns * self.residuals[added.rows, None], self._groups.numbers[added.rows]
        sums = np.array([np.bincount(numbers, part) for part in parts.T], dtype=float).T
        return min(_hotelling(sums, len(self._groups.sizes)) / max(_hotelling(parts, len(self._y)), 1e-12), 1.0)


def _gram(columns: Floats, variances: Floats) -> Floats:
    weighted = columns.T * np.sqrt(variances)
    return weighted @ weighted.T


def _hotelling(parts: Floats, m: int) -> float:
    """Hotelling's test that m independent parts have the mean 0, as Bartlett's χ². Parts (m, k) of 0 may be lacking."""
    k, total = parts.shape[1], np.ones(len(parts)) @ parts
    explained = float(total @ np.linalg.solve(parts.T @ parts + 1e-9 * np.eye(k), total)) / m
    # Parts that all agree are no surer than as many tossed coins that do.
    return min(-max(m - k / 2 - 1, 0) * math.log(max(1 - explained, 1e-12)), m * math.log(4)) if m > k else 0.0
