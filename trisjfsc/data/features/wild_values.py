"""Values that would squeeze a feature's others together: codes such as −999, and values very far from the rest.

`Preparation`, and every estimator with `scale=True`, prevents that in training rows and in new ones. Distances are
counted in ranges of the column's *bulk*, which is its values without the following.

- A **sentinel** counts as missing. It is a code, with either sign: 99, 999, 999.9 and longer runs of nines; 777, 888,
  997, 998 and their four-digit forms; the limit of an integer type; or −9. It lies 2 ranges below the measurements or 5
  above. A code of −99 or less needs no gap if no measurement is negative.
- A **far value** lies beyond a gap of 50 ranges, if such values are at most a fifth of the cells that differ from the
  median, and at least eight others do. It is *tamed*: drawn to within 2 ranges of the bulk, in its order.

At a distance e past a knee, a value is put at 2t / (2 + t), where t = log(1 + e); that has slope 1 at the knee. The
knee is the bulk's edge if training had far values on that side. Otherwise it lies 2 ranges out, or 50 if fewer than
eight cells varied.

Eight or more far values on one side are a second group of measurements. Fewer may be slips: they and the sentinels are
the *wild values*, which a data set's notes name, or for other input a `WildValuesWarning`. `Dataset.X` and the
downloads keep all values as read. A code among the measurements, such as 0 or −1 for an age, cannot be told from them.
"""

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

SENTINEL_GAPS = (2, 5)  # below and above; prices of 99 and 999 are common, and measurements of −99 are not
FAR_GAP = 50  # heavy tails stay well inside this
STRAIGHT_REACH = 2  # new values up to this far from the bulk are left as they are
TAMED_REACH = 2  # all values beyond are drawn into this much more
MOST_FAR = 0.2  # of a column's cells; more belong to the bulk
LEAST_VARIED = 8  # cells that must differ from a column's usual value before their range means anything
NO_LIMIT = 1e300  # finite, so that it can be stored


class WildValuesWarning(UserWarning):
    """Some values are codes for a missing measurement, or lie alone and very far from all others."""


@dataclass(frozen=True, eq=False)
class WildValues:
    """Which values of each feature are wild, and how they are tamed.

    Attributes:
        limits: (2, d) any value at or below the first, or at or above the second, is wild.
        sentinel_limits: (2, d) the same, but nearer, for the values in `SENTINELS`.
        fill: (d,) the mean of the tamed values.
        taming: (3, d) the lower and the upper knee, and the bulk's range. With None, as in a model file of version 2,
            every wild value becomes the mean.
    """

    limits: Floats
    sentinel_limits: Floats
    fill: Floats
    taming: Floats | None

    @classmethod
    def of(cls, X: Matrix) -> Self:
        """Learn from features (n, d), dense or sparse, in which NaN is missing."""
        X = sparse.csc_array(X) if sparse.issparse(X) else X
        (low, high), fill = np.nan_to_num(extremes(X)), _means(X)
        varied = np.minimum(_count_unlike(X, low), _count_unlike(X, high))
        learned = np.vstack([_limits(low, high, varied), _sentinel_limits(low, high), fill, _taming(low, high, varied)])
        for feature in np.flatnonzero(_may_be_wild(X, low, high)):
            values = dense(X[:, [feature]]).ravel()
            if (column := _learned_column(values[~np.isnan(values)])) is not None:
                learned[:, feature] = column
        return cls.from_array(learned)

    def cells(self, X: Matrix) -> tuple[Ints, Ints]:
        """The rows and the columns of the wild cells in features (n, d)."""
        columns, block = self._reaching(X, self.limits, self.sentinel_limits)
        rows, places = np.nonzero(self.is_sentinel(block, columns) | self._is_far(block, columns))
        return rows, columns[places]

    def replace(self, X: Matrix) -> Matrix:
        """Features (n, d) with the sentinels filled in and the far values tamed. Copied only if there are any."""
        far = self.limits if self.taming is None else self.taming[:2]
        columns, block = self._reaching(X, far, self.sentinel_limits)
        missing = self.is_sentinel(block, columns)
        if self.taming is None:
            missing |= self._is_far(block, columns)
        else:
            block = _tamed(block, *self.taming[:, columns])
        return _with_columns(X, columns, np.where(missing, self.fill[columns], block))

    def untamed(self, values: Floats, features: int | slice) -> Floats:
        """What tamed values of some features stand for."""
        if self.taming is None:
            return values
        lower, upper, span = self.taming[:, features]
        inside = np.clip(values, lower, upper)
        reach = np.minimum(np.abs(values - inside) / span, 0.99 * TAMED_REACH)  # added noise can carry a value past it
        return inside + np.sign(values - inside) * span * np.expm1(TAMED_REACH * reach / (TAMED_REACH - reach))

    def describe(self, X: Matrix, names: Sequence[str] | None = None) -> str:
        """Sentences that name the wild values in features (n, d) and their features, or "" if there are none."""
        rows, columns = self.cells(X)
        if not len(rows):
            return ""
        values = (sparse.csr_array(X) if sparse.issparse(X) else X)[rows, columns]
        missing = self.is_sentinel(values, columns) | (self.taming is None)
        kinds = {
            "with a code instead of a measurement, taken as missing": missing,
            "very far from all others, drawn nearer with their order kept": ~missing,
        }
        return " ".join(
            f"{counted(int(cells.sum()), 'cell')} {kind}: {_named(values[cells], columns[cells], names)}."
            for kind, cells in kinds.items()
            if cells.any()
        )

    def warn(self, X: Matrix, names: Sequence[str] | None = None) -> None:
        if sentence := self.describe(X, names):
            warnings.warn(sentence, WildValuesWarning, stacklevel=3)

    def to_array(self) -> Floats:
        """All that was learned, of shape (8, n_features); without ``taming``, (5, n_features)."""
        return np.vstack([self.limits, self.sentinel_limits, self.fill, *([] if self.taming is None else self.taming)])

    @classmethod
    def from_array(cls, array: Floats) -> Self:
        """What ``to_array`` gave. Raises ValueError for an array that it cannot have given."""
        if len(array) not in (5, 8) or (array[7:] <= 0).any():
            raise ValueError("no rule for wild values")
        return cls(array[:2], array[2:4], array[4], array[5:] if len(array) == 8 else None)

    def is_sentinel(self, values: Floats, columns: Ints) -> Bools:
        """For values of these features."""
        return np.isin(values, SENTINELS) & _is_outside(values, self.sentinel_limits[:, columns])

    def _is_far(self, values: Floats, columns: Ints) -> Bools:
        """A zero is a common way to write "none", so it is tamed like any value, but is never wild."""
        return _is_outside(values, self.limits[:, columns]) & (values != 0)

    @staticmethod
    def _reaching(X: Matrix, *limits: Floats) -> tuple[Ints, Floats]:
        """The columns that reach any of the limits (2, d), and their values as a dense block."""
        ends = np.array(extremes(X)) if X.shape[0] else np.empty((0, X.shape[1]))
        columns = np.flatnonzero(np.any([_is_outside(ends, each) for each in limits], axis=(0, 1)))
        return columns, dense((sparse.csr_array(X) if sparse.issparse(X) else X)[:, columns])


def _is_outside(values: Floats, limits: Floats) -> Bools:
    return (values <= limits[0]) | (values >= limits[1])


def _tamed(values: Floats, lower: Floats, upper: Floats, span: Floats) -> Floats:
    inside = np.clip(values, lower, upper)
    t = np.log(span + np.abs(values - inside)) - np.log(span)  # their quotient could overflow
    return inside + np.sign(values - inside) * span * TAMED_REACH * t / (TAMED_REACH + t)


def _with_columns(X: Matrix, columns: Ints, block: Floats) -> Matrix:
    if not len(columns):
        return X
    if not sparse.issparse(X):
        X = X.copy()
        X[:, columns] = block
        return X
    order = np.arange(X.shape[1])
    order[columns] = X.shape[1] + np.arange(len(columns))
    return sparse.hstack([sparse.csr_array(X), sparse.csr_array(block)], format="csr")[:, order]


def _named(values: Floats, columns: Ints, names: Sequence[str] | None) -> str:
    values, counts = np.unique(values, return_counts=True)
    commonest = [number_text(value) for value in values[np.argsort(-counts, kind="stable")]]
    features = [f"x{column}" if names is None else names[column] for column in np.unique(columns)]
    return f"{listing(commonest, 3)}, in {listing(features)}"


def _learned_column(values: Floats) -> Floats | None:
    """One column of ``WildValues.to_array``, from a feature's known values. None if all belong to the bulk."""
    coded = np.isin(values, SENTINELS)
    if coded.all():
        return None
    others = values[~coded]
    near = _is_near(others)
    bulk = _with_near_codes(others[near], values[coded])
    if len(bulk) == len(values):
        return None
    low, high, varied = bulk.min(), bulk.max(), _count_varied(bulk)
    below, above = others[~near & (others < low)], others[~near & (others > high)]
    groups = [side[_is_near(side)] for side in (below, above) if len(side) >= LEAST_VARIED]
    measured = _with_near_codes(np.concatenate([others[near], *groups]), values[coded])
    least, most = measured.min(), measured.max()
    lower, upper = _limits(least, most, varied)
    limits = below.max(where=below < least, initial=lower), above.min(where=above > most, initial=upper)
    sentinel_limits = _sentinel_limits(least, most)
    taming = _taming(low, high, varied)
    taming[:2] = np.where([len(below), len(above)], [low, high], taming[:2])
    kept = values[~(coded & _is_outside(values, sentinel_limits))]
    return np.array([*limits, *sentinel_limits, _tamed(kept, *taming).mean(), *taming])


def _widened(low: Floats, high: Floats, reach: Floats) -> Floats:
    reach = np.where(high > low, reach * (high - low), NO_LIMIT)
    return np.array([low - reach, high + reach])


def _limits(low: Floats, high: Floats, varied: Ints | int) -> Floats:
    """A range that rests on a few cells says little about new rows."""
    return _widened(low, high, np.where(varied >= LEAST_VARIED, FAR_GAP, FAR_GAP**2))


def _taming(low: Floats, high: Floats, varied: Ints | int) -> Floats:
    knees = _widened(low, high, np.where(varied >= LEAST_VARIED, STRAIGHT_REACH, FAR_GAP))
    return np.array([*knees, np.where(high > low, high - low, 1)])


def _sentinel_limits(low: Floats, high: Floats) -> Floats:
    """Among values that are never negative, −99 and the codes below it need no gap."""
    below, above = (np.where(high > low, gap * (high - low), NO_LIMIT) for gap in SENTINEL_GAPS)
    return np.array([np.where(low >= 0, np.maximum(low - below, -99), low - below), high + above])


def _with_near_codes(measured: Floats, codes: Floats) -> Floats:
    """The measurements, and those values in ``SENTINELS`` that lie near enough to be measurements too."""
    while not (outside := _is_outside(codes, _sentinel_limits(measured.min(), measured.max()))).all():
        measured, codes = np.concatenate([measured, codes[~outside]]), codes[outside]
    return measured


def _is_near(values: Floats) -> Bools:
    """The bulk around the median, and all values that a chain of ordinary gaps joins to it."""
    near = np.ones(len(values), dtype=bool)
    order = np.argsort(np.abs(values - np.median(values)), kind="stable")
    outward = values[order]
    low, high = np.minimum.accumulate(outward)[:-1], np.maximum.accumulate(outward)[:-1]
    gaps = np.maximum(outward[1:] - high, low - outward[1:])
    inside = np.arange(1, len(values))
    varied = np.cumsum(outward != outward[0])[:-1]
    outside = len(values) - inside
    # In a column of mostly zeros, the few other values are the measurements.
    breaks = (gaps >= FAR_GAP * (high - low)) & (varied >= LEAST_VARIED) & (outside <= MOST_FAR * (varied + outside))
    if breaks.any():
        near[order[breaks.argmax() + 1 :]] = False
    return near


def _may_be_wild(X: Matrix, low: Floats, high: Floats) -> Bools:
    """A quick test that passes over most columns: a code at one end, or distinct values crowded together."""
    crowd = (high - low) / FAR_GAP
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
