"""Charts of the labels, of one feature, and of the rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.decomposition import PCA

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.inspection.measures import commonest_sets, label_table
from trisjfsc.data.inspection.overview import cooccurrence, distribution, labels_per_row
from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.plots.heatmaps import cooccurrence_figure
from trisjfsc.figures.plots.overview import count_bars, distribution_figure, row_map_figure, size_bars
from trisjfsc.model import Problem
from trisjfsc.ui.data.heavy import from_data
from trisjfsc.ui.elements import chart, reading
from trisjfsc.ui.link import linked
from trisjfsc.ui.workspace import Workspace

MOST_BARS, MOST_COOCCURRING = 20, 40
LABEL_TITLES = {
    "label": "Label",
    "rows": "Rows",
    "share": "Share",
    "imbalance": "Imbalance",
    "scumble": "SCUMBLE",
}


def draw_labels(space: Workspace) -> None:
    data = space.data
    labels, sizes, sets = from_data(
        "label tables",
        data,
        "Counting.",
        lambda: (label_table(data), labels_per_row(data), commonest_sets(data, MOST_BARS)),
    )
    labels = labels.sort_values("rows", ascending=False, kind="stable")
    left, right = st.columns(2, gap="medium")
    with left:
        top = labels.head(MOST_BARS)
        which = "each label" if len(top) == len(labels) else f"the {MOST_BARS} commonest labels"
        chart(
            count_bars(top["label"], top["rows"], "Label"),
            f"How many rows have {which}.",
            labels,
            "frequencies",
        )
        st.dataframe(labels.rename(columns=LABEL_TITLES).round(3), hide_index=True, height=250)
        reading(
            "Imbalance: how many times rarer a label is than the commonest one. SCUMBLE, from 0 to 1: how much its "
            "rows mix rare labels with common ones.",
            labels,
            "imbalance",
        )
    with right:
        chart(size_bars(sizes), "How many labels a row has.", sizes, "labels_per_row")
        chart(count_bars(sets["labels"], sets["rows"], "Label set"), "The commonest combinations.", sets, "sets")


def draw_cooccurrence(space: Workspace) -> None:
    similarity = cooccurrence(space.data, MOST_COOCCURRING)
    cut = f" These are the {len(similarity)} commonest." if len(similarity) < len(space.data.label_names) else ""
    chart(
        cooccurrence_figure(similarity),
        "Of the rows that have either label, the share that have both. Labels that go together are placed "
        f"together, so groups show as blocks.{cut}",
        similarity.rename_axis("label").reset_index(allow_duplicates=True),
        "cooccurrence",
    )


def draw_distribution(space: Workspace) -> None:
    data = space.data
    left, right = st.columns(2)
    with left:
        feature = _name_choice("Feature", data.feature_names)
    with right:
        label = _name_choice("Label", data.label_names)
    table = distribution(data, feature, label)
    chart(
        distribution_figure(table, data.feature_names[feature], data.label_names[label]),
        "The feature on rows with the label and on rows without. The less the two overlap, the more it tells.",
        table,
        "distribution",
    )


def draw_map(space: Workspace) -> None:
    with st.columns(2)[0]:
        label = _name_choice("Label", space.data.label_names)
    trial = space.trial
    key = "map", space.key(Stage.PROBLEM)
    points, edges = from_data(
        key, space.sample, "Placing the rows.", _map, trial.X_train, trial.Y_train, space.settings.n_neighbors
    )
    numbers, present = space.sample.file_rows[trial.train_rows], trial.Y_train[:, label] == 1
    noised = {"noised features": trial.feature_noised, "noised labels": trial.label_noised}
    sampled = " of a random sample" if space.is_sampled else ""
    chart(
        row_map_figure(points, edges, numbers, present, trial.label_names[label], noised),
        f"The {len(points):,} training rows{sampled}, flattened to their two main "
        "directions. A line joins each to its "
        f"{space.settings.n_neighbors} nearest in all features: λ₂ pulls joined rows towards the same labels. "
        "Rows with the sidebar's noise are framed in red.",
        pd.DataFrame({"row": numbers, "first": points[:, 0], "second": points[:, 1], **noised}),
        "row_map",
    )


def _map(X: Floats, Y: Floats, n_neighbors: int) -> tuple[Floats, Ints]:
    """The rows in a plane, and the edges of their graph."""
    points = PCA(min(2, *X.shape), random_state=0).fit_transform(X)
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])]), Problem(X, Y, n_neighbors).graph.edges


def _name_choice(title: str, names: Sequence[str]) -> int:
    return names.index(st.selectbox(title, names, key=linked(title.lower(), names, names[0])))
