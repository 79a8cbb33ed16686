"""Which rows are not independent evidence, and how to shuffle them."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.twins import equal_rows, joined_keys, row_groups, split_groups
from trisjfsc.selection.observations import CATEGORY, NUMBER, TREND, Observations

MANY_GROUPS = 50  # rows may be grouped on suspicion if so many groups are left: the test then loses next to nothing
MOST_TRAITS = 12  # the columns with the most values that are searched for a customer's traits


def distinct_rows(rows: Observations) -> Ints:
    """The places of the labelled rows, without their copies, which add no evidence."""
    dates = [each.values for each in rows.variables if each.values is not None]
    copies = equal_rows(np.column_stack([split_groups(rows.X), *dates]), rows.Y)
    originals = np.unique(copies, return_index=True)[1]
    return originals[~np.isnan(rows.Y[originals]).all(axis=1)]


def dependent_groups(rows: Observations) -> Ints:
    """(n,) a number for each row, shared by rows of one key, by equal rows, and by rows with the same traits."""
    patterns = equal_rows(rows.X)
    sizes = np.bincount(patterns)
    keys: list[Ints | Floats] = [row_groups(rows.X, rows.keys)]
    if len(sizes) >= MANY_GROUPS:
        keys.append(np.where(sizes[patterns] <= len(patterns) / MANY_GROUPS, patterns, np.nan))
    if rows.keys is None and (owners := _owners(rows)) is not None:
        keys.append(owners)
    groups = joined_keys(*keys)
    return groups if groups.any() else np.arange(len(groups))  # a single group cannot be compared with another


def _owners(rows: Observations) -> Floats | None:
    """(n,) the customers of a table that lacks their key: two columns repeat together far more than by chance."""
    n, thin, codes = len(rows.Y), rows.is_thin(), []
    for variable in rows.variables:
        if variable.kind in (CATEGORY, TREND) or (variable.kind == NUMBER and not thin[variable.features.start]):
            values, distinct = pd.factorize(rows.own_values(variable))
            if len(distinct) < 0.9 * n:
                codes.append(values + 1)
    codes = sorted(codes, key=_equal_pairs)[:MOST_TRAITS]
    found = []
    for first, second in combinations(codes, 2):
        both = pd.factorize(first * (n + 1) + second)[0]
        is_small = np.bincount(both)[both] <= n / MANY_GROUPS
        by_chance = _equal_pairs(first) * _equal_pairs(second) / (n * (n - 1) / 2)
        # Columns that correlate at 0.97 repeat together four times as often as independent ones.
        if is_small.mean() > 0.5 and _equal_pairs(both[is_small]) > max(4 * by_chance, n / 4):
            found.append(np.where(is_small, both, np.nan))
    return max(found, key=lambda owners: pd.Series(owners).nunique(), default=None)


def _equal_pairs(codes: Ints) -> float:
    counts = np.bincount(codes)
    return float(counts @ (counts - 1)) / 2


class Groups:
    """Rows in groups. Only sums over whole groups count as independent.

    Args:
        numbers: (n,) each row's group.

    Attributes:
        are_few: Whether they are few and large, as sites are. Their sums say little, but each can have its own rate.
    """

    def __init__(self, numbers: Ints) -> None:
        self.numbers, n = np.unique(numbers, return_inverse=True)[1], len(numbers)
        self.sizes = np.bincount(self.numbers)
        self.are_single = len(self.sizes) == n
        self.are_few = len(self.sizes) < min(MANY_GROUPS, n / 10)
        self._members = sparse.csr_array((np.ones(n, np.float32), (self.numbers, np.arange(n))))

    def sums(self, values: Floats) -> Floats:
        """(groups, k) of values (n, k)."""
        return self._members @ values

    def vary_within(self, columns: Floats) -> Bools:
        """(k,) whether most of the variance of each column (n, k) lies within the groups."""
        centred = columns - columns.mean(axis=0)
        return np.asarray(2 * (self.sums(centred) ** 2 / self.sizes[:, None]).sum(axis=0) < (centred**2).sum(axis=0))

    def counts(self, cells: Matrix) -> Ints:
        """(k,) how many independent cases the true cells (n, k) are. Within a few large groups, rows are compared."""
        return np.asarray((cells if self.are_few else self.sums(cells) > 0).sum(axis=0))

    def donors(self, rng: np.random.Generator) -> Ints:
        """(n,) the row whose features each row gets in a shuffle.

        A group gets the rows of one other group, over again if that is smaller. So a trait stays a trait.
        """
        n = len(self.numbers)
        if self.are_single:
            return rng.permutation(n)
        by_group, starts = np.lexsort((rng.random(n), self.numbers)), np.cumsum(self.sizes) - self.sizes
        ring = rng.permutation(len(self.sizes))
        given = np.roll(ring, 1)[np.argsort(ring)][self.numbers]
        places = np.argsort(by_group) - starts[self.numbers]
        return by_group[starts[given] + places % self.sizes[given]]
