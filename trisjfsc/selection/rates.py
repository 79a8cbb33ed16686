"""How often a label is present along a variable, or across a pair, with intervals that respect the groups."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.dates import day_text
from trisjfsc.data.inspection.profile import BANDS, BLANK, Bands, number_bands
from trisjfsc.data.intervals import effective_rows, interval
from trisjfsc.selection.observations import ANSWER, CATEGORY, HOUR, TREND, WORD, Observations, Variable

MOST_LEVELS = 12  # of a category that are shown. A pair's table has half as many, and three ranges
LEAST_ROWS = 5  # of a value that is named. A rarer one says little, and may be a person's name


@dataclass(frozen=True)
class Rate:
    """Of the ``n_rows`` with some values, ``n_cases`` have the label. ``low`` and ``high`` are a 95% interval."""

    title: str
    n_cases: int
    n_rows: int
    low: float
    high: float

    @property
    def share(self) -> float:
        return self.n_cases / max(self.n_rows, 1)

    @classmethod
    def of(cls, title: str, y: Floats, groups: Ints) -> Self:
        """Of a label y (n,) in rows with these groups (n,)."""
        if not len(y):
            return cls(title, 0, 0, 0.0, 1.0)
        worth = effective_rows(np.bincount(groups, y)[:, None], np.bincount(groups)[:, None])
        low, high = interval(y.mean(keepdims=True), worth)
        return cls(title, int(y.sum()), len(y), low.item(), high.item())


def rates_along(rows: Observations, groups: Ints, variable: Variable, label: int) -> list[Rate]:
    """For each of a variable's ranges or values that has rows."""
    y = rows.Y[:, label]
    bands = _bands(rows, variable, y, BANDS, MOST_LEVELS)
    cells = ((title, (bands.members == at) & ~np.isnan(y)) for at, title in enumerate(bands.titles))
    return [Rate.of(title, y[cell], groups[cell]) for title, cell in cells if cell.any()]


def rates_across(rows: Observations, groups: Ints, pair: list[Variable], label: int) -> dict[str, list[Rate]]:
    """For each range or value of the first variable, the rates along the second."""
    y = rows.Y[:, label]
    first, second = (_bands(rows, variable, y, 3, MOST_LEVELS // 2) for variable in pair)

    def line(place: int) -> list[Rate]:
        cells = (
            (at, (first.members == place) & (second.members == at) & ~np.isnan(y)) for at in np.unique(second.members)
        )
        return [Rate.of(second.titles[at], y[cell], groups[cell]) for at, cell in cells]

    return {first.titles[place]: line(place) for place in np.unique(first.members)}


def _bands(rows: Observations, variable: Variable, y: Floats, n_ranges: int, n_levels: int) -> Bands:
    values = rows.own_values(variable)
    if variable.kind in (WORD, ANSWER):
        return _levels(values, ["without it", "with it"], y, n_levels)
    if variable.is_tick_box:
        return _levels(values, ["not ticked", "ticked"], y, n_levels)
    if variable.kind == CATEGORY:
        return _levels(values, list(variable.levels), y, n_levels, LEAST_ROWS)
    if variable.levels:
        return _levels(values, list(variable.levels), y, MOST_LEVELS)
    if np.isnan(values).all():
        return _levels(values, [], y, n_levels)
    if variable.kind == TREND:
        return number_bands(values, day_text, n_ranges)
    if variable.kind == HOUR:
        bands = number_bands(values, lambda hour: f"{hour:.0f}", n_ranges + 1)
        ends = (title.split(" to ") for title in bands.titles)
        return Bands([BLANK if each == [BLANK] else f"{each[0]}:00 to {each[-1]}:59" for each in ends], bands.members)
    schema = rows.preparation.schema_
    unit = f" {how.unit}" if schema and (how := schema.by_name.get(variable.column)) and how.unit else ""
    bands = _ranges(values, n_ranges)
    return Bands([title if title == BLANK else title + unit for title in bands.titles], bands.members)


def _ranges(values: Floats, count: int) -> Bands:
    """Ranges with round ends that a reader can count again in the file; or the values, if they are few."""
    known = np.sort(values[~np.isnan(values)])
    digits = 12 - math.ceil(math.log10(np.abs(known).max() or 1))  # the others come from undoing the scaling
    values, known = values.round(digits), known.round(digits)
    if len(distinct := np.unique(known)) <= count + 2:
        edges = distinct[:-1]
    else:
        bands, slack = number_bands(values, str, count), len(known) // (5 * count)
        ends = np.cumsum(np.bincount(bands.members[~np.isnan(values)]))[:-1]
        edges = np.unique([_round_edge(known, end, slack) for end in ends])
    parts = np.split(known, np.searchsorted(known, edges, "right"))
    are_whole, titles = (known % 1 == 0).all(), []
    for part, low, high in zip(parts, [None, *edges], [*edges, None], strict=True):
        if len(part) and (are_whole or part[0] == part[-1]):
            titles.append(" to ".join(dict.fromkeys(map(_spelled, part[[0, -1]]))))
        else:
            above = "up" if low is None else f"over {_spelled(low)}"
            titles.append(above if high is None else f"{above} to {_spelled(high)}")
    return Bands([*titles, BLANK], np.where(np.isnan(values), len(titles), np.searchsorted(edges, values)))


def _round_edge(known: Floats, end: int, slack: int) -> float:
    """The roundest number that has about ``end`` of the sorted values at or below it."""
    edge = float(known[end - 1])
    candidates = (float(f"{edge:.{digits}g}") for digits in range(1, 13))
    return next((each for each in candidates if abs(np.searchsorted(known, each, "right") - end) <= slack), edge)


def _spelled(number: float) -> str:
    """A year has no comma."""
    return f"{number + 0.0:{',' if abs(number) >= 10_000 else ''}.12g}"


def _levels(places: Floats, titles: list[str], y: Floats, most: int, least_rows: int = 0) -> Bands:
    """Those with too few rows are pooled. Of too many, those are shown whose rate stands out most."""
    blank, known, count = np.isnan(places), ~np.isnan(y), len(titles)
    members = np.where(blank, titles.index(BLANK) if BLANK in titles else count, places).astype(int)
    sizes, excess = (np.bincount(members[known], each, count)[:count] for each in (None, y[known] - y[known].mean()))
    order = np.argsort(-(excess**2) / np.maximum(sizes, 1), kind="stable")
    shown = order[sizes[order] >= least_rows]
    shown = np.sort(shown if len(shown) == count <= most else shown[: most - 1])
    moved = np.append(np.full(count, len(shown)), len(shown) + 1)
    moved[shown] = range(len(shown))
    return Bands([*(titles[at] for at in shown), f"({count - len(shown):,} other)", BLANK], moved[members])
