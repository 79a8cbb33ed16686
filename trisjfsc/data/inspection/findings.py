"""Things about a data set that its owner should know before fitting anything."""

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.spelling import counted, quoted
from trisjfsc.data.tables.notes import unvarying_labels

GIVEAWAY_F1 = 0.95
MIN_CASES = 10  # with fewer, some feature separates them by chance
MIN_CORRELATION = 0.25  # pairs below this are not examined
MOST_NAMED = 5


def findings(data: Dataset) -> list[str]:
    """Sentences on unvarying labels, unlabelled rows, conflicting duplicates and giveaway features."""
    found = list(unvarying_labels(data.Y, data.label_names).values())
    if empty := int((data.Y == 0).all(axis=1).sum()):
        found.append(
            f"{counted(empty, 'row')} without any label ({empty / len(data.Y):.0%}). The ranking metrics skip these."
        )
    return [*found, *_conflicts(data), *_giveaways(data)]


def _conflicts(data: Dataset) -> list[str]:
    group = pd.factorize(pd.Series([hash(row.tobytes()) for row in data.X + 0.0]))[0]  # + 0.0 turns −0 into 0
    repeated = np.flatnonzero(np.bincount(group)[group] > 1)
    labels = pd.DataFrame(data.Y[repeated]).groupby(group[repeated])
    disagree = (labels.max() > labels.min()).any(axis="columns")
    rows = np.isin(group, disagree.index[disagree])
    if not rows.any():
        return []
    example = ", ".join(map(str, data.row_numbers[group == group[rows][0]][:MOST_NAMED]))
    return [
        f"{rows.sum():,} rows have the same features as another row, but conflicting labels (such as rows {example}). "
        "No model can get all of them right."
    ]


def _giveaways(data: Dataset) -> list[str]:
    """Features on which one threshold all but gives a label, or tells the labelled rows from the rest."""
    present = data.Y == 1
    targets = np.column_stack([present.any(axis=1), present])
    names = ["whether a row has any label", *map(quoted, data.label_names)]
    correlations = np.abs(_unit_columns(data.X).T @ _unit_columns(targets))
    pairs = []
    for target, feature in enumerate(correlations.argmax(axis=0)):
        known = ~np.isnan(data.X[:, feature] + (data.Y[:, target - 1] if target else 0))
        if correlations[feature, target] >= MIN_CORRELATION:
            f1 = _best_f1(data.X[known, feature], targets[known, target])
            pairs += [f"{quoted(data.feature_names[feature])} gives away {names[target]} (F1 {f1:.2f})"] * (
                f1 >= GIVEAWAY_F1
            )
    if not pairs:
        return []
    more = f"; and {len(pairs) - MOST_NAMED} more such pairs" if len(pairs) > MOST_NAMED else ""
    return [
        f"One feature alone: {'; '.join(pairs[:MOST_NAMED])}{more}. If it is derived from the labels, or unknown "
        "at the time of prediction, remove it."
    ]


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
