"""Whether differences between methods are more than chance: over the splits of one set, and over many sets.

Random splits share rows, so the paired t-test has Nadeau and Bengio's correction (Machine Learning 52, 2003): the
variance of the mean over s splits is multiplied by 1 + s × held-out rows / training rows. It and Wilcoxon's test over
the sets get Holm's correction over the methods. One split has no t-test.

Friedman's p is the chance of rank sums as uneven as these, if each set's ranks, ties included, fell to the methods at
random. It is exact where the cases can be listed, and otherwise from 99,999 shuffles. Nemenyi's critical difference is
the tabled one (Demšar, JMLR 7, 2006), and parts methods only if that p is below the level.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.notebook import result_html
from trisjfsc.data.spelling import counted

Ranks: TypeAlias = tuple[tuple[int, ...], ...]  # a row for each data set

ALPHA = 0.05
ROUNDING = 12  # decimals; sums that were taken in another order still tie
EXACT_CASES = 300_000  # listed for one data set, at most, by Friedman's exact test; a fraction of a second
SHUFFLES = 99_999  # in its place; they give p = 0.05 to within 0.002


@dataclass(frozen=True, eq=False, repr=False)
class Friedman:
    """Friedman's test that all methods are alike, with Nemenyi's test of each pair.

    Attributes:
        statistic: Friedman's χ², corrected for ties. NaN without two methods and a data set.
        pvalue: Its chance, if the methods are alike.
        ranks: Each method's mean rank over the data sets, best first.
        critical_difference: Two mean ranks that lie further apart differ at the level `alpha`.
        n_sets: The data sets behind the ranks.
        left_out: The methods that failed on some set, and so have no rank.
    """

    statistic: float
    pvalue: float
    ranks: pd.Series
    critical_difference: float
    n_sets: int
    alpha: float = ALPHA
    left_out: tuple[str, ...] = ()

    def __repr__(self) -> str:
        sizes = f"{counted(len(self.ranks), 'method')} on {counted(self.n_sets, 'data set')}"
        return f"<Friedman: {sizes}, p = {self.pvalue:.3g}, critical difference {self.critical_difference:.3g}>"

    def _repr_html_(self) -> str:
        return result_html(self, self.ranks.to_frame("mean rank"), index=True)

    @property
    def groups(self) -> list[list[str]]:
        """The largest groups of methods that the tests cannot tell apart."""
        reach = self.critical_difference if self.pvalue < self.alpha else math.inf
        groups: list[list[str]] = []
        for rank in self.ranks:
            group = list(self.ranks.index[self.ranks.between(rank, rank + reach)])
            if len(group) > 1 and not (groups and set(group) <= set(groups[-1])):
                groups.append(group)
        return groups


def friedman(gains: pd.DataFrame, alpha: float = ALPHA) -> Friedman:
    """From one row a data set and one column a method, higher for better. A column with NaN is left out."""
    complete = gains.dropna(axis="columns")
    ranks = rank_rows(complete)
    n_sets, n_methods = ranks.shape
    statistic = pvalue = difference = math.nan
    if n_methods > 1 and n_sets:
        difference = _studentized_range(alpha, n_methods) * math.sqrt(n_methods * (n_methods + 1) / (12 * n_sets))
        statistic, pvalue = _friedman_test(ranks.to_numpy())
    means, left_out = ranks.mean().dropna().sort_values(kind="stable"), gains.columns.difference(complete.columns)
    return Friedman(float(statistic), float(pvalue), means, difference, n_sets, alpha, tuple(left_out))


def rank_rows(gains: pd.DataFrame) -> pd.DataFrame:
    """Within each row, 1 for the highest. Ties share the mean of their ranks."""
    return gains.round(ROUNDING).rank(axis="columns", ascending=False)


def corrected_t(differences: ArrayLike, held_out_ratio: float) -> tuple[float, float]:
    """The 95% margin of a mean difference between paired random splits, and its two-sided p-value.

    ``held_out_ratio`` is that of held-out to training rows. Both are NaN if the splits show no spread to judge by.
    """
    values = np.asarray(differences, dtype=float).round(ROUNDING)
    values = values[~np.isnan(values)]
    if len(values) < 2 or not np.ptp(values):
        return (0.0, 1.0) if len(values) > 1 and not values.any() else (math.nan, math.nan)
    error, freedom = math.sqrt(values.var(ddof=1) * (1 / len(values) + held_out_ratio)), len(values) - 1
    return float(stats.t.isf(ALPHA / 2, freedom) * error), float(2 * stats.t.sf(abs(values.mean()) / error, freedom))


def signed_rank(differences: ArrayLike) -> float:
    """Wilcoxon's two-sided p-value, for differences between independent data sets."""
    values = np.asarray(differences, dtype=float).round(ROUNDING)
    if len(values) < 2:
        return math.nan
    return float(stats.wilcoxon(values[values != 0]).pvalue) if np.count_nonzero(values) > 1 else 1.0


def holm(pvalues: ArrayLike) -> Floats:
    """Holm's adjusted p-values of a family of tests. NaN stands for a test that could not be made."""
    values = np.array(pvalues, dtype=float)
    order = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    values[order] = np.minimum(np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1)), 1)
    return values


def verdict(gain: float, pvalue: float) -> str:
    """ "better", "worse" or "within noise"; "" if there was no test."""
    if math.isnan(pvalue):
        return ""
    return "within noise" if pvalue >= ALPHA else "better" if gain > 0 else "worse"


def _friedman_test(ranks: Floats) -> tuple[float, float]:
    """Of ranks (sets, methods). The χ² distribution would not serve: on a few sets its p-values are far too small."""
    n_methods = ranks.shape[1]
    centred = np.rint(2 * ranks - (n_methods + 1)).astype(int)  # doubled, so that shared ranks are whole numbers
    if not centred.any():
        return 0.0, 1.0
    spread = np.square(centred.sum(axis=0)).sum()
    rows = tuple(sorted(tuple(sorted(row)) for row in centred.tolist()))
    statistic = (n_methods - 1) * spread / np.square(centred).sum()
    if exact := _exact_spreads(rows):
        spreads, chances = exact
        return statistic, min(chances[spreads >= spread].sum(), 1.0)
    return statistic, (1 + np.count_nonzero(_shuffled_spreads(rows) >= spread)) / (1 + SHUFFLES)


@lru_cache(16)  # the metrics and conditions of one comparison mostly have the same ties
def _exact_spreads(rows: Ranks) -> tuple[Ints, Floats] | None:
    """The squared length of the methods' rank sums, with its chances over all orders of the rows; None if too many."""
    n_methods = len(rows[0])
    sums, chances = np.zeros((1, n_methods), dtype=int), np.ones(1)
    for row in rows:
        if len(sums) * math.factorial(n_methods) > EXACT_CASES:
            return None
        orders = np.array(list(set(permutations(row))))
        # The methods are interchangeable, so sums that differ only in their order are one case.
        added = np.sort(sums[:, None] + orders).reshape(-1, n_methods)
        sums, case = np.unique(added, axis=0, return_inverse=True)
        chances = np.bincount(case, np.repeat(chances / len(orders), len(orders))).astype(float)
    return np.square(sums).sum(axis=1), chances


@lru_cache(16)
def _shuffled_spreads(rows: Ranks) -> Ints:
    rng = np.random.default_rng(0)
    return np.square(sum(rng.permuted(np.tile(row, (SHUFFLES, 1)), axis=1) for row in rows)).sum(axis=1)


@cache
def _studentized_range(alpha: float, n_methods: int) -> float:
    return float(stats.studentized_range.ppf(1 - alpha, n_methods, np.inf))
