"""Things about a data set that its owner should know before fitting anything."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import Remedy
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.inspection.leaks import Leak, find_leaks
from trisjfsc.data.inspection.rows import named_rows
from trisjfsc.data.schema.notes import unvarying_labels
from trisjfsc.data.spelling import counted, listing
from trisjfsc.data.twins import equal_rows

LEAK = "leak"
MOST_NAMED = 5
FEW_LABELS = 12


@dataclass(frozen=True)
class DataFinding:
    """One thing that stands out in a data set.

    Attributes:
        kind: "leak", "unvarying labels", "unlabelled rows", "wild values", "conflicts" (equal features with other
            labels) or "giveaways" (leaks that are no suspects).
        message: The finding in a sentence or two. It numbers a row as its file does.
        rows: The places in the data, from 0, of all rows that it concerns. Those that the message names come first.
        columns: The columns that it concerns.
        remedies: What the message advises, as choices for `load`.
        details: By heading, what it says of each of its rows.
    """

    kind: str
    message: str
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    details: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False, repr=False)


def examine(data: Dataset) -> list[DataFinding]:
    """Find leaks, unvarying labels, unlabelled rows, wild values, conflicting duplicates and giveaway features."""
    leaks = find_leaks(data)
    return [
        *_leaks(data, [leak for leak in leaks if leak.is_suspect]),
        *(DataFinding("unvarying labels", message) for message in unvarying_labels(data.Y, data.label_names)),
        *_unlabelled(data),
        *_wild_values(data),
        *_conflicts(data),
        *_giveaways([leak for leak in leaks if not leak.is_suspect]),
    ]


def _unlabelled(data: Dataset) -> list[DataFinding]:
    rows = np.flatnonzero((data.Y == 0).all(axis=1))
    message = (
        f"{counted(len(rows), 'row')} without any label ({len(rows) / len(data.Y):.0%}). "
        "The ranking metrics skip these."
    )
    columns = _label_columns(data, data.label_names if len(data.label_names) <= FEW_LABELS else ())
    return [DataFinding("unlabelled rows", message, tuple(rows.tolist()), columns)] if len(rows) else []


def _wild_values(data: Dataset) -> list[DataFinding]:
    wild = WildValues.of(data.X)
    rows, features = map(np.unique, wild.cells(data.X))
    if not len(rows):
        return []
    message = f"{wild.describe(data.X, data.feature_names)} See {named_rows(data, rows)}."
    columns = tuple(dict.fromkeys(data.feature_columns[feature] for feature in features))
    return [DataFinding("wild values", message, tuple(rows.tolist()), columns)]


def _conflicts(data: Dataset) -> list[DataFinding]:
    group = equal_rows(data.X)
    repeated = np.flatnonzero(np.bincount(group)[group] > 1)
    labels = pd.DataFrame(data.Y[repeated]).groupby(group[repeated])
    differs = labels.max() > labels.min()
    disagree = differs.any(axis="columns")
    rows = np.flatnonzero(np.isin(group, disagree.index[disagree]))
    if not len(rows):
        return []
    rows = rows[np.argsort(group[rows], kind="stable")]
    message = (
        f"{len(rows):,} rows have the same features as another row, but conflicting labels (such as "
        f"{named_rows(data, rows[group[rows] == group[rows[0]]])}). No model can get all of them right."
    )
    names, places = np.array(data.label_names), disagree.index.get_indexer(group[rows])
    disputed = differs.to_numpy()[places]
    details = {
        "Same features": tuple(f"set {number + 1}" for number in pd.factorize(places)[0]),
        "Disputed labels that it has": tuple(", ".join(names[row]) for row in disputed & (data.Y[rows] == 1)),
        "Disputed labels that it lacks": tuple(", ".join(names[row]) for row in disputed & (data.Y[rows] == 0)),
    }
    columns = _label_columns(data, names[pd.unique(np.nonzero(disputed)[1])].tolist())
    return [DataFinding("conflicts", message, tuple(rows.tolist()), columns, details=details)]


def _leaks(data: Dataset, leaks: list[Leak]) -> Iterator[DataFinding]:
    """One for each of the first columns, and one for all the others."""
    columns = tuple(dict.fromkeys(leak.column for leak in leaks))
    for column in columns[:MOST_NAMED]:
        first, *others = (leak for leak in leaks if leak.column == column)
        also = f" It gives away {listing([leak.label for leak in others], 3)} too." if others else ""
        advice = "leave it out, or scores" if first.remedy else "scores"
        message = f"{first.sentence}{also} If it is known only afterwards, {advice} will promise too much."
        labels = _label_columns(data, [leak.label for leak in (first, *others) if leak.label is not None])
        remedies = (first.remedy,) if first.remedy else ()
        yield DataFinding(LEAK, message, tuple(first.rows.tolist()), (column, *labels), remedies)
    if rest := columns[MOST_NAMED:]:
        message = f"A label is also given away by {listing(rest)}."
        remedy = Remedy(f"Leave out {counted(len(rest), 'such column')}", "roles", dict.fromkeys(rest, "ignore"))
        yield DataFinding(LEAK, message, columns=rest, remedies=(remedy,))


def _giveaways(leaks: list[Leak]) -> list[DataFinding]:
    if not leaks:
        return []
    more = f" There are {len(leaks):,} such pairs of a feature and a label." if len(leaks) > 1 else ""
    message = (
        f"{leaks[0].sentence}{more} That is usual for words and markers, and a leak only if they were derived from "
        "the labels."
    )
    remedies = (leaks[0].remedy,) if leaks[0].remedy else ()
    return [DataFinding("giveaways", message, (), tuple(dict.fromkeys(leak.column for leak in leaks)), remedies)]


def _label_columns(data: Dataset, labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(data.tag_columns or labels)
