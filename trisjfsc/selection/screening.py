"""Rough p-values of all variables and pairs at once, so that only the promising ones need the exact test."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import chdtri

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.selection.logistic import LabelFit
from trisjfsc.selection.widening import NEGLIGIBLE, Effect, Widened

MOST_PAIRED = 400  # plain columns. The work grows with their square


class Screen:
    """Score tests that take a term's columns one by one, and ignore the groups.

    Args:
        deviations: (n, c) the labels less their means. Of too many columns, those that go most with one are paired.

    Attributes:
        paired: The variables that are tried in pairs.
    """

    def __init__(self, widened: Widened, deviations: Floats) -> None:
        self._widened = widened
        terms = [term for each in widened.terms for term in each]
        self._owners = np.repeat(np.arange(len(widened.terms)), list(map(len, widened.terms)))
        self._terms = _membership(terms, widened.width)
        kinds = np.array([(len(term), len(each)) for each in widened.terms for term in each]).reshape(-1, 2)
        self._kinds, self._kind_of_term = np.unique(kinds, axis=0, return_inverse=True)

        spread = np.maximum(np.linalg.norm(deviations, axis=0), 1e-12)
        strengths = np.abs(widened.times(deviations / spread)).max(axis=1)
        plain = widened.plain
        fitting = [
            at for at, columns in enumerate(plain) if 0 < len(columns) <= 12 and columns[0] < widened.dense_width
        ]
        fitting = sorted((at for at in fitting if not widened.is_word[at]), key=lambda at: -strengths[plain[at]].max())
        ends = np.cumsum([len(plain[at]) for at in fitting])
        self.paired = np.sort(np.array(fitting, dtype=int)[ends <= MOST_PAIRED])
        self.are_all_paired = len(self.paired) == len(fitting)
        self.n_pairs = len(self.paired) * (len(self.paired) - 1) // 2
        self._widths = np.array([len(plain[at]) for at in self.paired], dtype=int)
        self._plain = widened.matrix(np.array([column for at in self.paired for column in plain[at]], dtype=int))
        self._squares = np.square(self._plain)

    def statistics(self, fit: LabelFit) -> Floats:
        """(width,) each column's χ², given the fit."""
        basis = fit.span.columns @ fit.span.root
        products = self._widened.times(np.column_stack([fit.residuals, basis * fit.variances[:, None]]))
        whole, shared = self._widened.times(fit.variances[:, None], squared=True)[:, 0], products[:, 1:]
        return _ratio(products[:, 0] - shared @ fit.gradient, whole, (shared**2).sum(axis=1))

    def decoy_statistics(self, fits: Sequence[LabelFit], donors: Ints) -> Floats:
        """(width, c) the same for shuffled columns, which share next to nothing with a fit but its intercept."""
        n = len(donors)
        moved = sparse.csr_array((np.ones(n), (donors, np.arange(n))), (n, n))
        moments = moved @ np.array([*(fit.residuals for fit in fits), *(fit.variances for fit in fits)]).T
        variances = moments[:, len(fits) :]
        gradients, sums = np.hsplit(self._widened.times(moments), 2)
        return _ratio(gradients, self._widened.times(variances, squared=True), sums**2 / variances.sum(axis=0))

    def variables(self, statistics: Floats, cuts: Floats) -> list[Effect]:
        """Those whose p-value may be below their cut, the most promising first."""
        sums, excess = self._terms @ statistics, np.zeros(len(self._owners))
        term_cuts = cuts[self._owners]
        for cut in np.unique(cuts[cuts > 0]):
            bars = chdtri(self._kinds[:, 0], np.minimum(cut / self._kinds[:, 1], 0.5))
            np.copyto(excess, sums - bars[self._kind_of_term], where=term_cuts == cut)
        passing = np.flatnonzero(excess > 0)
        return [(at,) for at in dict.fromkeys(self._owners[passing[np.argsort(-excess[passing])]].tolist())]

    def pairs(self, fit: LabelFit, cut: float, donors: Ints | None = None) -> list[Effect]:
        """The same for pairs, or for those of the shuffled columns."""
        if not (self.n_pairs and cut):
            return []
        plain, moments = self._plain, (fit.residuals, fit.variances)
        residuals, variances = moments if donors is None else (np.bincount(donors, each, len(each)) for each in moments)
        gradients = plain.T @ (plain * residuals.astype(np.float32)[:, None])
        squares = self._squares * np.sqrt(variances, dtype=np.float32)[:, None]
        statistics, starts = _ratio(gradients, squares.T @ squares, 0), np.cumsum(self._widths) - self._widths
        sums = np.add.reduceat(np.add.reduceat(statistics, starts), starts, axis=1)
        widths, kinds = np.unique(self._widths, return_inverse=True)
        excess = np.triu(sums - chdtri(np.outer(widths, widths), min(cut, 0.5))[np.ix_(kinds, kinds)], 1)
        passing = np.argwhere(excess > 0)[np.argsort(-excess[excess > 0])]
        return list(map(tuple, self.paired[passing].tolist()))


def _ratio(gradients: Floats, whole: Floats, shared: Floats | float) -> Floats:
    variances = whole - shared
    return gradients**2 / np.where(variances > NEGLIGIBLE * whole + 1e-12, variances, np.inf)


def _membership(columns: Sequence[Ints], width: int) -> sparse.csr_array:
    places = np.concatenate([np.zeros(0, dtype=int), *columns])
    starts = np.cumsum([0, *map(len, columns)])
    return sparse.csr_array((np.ones(len(places)), places, starts), (len(columns), width))
