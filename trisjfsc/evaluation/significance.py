"""Whether differences between methods are more than chance: over the splits of one set, and over many sets."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from trisjfsc.data.arrays import Floats
from trisjfsc.data.notebook import result_html
from trisjfsc.data.spelling import counted
from trisjfsc.tuning.splits import TRAIN_SHARE

ALPHA = 0.05
ROUNDING = 12  # decimals; sums that were taken in another order still tie


@dataclass(frozen=True, eq=False, repr=False)
class Friedman:
    """Friedman's test that all methods are alike, with Nemenyi's test of each pair.

    Attributes
    ----------
    statistic, pvalue : χ², corrected for ties, and its p-value. NaN without two methods and a data set.
    ranks : Each method's mean rank over the data sets, best first.
    critical_difference : Two mean ranks that lie further apart differ at the level ``alpha``.
    n_sets : The data sets behind the ranks.
    left_out : The methods that failed on some set, and so have no rank.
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
        if (ranks.nunique(axis="columns") == 1).all():
            statistic, pvalue = 0.0, 1.0
        elif n_methods == 2:  # SciPy asks for three; for two, the statistic compares wins with losses
            statistic, pvalue = stats.chisquare((ranks == 1).sum())
        else:
            statistic, pvalue = stats.friedmanchisquare(*ranks.to_numpy().T)
    means, left_out = ranks.mean().dropna().sort_values(kind="stable"), gains.columns.difference(complete.columns)
    return Friedman(float(statistic), float(pvalue), means, difference, n_sets, alpha, tuple(left_out))


def rank_rows(gains: pd.DataFrame) -> pd.DataFrame:
    """Within each row, 1 for the highest. Ties share the mean of their ranks."""
    return gains.round(ROUNDING).rank(axis="columns", ascending=False)


def corrected_t(differences: ArrayLike, held_out_ratio: float = 1 / TRAIN_SHARE - 1) -> tuple[float, float]:
    """The 95% margin of a mean difference between paired random splits, and its two-sided p-value.

    The splits share rows, so their variance gets Nadeau and Bengio's correction (Machine Learning 52, 2003), with
    the ratio of held-out to training rows. Both are NaN if the splits show no spread to judge a difference by.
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


@cache
def _studentized_range(alpha: float, n_methods: int) -> float:
    return float(stats.studentized_range.ppf(1 - alpha, n_methods, np.inf))
