"""The usual measures of a multi-label data set, as the R package mldr 0.4.2 defines them.

Unknown labels count as absent here, and a label that is never set counts as 0 in MeanIR.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import Dataset


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str


MEASURES = {
    "rows": Measure("Rows", "Examples, in all parts together."),
    # The key is mldr's and the release's, but these are columns.
    "features": Measure("Input columns", "Columns that hold no labels, whether they are used or set aside."),
    "encoded_features": Measure("Features", "What the used columns give: one a number, category value or word."),
    "labels": Measure("Labels", "The yes/no answers to predict for each row."),
    "cardinality": Measure("Cardinality", "The mean number of labels on a row."),
    "density": Measure("Density", "The share of label cells that are set."),
    "label_sets": Measure("Label sets", "Distinct combinations of labels; no label at all is one too."),
    "single_label_sets": Measure("Single label sets", "Combinations that occur on just one row."),
    "max_frequency": Measure("Commonest set", "The rows that have the commonest combination."),
    "mean_ir": Measure(
        "MeanIR",
        "How many times rarer than the commonest a label is, on average. A label never set counts as 0.",
    ),
    "scumble": Measure("SCUMBLE", "From 0 to 1: how much rare labels share rows with common ones."),
    "scumble_cv": Measure("SCUMBLE CV", "How unevenly that is spread over the rows."),
    "tcs": Measure("TCS", "ln(input columns × labels × label sets): a rough index of difficulty."),
}


def measures(data: Dataset) -> dict[str, float]:
    """The data set's measures, by name.

    Returns:
        `rows`, `features` (the input columns), `encoded_features`, `labels`, `cardinality`, `density`, `label_sets`,
        `single_label_sets`, `max_frequency`, `mean_ir`, `scumble`, `scumble_cv` (NaN where SCUMBLE is 0) and `tcs`.
        `MEASURES` has the meaning of each.
    """
    present, n_inputs = data.Y == 1, len(data.input_columns)
    counts = np.unique(np.packbits(present, axis=1), axis=0, return_counts=True)[1]
    scumble = _row_scumble(present)
    mean = float(scumble.mean())
    return {
        "rows": len(present),
        "features": n_inputs,
        "encoded_features": data.X.shape[1],
        "labels": present.shape[1],
        "cardinality": float(present.sum() / len(present)),
        "density": float(present.mean()),
        "label_sets": len(counts),
        "single_label_sets": int((counts == 1).sum()),
        "max_frequency": int(counts.max()),
        "mean_ir": float(_imbalance(present).mean()),
        "scumble": mean,
        "scumble_cv": float(scumble.std(ddof=1)) / mean if mean else math.nan,
        "tcs": math.log(n_inputs * present.shape[1] * len(counts)),
    }


def label_table(data: Dataset) -> pd.DataFrame:
    """One row a label: its rows, their share, its imbalance ratio (IRLbl) and its SCUMBLE."""
    present = data.Y == 1
    counts = present.sum(axis=0)
    return pd.DataFrame(
        {
            "label": data.label_names,
            "rows": counts,
            "share": counts / len(present),
            "imbalance": _imbalance(present),
            "scumble": _row_scumble(present) @ present / np.maximum(counts, 1),
        }
    )


def commonest_sets(data: Dataset, most: int) -> pd.DataFrame:
    """The commonest combinations of labels, with their numbers of rows."""
    present, names = data.Y == 1, np.array(data.label_names)
    _, first, counts = np.unique(np.packbits(present, axis=1), axis=0, return_index=True, return_counts=True)
    top = np.argsort(-counts, kind="stable")[:most]
    return pd.DataFrame(
        {"labels": [", ".join(names[present[row]]) or "(none)" for row in first[top]], "rows": counts[top]}
    )


def _imbalance(present: Bools) -> Floats:
    counts = present.sum(axis=0)
    return np.where(counts > 0, counts.max() / np.maximum(counts, 1), 0)


def _row_scumble(present: Bools) -> Floats:
    """1 − geometric / arithmetic mean of the imbalance ratios of each row's labels."""
    ratios, sizes = np.maximum(_imbalance(present), 1), np.maximum(present.sum(axis=1), 1)
    arithmetic = np.maximum(present @ ratios / sizes, 1)
    return np.abs(1 - np.exp(present @ np.log(ratios) / sizes) / arithmetic).round(14)
