"""Values that are not measurements: codes such as −999, and values absurdly far from all others."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense, extremes
from trisjfsc.data.spelling import counted, listing, number_text

_NINES = [10.0**digits - short for digits in range(2, 13) for short in (1, 0.1, 0.01)]  # 99, 99.9, 99.99, 999, …
_SURVEY = [777, 888, 997, 998, 7777, 8888, 9997, 9998]
_LIMITS = [2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1]  # of integer types
SENTINELS = np.array([-9, *(sign * code for code in (*_NINES, *_SURVEY, *_LIMITS) for sign in (1, -1))])

# Gaps are counted in ranges of the column's other values.
SENTINEL_GAPS = (2, 5)  # below and above; prices of 99 and 999 are common, and measurements of −99 are not
WILD_GAP = 50  # heavy tails stay well inside this
MOST_WILD = 0.2  # of a column's cells; more are a second group of measurements
LEAST_VARIED = 8  # cells that must differ from a column's usual value before its range means anything
NO_LIMIT = 1e300  # finite, so that it can be stored


class WildValuesWarning(UserWarning):
    """Some values are not measurements, and count as missing."""


@dataclass(frozen=True, eq=False)
class WildValues:
    """Which values of each feature count as missing, and what takes their place.

    Attributes
    ----------
    limits : ndarray of shape (2, n_features)
        Any value at or below the first, or at or above the second, is wild.
    sentinel_limits : ndarray of shape (2, n_features)
        The same, but nearer, for the values in ``SENTINELS``.
    fill : ndarray of shape (n_features,)
        The mean of the other values.
    """

    limits: Floats
    sentinel_limits: Floats
    fill: Floats

    @classmethod
    def of(cls, X: Matrix) -> Self:
        """Learn from features (n, d), dense or sparse, in which NaN is missing."""
        X = sparse.csc_array(X) if sparse.issparse(X) else X
        (low, high), fill = extremes(X), _means(X)
        varied = np.minimum(_count_unlike(X, low), _count_unlike(X, high))
        found = np.outer([-np.inf, np.inf], np.ones(X.shape[1]))
        for feature in np.flatnonzero(_may_be_wild(X, low, high)):
            values = dense(X[:, [feature]]).ravel()
            values = values[~np.isnan(values)]
            tame = values[_is_measurement(values)]
            if len(tame) < len(values):
                low[feature], high[feature], fill[feature] = tame.min(), tame.max(), tame.mean()
                wild = values[~np.isin(values, SENTINELS)]
                found[0, feature] = wild.max(where=wild < tame.min(), initial=-np.inf)
                found[1, feature] = wild.min(where=wild > tame.max(), initial=np.inf)
                varied[feature] = _count_varied(tame)
        low, high = np.nan_to_num(low), np.nan_to_num(high)
        # A range that rests on a few cells says little about new rows.
        reach = np.where(varied >= LEAST_VARIED, WILD_GAP, WILD_GAP**2) * (high - low)
        reach[high == low] = NO_LIMIT
        limits = np.array([np.maximum(low - reach, found[0]), np.minimum(high + reach, found[1])])
        return cls(limits, _sentinel_limits(low, high), fill)

    def cells(self, X: Matrix) -> tuple[Ints, Ints]:
        """The rows and the columns of the wild cells in features (n, d)."""
        lower = np.maximum(self.limits[0], self.sentinel_limits[0])
        upper = np.minimum(self.limits[1], self.sentinel_limits[1])
        if sparse.issparse(X):
            stored = sparse.coo_array(X)
            far = (stored.data <= lower[stored.col]) | (stored.data >= upper[stored.col])
            rows, columns, values = stored.row[far], stored.col[far], stored.data[far]
        else:
            rows, columns = np.nonzero((lower >= X) | (upper <= X))
            values = X[rows, columns]
        wild = np.isin(values, SENTINELS) | (values <= self.limits[0, columns]) | (values >= self.limits[1, columns])
        wild &= values != 0  # as a sparse matrix does not store it
        return rows[wild], columns[wild]

    def replace(self, X: Matrix) -> Matrix:
        """Features (n, d) with ``fill`` in the wild cells. They are copied only if there are any."""
        rows, columns = self.cells(X)
        if len(rows):
            X = sparse.csr_array(X, copy=True) if sparse.issparse(X) else X.copy()
            X[rows, columns] = self.fill[columns]
        return X

    def describe(self, X: Matrix, names: Sequence[str] | None = None) -> str:
        """A sentence that names the wild values in features (n, d) and their features, or "" if there are none."""
        rows, columns = self.cells(X)
        if not len(rows):
            return ""
        values, counts = np.unique(
            (sparse.csr_array(X) if sparse.issparse(X) else X)[rows, columns], return_counts=True
        )
        commonest = [number_text(value) for value in values[np.argsort(-counts, kind="stable")]]
        features = [f"x{column}" if names is None else names[column] for column in np.unique(columns)]
        return (
            f"{counted(len(rows), 'cell')} with a code or a wild value instead of a measurement, taken as missing: "
            f"{listing(commonest, 3)}, in {listing(features)}."
        )

    def warn(self, X: Matrix, names: Sequence[str] | None = None) -> None:
        if sentence := self.describe(X, names):
            warnings.warn(sentence, WildValuesWarning, stacklevel=3)

    def to_array(self) -> Floats:
        """All that was learned, of shape (5, n_features)."""
        return np.vstack([self.limits, self.sentinel_limits, self.fill])

    @classmethod
    def from_array(cls, array: Floats) -> Self:
        return cls(array[:2], array[2:4], array[4])


def _sentinel_limits(low: Floats, high: Floats) -> Floats:
    """Among values that are never negative, −99 and the codes below it need no gap."""
    below, above = (np.where(high > low, gap * (high - low), NO_LIMIT) for gap in SENTINEL_GAPS)
    return np.array([np.where(low >= 0, np.maximum(low - below, -99), low - below), high + above])


def _is_measurement(values: Floats) -> Bools:
    """Which of one column's known values are neither sentinels nor wild."""
    coded = np.isin(values, SENTINELS)
    others = values[~coded]
    tame = coded.copy()
    tame[~coded] = _is_near(others)
    if not len(others):
        return tame
    measured = tame & ~coded
    while True:
        lower, upper = _sentinel_limits(values[measured].min(), values[measured].max())
        joining = coded & ~measured & (values > lower) & (values < upper)
        if not joining.any():
            return measured
        measured |= joining


def _is_near(values: Floats) -> Bools:
    """The bulk around the median, and all values that a chain of ordinary gaps joins to it."""
    everything = np.ones(len(values), dtype=bool)
    if len(values) == 0:
        return everything
    order = np.argsort(np.abs(values - np.median(values)), kind="stable")
    outward = values[order]
    low, high = np.minimum.accumulate(outward)[:-1], np.maximum.accumulate(outward)[:-1]
    gaps = np.maximum(outward[1:] - high, low - outward[1:])
    inside = np.arange(1, len(values))
    varied = np.cumsum(outward != outward[0])[:-1]
    outside = len(values) - inside
    # In a column of mostly zeros, the few other values are the measurements.
    breaks = (gaps >= WILD_GAP * (high - low)) & (varied >= LEAST_VARIED) & (outside <= MOST_WILD * (varied + outside))
    if breaks.any():
        everything[order[breaks.argmax() + 1 :]] = False
    return everything | (values == 0)


def _may_be_wild(X: Matrix, low: Floats, high: Floats) -> Bools:
    """A quick test that passes over most columns: a code at one end, or distinct values crowded together."""
    crowd = (high - low) / WILD_GAP
    if sparse.issparse(X):
        columns = np.repeat(np.arange(X.shape[1]), np.diff(X.indptr))
        crowded = np.bincount(columns, np.abs(X.data) <= crowd[columns], X.shape[1]) >= LEAST_VARIED
        crowded |= np.diff(X.indptr) > X.shape[0] / 2
    else:
        sample = np.sort(X[:: max(len(X) // 100, 1)], axis=0)  # NaN comes last
        centre = sample[(~np.isnan(sample)).sum(axis=0) // 2, np.arange(X.shape[1])]
        varied = centre != X
        near = ((centre - crowd <= X) & (centre + crowd >= X) & varied).sum(axis=0)
        crowded = (near >= LEAST_VARIED) & (near >= (varied & ~np.isnan(X)).sum(axis=0) / 2)
    return crowded | np.isin(low, SENTINELS) | np.isin(high, SENTINELS)


def _count_varied(values: Floats) -> int:
    return int(min((values != values.min()).sum(), (values != values.max()).sum()))


def _count_unlike(X: Matrix, values: Floats) -> Ints:
    """How many known cells of each column differ from its entry in ``values``."""
    if not sparse.issparse(X):
        return ((values > X) | (values < X)).sum(axis=0)
    stored = np.diff(X.indptr)
    columns = np.repeat(np.arange(X.shape[1]), stored)
    unlike = np.bincount(columns, np.abs(X.data - values[columns]) > 0, X.shape[1])
    return unlike.astype(int) + (X.shape[0] - stored) * (values != 0)


def _means(X: Matrix) -> Floats:
    """Of each column's known values; 0 if it has none."""
    if not sparse.issparse(X):
        known = ~np.isnan(X)
        return X.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    columns = np.repeat(np.arange(X.shape[1]), np.diff(X.indptr))
    known = X.shape[0] - np.bincount(columns, np.isnan(X.data), X.shape[1])
    return np.bincount(columns, np.nan_to_num(X.data), X.shape[1]) / np.maximum(known, 1)
