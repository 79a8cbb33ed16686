"""Things about a data set that its owner should know before fitting anything."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import Remedy, leave_out
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.inspection.overview import row_places
from trisjfsc.data.schema.notes import unvarying_labels
from trisjfsc.data.schema.roles import WORDS
from trisjfsc.data.spelling import counted, quoted
from trisjfsc.data.twins import equal_rows

GIVEAWAY_F1 = 0.95
MIN_CASES = 10  # with fewer, some feature separates them by chance
MIN_CORRELATION = 0.25  # pairs below this are not examined
MOST_NAMED = 5
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class DataFinding:
    """One thing that stands out in a data set.

    Attributes
    ----------
    kind : str
        "unvarying labels", "unlabelled rows", "wild values", "conflicts" or "giveaways".
    message : str
        The finding in a sentence or two.
    rows : tuple of int
        The places in the data, from 0, of all rows that it concerns. Those that the message names come first.
    columns : tuple of str
        The feature columns that it concerns.
    remedies : tuple of Remedy
        What the message advises, as choices for `load`.
    """

    kind: str
    message: str
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()


def examine(data: Dataset) -> list[DataFinding]:
    """Find unvarying labels, unlabelled rows, wild values, conflicting duplicates and giveaway features."""
    wild = WildValues.of(data.X)
    return [
        *(DataFinding("unvarying labels", message) for message in unvarying_labels(data.Y, data.label_names).values()),
        *_unlabelled(data),
        *_wild_values(data, wild),
        *_conflicts(data),
        *_giveaways(data, wild.replace(data.X)),
    ]


def findings(data: Dataset) -> list[str]:
    """The messages of `examine`."""
    return [finding.message for finding in examine(data)]


def _unlabelled(data: Dataset) -> list[DataFinding]:
    rows = np.flatnonzero((data.Y == 0).all(axis=1))
    message = (
        f"{counted(len(rows), 'row')} without any label ({len(rows) / len(data.Y):.0%}). "
        "The ranking metrics skip these."
    )
    return [DataFinding("unlabelled rows", message, tuple(rows.tolist()))] if len(rows) else []


def _wild_values(data: Dataset, wild: WildValues) -> list[DataFinding]:
    rows, features = map(np.unique, wild.cells(data.X))
    if not len(rows):
        return []
    message = f"{wild.describe(data.X, data.feature_names)} See {_named_rows(data, rows)}."
    return [DataFinding("wild values", message, tuple(rows.tolist()), _columns(data, features))]


def _conflicts(data: Dataset) -> list[DataFinding]:
    group = equal_rows(data.X)
    repeated = np.flatnonzero(np.bincount(group)[group] > 1)
    labels = pd.DataFrame(data.Y[repeated]).groupby(group[repeated])
    disagree = (labels.max() > labels.min()).any(axis="columns")
    rows = np.flatnonzero(np.isin(group, disagree.index[disagree]))
    if not len(rows):
        return []
    rows = rows[np.argsort(group[rows], kind="stable")]
    message = (
        f"{len(rows):,} rows have the same features as another row, but conflicting labels (such as "
        f"{_named_rows(data, rows[group[rows] == group[rows[0]]])}). No model can get all of them right."
    )
    return [DataFinding("conflicts", message, tuple(rows.tolist()))]


def _giveaways(data: Dataset, X: Matrix) -> list[DataFinding]:
    """Features on which one threshold all but gives a label, or tells the labelled rows from the rest."""
    present = data.Y == 1
    targets = np.column_stack([present.any(axis=1), present])
    names = ["whether a row has any label", *map(quoted, data.label_names)]
    X = sparse.csc_array(X) if sparse.issparse(X) else X
    step, unit_targets = max(BLOCK_CELLS // len(targets), 1), _unit_columns(targets)
    blocks = (_unit_columns(dense(X[:, start : start + step])) for start in range(0, X.shape[1], step))
    correlations = np.abs(np.vstack([block.T @ unit_targets for block in blocks]))
    pairs, features = [], []
    for target, feature in enumerate(correlations.argmax(axis=0)):
        if correlations[feature, target] < MIN_CORRELATION:
            continue
        values = dense(X[:, [feature]]).ravel()
        known = ~np.isnan(values + (data.Y[:, target - 1] if target else 0))
        if (f1 := _best_f1(values[known], targets[known, target])) >= GIVEAWAY_F1:
            pairs.append(f"{quoted(data.feature_names[feature])} gives away {names[target]} (F1 {f1:.2f})")
            features.append(feature)
    if not pairs:
        return []
    # One word is no reason to leave out a whole text, and some column must stay.
    roles, are_several = data.roles, len(set(data.feature_columns)) > 1
    remedies = tuple(
        leave_out(column)
        for column in _columns(data, np.array(features[:MOST_NAMED]))
        if are_several and roles[column] != WORDS
    )
    more = f"; and {len(pairs) - MOST_NAMED} more such pairs" if len(pairs) > MOST_NAMED else ""
    message = (
        f"One feature alone: {'; '.join(pairs[:MOST_NAMED])}{more}. If it is derived from the labels, or unknown "
        f"at the time of prediction, {'remove it' if remedies else 'scores on these rows promise too much'}."
    )
    return [DataFinding("giveaways", message, columns=_columns(data, np.array(features)), remedies=remedies)]


def _columns(data: Dataset, features: Ints) -> tuple[str, ...]:
    return tuple(dict.fromkeys(data.feature_columns[feature] for feature in features))


def _named_rows(data: Dataset, rows: Ints) -> str:
    more = f" and {len(rows) - MOST_NAMED:,} more" if len(rows) > MOST_NAMED else ""
    places, plural = row_places(data).iloc[rows[:MOST_NAMED]], "s" if len(rows) > 1 else ""
    named = f"row{plural} {', '.join(map(str, places['Row']))}{more}"
    if (unit := places.columns[-1]) == "Row":
        return named
    return f"{named}; in the file, {unit.lower()}{plural} {', '.join(map(str, places[unit]))}"


def _unit_columns(A: Floats | Bools) -> Floats:
    centred = np.nan_to_num(A - np.nanmean(A, axis=0), copy=False)
    centred /= np.maximum(np.sqrt(np.einsum("ij,ij->j", centred, centred)), 1e-300)
    return centred.astype(np.float32)


def _best_f1(values: Floats, present: Bools) -> float:
    """Of the rarer answer, over all thresholds and both sides of each."""
    rarer = present if present.mean() <= 0.5 else ~present
    if rarer.sum() < MIN_CASES:
        return 0.0
    place = np.unique(values, return_inverse=True)[1]
    hits, rows = np.bincount(place, weights=rarer), np.bincount(place)
    return max(float((2 * hits[::way].cumsum() / (rows[::way].cumsum() + rarer.sum())).max()) for way in (1, -1))
