"""How each column, taken alone, differs between the rows with a label and those without.

Numbers and dates are cut into about five bands of equal size, with a band each for a very common value and for blanks.
Categories keep their seven commonest values, and a text is compared by its most telling word. A difference is *clear*
if the lesser of Pearson's χ² and G, divided by the design effect of the groups, passes at 5% divided by the number of
columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, rel_entr

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.inspection.profile import MOST_VALUES, Bands, ColumnProfile, percent
from trisjfsc.data.twins import row_groups

CHANCE = 0.05  # that any column is called different, if none is
LEAST_ROWS = 10  # of a band that a sentence names, and of either answer


class Band(NamedTuple):
    title: str
    n_with: int
    n_without: int

    @property
    def rate(self) -> float:
        return self.n_with / max(self.n_with + self.n_without, 1)


@dataclass(frozen=True)
class Contrast:
    """One column against one label, on the rows where that is known.

    Attributes:
        bands: The rows with and without the label, for each range or value; or for the words that differ most.
        n_with: All rows with the label.
        n_without: All without it.
        difference: From 0 to 1: by how much the share of some bands differs between the two kinds of rows, at most.
        is_clear: Whether that is beyond chance.
        sentence: The label's rate where it is highest and lowest, if the difference is clear.
    """

    bands: list[Band]
    n_with: int
    n_without: int
    difference: float
    is_clear: bool
    sentence: str


def contrasts(data: Dataset, columns: Sequence[ColumnProfile], label: str) -> dict[str, Contrast]:
    """By name, for each of the `profile_columns` that can be compared with the label."""
    y, groups = data.Y[:, data.label_names.index(label)], row_groups(data.X, data.groups)
    is_own = not data.tag_columns
    compared = {each.name: each.bands for each in columns if each.bands and not (is_own and each.name == label)}
    return {name: _contrast(bands, y, groups, CHANCE / len(compared)) for name, bands in compared.items()}


def column_table(columns: Sequence[ColumnProfile], found: dict[str, Contrast] | None = None) -> pd.DataFrame:
    """One row a column, with its contrast if those are given."""
    fields = ("role", "reason", "use", "n_features", "n_missing", "n_distinct", "summary")
    table = pd.DataFrame({"column": [each.name for each in columns]})
    table = table.assign(**{name.removeprefix("n_"): [getattr(each, name) for each in columns] for name in fields})
    if found is not None:
        for name in ("difference", "is_clear", "sentence"):
            table[name] = table["column"].map({column: getattr(each, name) for column, each in found.items()})
    return table


def _contrast(bands: Bands, y: Floats, groups: Ints, level: float) -> Contrast:
    counts = np.array([bands.tally((y == answer).astype(float)) for answer in (1, 0)])
    totals = np.array([(y == 1).sum(), (y == 0).sum()])
    gaps = np.subtract(*(counts / np.maximum(totals, 1)[:, None]))
    if bands.overlap:  # each word against the rows without it
        statistics = _statistic(np.stack([counts, totals[:, None] - counts]))
        shown = np.argsort(-statistics, kind="stable")[:MOST_VALUES]
        best, n_tests = shown[0], len(statistics)
        tested = np.stack([counts[:, best], totals - counts[:, best]], axis=1)
        members = 1 - bands.members[:, [best]].toarray().ravel().astype(int)
        titles, difference = [f"with “{bands.titles[best]}”", "without it"], abs(gaps[best])
    else:
        shown, n_tests, tested, members = np.arange(len(gaps)), 1, counts, bands.members
        titles, difference = [f"for {title}" for title in bands.titles], np.abs(gaps).sum() / 2
    freedom = max(int(np.count_nonzero(tested.sum(axis=0))) - 1, 1)
    statistic = _statistic(tested.T[:, :, None])[0] / _design_effect(members, y, groups, freedom)
    is_clear = bool(totals.min() >= LEAST_ROWS and n_tests * chdtrc(freedom, statistic) < level)
    sentence = "too few rows to tell" if totals.min() < LEAST_ROWS else "no clear difference"
    return Contrast(
        [Band(bands.titles[at], *map(int, counts[:, at])) for at in shown],
        int(totals[0]),
        int(totals[1]),
        float(difference),
        is_clear,
        _extremes(titles, tested) if is_clear else sentence,
    )


def _statistic(counts: Floats) -> Floats:
    """(m,) for tables (bands, 2, m), the lesser of Pearson's χ² and G. Few cases inflate one or the other."""
    expected = counts.sum(axis=0) * counts.sum(axis=1, keepdims=True) / np.maximum(counts.sum(axis=(0, 1)), 1)
    pearson = ((counts - expected) ** 2 / np.maximum(expected, 1e-300)).sum(axis=(0, 1))
    return np.asarray(np.minimum(pearson, 2 * rel_entr(counts, expected).sum(axis=(0, 1))))


def _design_effect(members: Ints, y: Floats, groups: Ints, freedom: int) -> float:
    """How many times the groups inflate χ² (Rao and Scott): its mean if each group's sum had a random sign."""
    known = ~np.isnan(y)
    if groups.max() + 1 == len(groups) or not 0 < y[known].sum() < known.sum():
        return 1.0
    members, deviations, groups = members[known], y[known] - y[known].mean(), groups[known]
    total = 0.0
    for band in np.unique(members):
        share = (members == band).mean()
        total += (np.bincount(groups, ((members == band) - share) * deviations) ** 2).sum() / share
    return max(float(total / (deviations**2).sum() / freedom), 1.0)


def _extremes(titles: list[str], counts: Floats) -> str:
    sizes = counts.sum(axis=0)
    usable = np.flatnonzero(sizes >= min(LEAST_ROWS, np.sort(sizes)[-2]))
    rates = counts[0, usable] / np.maximum(sizes[usable], 1)
    return ", ".join(f"{percent(rates[at])} {titles[usable[at]]}" for at in (rates.argmax(), rates.argmin()))
