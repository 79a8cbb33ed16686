"""What each column holds: its values, its gaps and its role."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.dates import day_text, read_days
from trisjfsc.data.features.wild_values import SENTINELS, WildValues
from trisjfsc.data.features.words import split_words
from trisjfsc.data.schema.roles import (
    CATEGORY,
    DATE,
    FEATURE_ROLES,
    FEATURE_TAGS,
    GROUP,
    ID,
    LABEL,
    NUMBER,
    PICTURE,
    TAGS,
    TEXT,
    WORD_ROLES,
)
from trisjfsc.data.spelling import counted, number_text, shortened, without_midnight

FEATURE, TO_PREDICT, SET_ASIDE = "feature", "to predict", "set aside"
BLANK = "(blank)"
BINS, BANDS = 20, 5
MOST_VALUES = 7
TAIL = 0.01  # of the values at either end may share the outermost bar
SKEWED = 100  # times the least value, from which the greatest may call for a log scale
MOST_LETTERS = 60


class Bar(NamedTuple):
    title: str
    rows: int


@dataclass(frozen=True, eq=False)
class Bands:
    """A column's rows in a few sets: ranges of numbers, values, or words.

    ``members`` is (n,) the one set of each row, or a sparse (n, len(titles)) of 0 and 1 if a row may be in several.
    """

    titles: list[str]
    members: Matrix

    @property
    def overlap(self) -> bool:
        return bool(sparse.issparse(self.members))

    def tally(self, weights: Floats) -> Floats:
        """The sum of the rows' weights (n,) in each set."""
        return np.asarray(self.members.T @ weights if self.overlap else np.bincount(self.members, weights))


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """One column.

    Attributes:
        reason: Why it has its role.
        use: "feature", "to predict" or "set aside".
        summary: Its values in a few words.
        picture: A histogram, or the commonest values.
        axis: What stands below a histogram's left end, middle and right end. Empty for the commonest values.
        bands: None if there is nothing to compare with a label, as in an ID.
    """

    name: str
    role: str
    reason: str
    use: str
    n_rows: int
    n_missing: int
    n_distinct: int
    n_features: int
    summary: str
    picture: list[Bar]
    axis: tuple[str, ...]
    commonest: list[Bar]
    bands: Bands | None = field(repr=False)


class _Values(NamedTuple):
    summary: str
    picture: list[Bar]
    axis: tuple[str, ...] = ()
    bands: Bands | None = None


def profile_columns(data: Dataset) -> list[ColumnProfile]:
    """Each column of ``data.frame``, in order."""
    features = pd.Series(range(len(data.feature_columns))).groupby(np.array(data.feature_columns)).indices
    return [_profile(data, name, role, features.get(name, np.arange(0))) for name, role in data.roles.items()]


def _profile(data: Dataset, name: str, role: str, features: Ints) -> ColumnProfile:
    cells = _without_sentinels(data.frame[name]) if role == NUMBER else data.frame[name]
    codes, distinct = pd.factorize(cells)
    counts = np.bincount(codes[codes >= 0], minlength=len(distinct))
    top = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    commonest = [Bar(_spelled(value, role), int(rows)) for value, rows in zip(distinct[top], counts[top], strict=True)]
    if role == TAGS:
        values = _several(data.label_names, sparse.csc_array(data.Y == 1), "label")._replace(bands=None)
    elif role in (*WORD_ROLES, FEATURE_TAGS) and len(named := features[~data.is_embedding[features]]):
        titles = [data.feature_names[at].removeprefix(f"{name}: ").removeprefix(f"{name}=") for at in named]
        values = _several(titles, sparse.csc_array(data.X[:, named] > 0), "word" if role in WORD_ROLES else "answer")
    elif role == GROUP and len(counts):
        values = _group_sizes(counts)
    elif role in (ID, PICTURE) or not len(counts):
        values = _Values(f"{len(counts):,} different" if len(counts) else "empty", [])
    elif role != CATEGORY and len(counts) > 2 and (numbers := _as_numbers(distinct)) is not None:
        values = _numbers(np.append(numbers, np.nan)[codes], rounded)
    elif role == DATE and (days := read_days(cells)) is not None:
        values = _numbers(np.floor(days), day_text)
    elif role == TEXT or len(counts) > max(len(cells) / 2, BINS):
        lengths = np.array([*(len(split_words(str(text))) for text in distinct), np.nan])[codes]
        values = _numbers(lengths, lambda length: counted(round(length), "word"))._replace(bands=None)
    else:
        values = _categories(codes, top, commonest, len(counts))
    how = data.schema.by_name.get(name)
    return ColumnProfile(
        name=name,
        role=role,
        reason=(how.reason if how else data.label_format.reason) or "The data came with this role.",
        use=FEATURE if role in FEATURE_ROLES else TO_PREDICT if role in (LABEL, TAGS) else SET_ASIDE,
        n_rows=len(cells),
        n_missing=int((codes < 0).sum()),
        n_distinct=len(counts),
        n_features=len(features),
        commonest=commonest,
        **values._asdict(),
    )


def _without_sentinels(cells: pd.Series) -> pd.Series:
    """A code such as −999 counts as missing, as it does in a fit."""
    values = cells.to_numpy(dtype=float)[:, None]
    if not np.isin(values, SENTINELS).any():
        return cells
    return cells.mask(WildValues.of(values).is_sentinel(values[:, 0], np.zeros(len(cells), dtype=int)))


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def rounded(number: float) -> str:
    """Four digits, or the whole part if that is longer."""
    return f"{number:,.0f}" if 1e4 <= abs(number) < 1e15 else f"{number + 0.0:.4g}"


def _spelled(value: object, role: str) -> str:
    if role == LABEL:
        return "present" if value == 1 else "absent"
    text = number_text(value) if isinstance(value, float) else without_midnight(str(value))
    return shortened(" ".join(text.split()), MOST_LETTERS) or BLANK


def _numbers(values: Floats, spell: Callable[[float], str]) -> _Values:
    known = np.sort(values[~np.isnan(values)])
    low, median, high = known[[0, len(known) // 2, -1]]
    summary = f"{spell(low)} to {spell(high)}, median {spell(median)}"
    return _Values(summary, *_histogram(known, spell), number_bands(values, spell))


def number_bands(values: Floats, spell: Callable[[float], str], count: int = BANDS) -> Bands:
    """About ``count`` ranges with as many of the values (n,) each, and then the blanks."""
    known = np.sort(values[~np.isnan(values)])
    edges = np.unique(_quantiles(known, count))
    # A value that fills a band has it alone, as 0 does among refunds.
    heavy = edges[np.searchsorted(known, edges, "right") - np.searchsorted(known, edges) >= len(known) / count]
    below = np.searchsorted(known, heavy) - 1
    edges = np.union1d(edges, known[below[below >= 0]])
    edges = edges[edges < known[-1]]
    titles = [bar.title for bar in _ranges(known, edges, spell)]
    members = np.where(np.isnan(values), len(titles), np.searchsorted(edges, values)).astype(np.int8)
    return Bands([*titles, BLANK] if len(known) < len(values) else titles, members)


def _quantiles(known: Floats, count: int) -> Floats:
    return known[(np.arange(1, count) * len(known) - 1) // count]


def _histogram(known: Floats, spell: Callable[[float], str]) -> tuple[list[Bar], tuple[str, ...]]:
    """The bars of sorted values, and what stands below the left end, the middle and the right end."""
    (least, most), tail = known[[0, -1]], int(TAIL * len(known))
    low, high = known[[tail, -1 - tail]]
    if low == high or most / 2 - least / 2 <= high - low:  # only far values would squeeze the others together
        low, high = least, most
    shares, middle = np.linspace(0, 1, BINS + 1)[1:-1], ""
    if 0 < SKEWED * low < high and known[len(known) // 2] < high / BANDS:
        edges, middle = low ** (1 - shares) * high**shares, "log scale"
    elif (known % 1 == 0).all() and high / 2 - low / 2 < 2**30:  # whole steps, so that each bar has as many values
        step = np.ceil((high - low + 1) / BINS)
        edges = np.arange(low + step - 1, high, step)
    else:
        edges = low * (1 - shares) + high * shares
    ends = f"{'≤ ' if least < low else ''}{spell(low)}", f"{'≥ ' if high < most else ''}{spell(high)}"
    return list(_ranges(known, edges, spell)), (ends[0], middle, ends[1])


def _ranges(known: Floats, edges: Floats, spell: Callable[[float], str]) -> Iterator[Bar]:
    """The sorted values up to each edge, and above the last, named by the least and the greatest of them."""
    for part in np.split(known, np.searchsorted(known, edges, "right")):
        ends = dict.fromkeys(map(spell, part[[0, -1]])) if len(part) else ()
        yield Bar(" to ".join(ends), len(part))


def _categories(codes: Ints, top: Ints, commonest: list[Bar], n_distinct: int) -> _Values:
    titles, places = [bar.title for bar in commonest], np.full(n_distinct + 1, len(top), dtype=np.int8)
    places[top] = range(len(top))
    if n_distinct > len(top):
        titles.append(f"({n_distinct - len(top):,} other)")
    picture = list(map(Bar, titles, np.bincount(places[codes[codes >= 0]]).tolist()))
    if (codes < 0).any():
        places[-1], titles = len(titles), [*titles, BLANK]
    shown = ", ".join(f"{shortened(bar.title, 18)} {percent(bar.rows / len(codes))}" for bar in commonest[:2])
    summary = f"{n_distinct:,} values: {shown}, …" if n_distinct > 2 else shown
    return _Values(summary, picture, bands=Bands(titles, places[codes]) if len(titles) > 1 else None)


def _several(titles: list[str], members: Matrix, noun: str) -> _Values:
    counts = members.sum(axis=0)
    picture = [Bar(titles[at], int(counts[at])) for at in np.argsort(-counts, kind="stable")[:BINS]]
    shown = ", ".join(shortened(bar.title, 18) for bar in picture[:3])
    summary = f"{counted(len(titles), noun)}: {shown}{', …' if len(titles) > 3 else ''}"
    return _Values(summary, picture, bands=Bands(titles, members))


def _group_sizes(counts: Ints) -> _Values:
    sizes = _numbers(counts.astype(float), lambda size: counted(round(size), "row"))
    return sizes._replace(
        summary=f"{counted(len(counts), 'group')} of {counts.min():,} to {counts.max():,} rows", bands=None
    )


def _as_numbers(distinct: pd.Index) -> Floats | None:
    """A column that is left out stays text, whatever it holds."""
    try:
        numbers = np.asarray(distinct, dtype=float)
    except (TypeError, ValueError):
        return None
    return numbers if np.isfinite(numbers).all() else None
