"""The W and M heatmaps, their paging, and what a clicked cell means."""

import math

import plotly.graph_objects as go
import streamlit as st

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.figures.weights import (
    FEATURES_A_PAGE,
    LABELS_A_PAGE,
    Window,
    colour_limit,
    label_page,
    weight_figure,
)
from trisjfsc.model import Iterate
from trisjfsc.selection.weights import planted_cells, planted_f1, weight_table
from trisjfsc.ui.elements import literal, plot, reading
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.workspace import Workspace

READINGS = {
    "W": "Red raises a label's score, blue lowers it, grey is exactly zero. Click a cell.",
    "M": "Strongest features first, on the same colour scale as W.",
}


class HeatmapRow:
    def __init__(self, space: Workspace) -> None:
        self._trial = space.trial
        columns = dict(zip("WM", st.columns(2, gap="medium"), strict=True))
        self._titles = {name: column.empty() for name, column in columns.items()}
        self._charts = {name: column.empty() for name, column in columns.items()}
        self._below = {name: column.container() for name, column in columns.items()}
        with st.container(horizontal=True, vertical_alignment="center"):
            n_features, n_labels = len(self._trial.feature_names), len(self._trial.label_names)
            self._feature_page = _pager("Features", n_features, FEATURES_A_PAGE)
            self._label_page = _pager("Labels", n_labels, LABELS_A_PAGE)
            self._planted = planted_cells(space.data)
            if self._planted and not st.toggle(
                "Mark the planted features",
                key=linked("planted", TOGGLE, False),
                help="This data was made from known weights. Dots mark the cells that truly matter.",
            ):
                self._planted = {}

    def draw_frame(self, latest: Iterate, frame: str) -> None:
        for name in "WM":
            with self._charts[name]:
                plot(self._titled_figure(latest, name), name + frame)

    def draw(self, latest: Iterate) -> None:
        for name in "WM":
            with self._charts[name]:
                clicked = plot(self._titled_figure(latest, name), name, clickable=True)
            with self._below[name]:
                reading(READINGS[name], weight_table(getattr(latest, name), self._trial), name)
                if cell := (clicked or {}).get("customdata"):
                    self._explain(latest, cell["feature"], cell["label"])

    def _titled_figure(self, latest: Iterate, name: str) -> go.Figure:
        weights, planted = getattr(latest, name), self._planted.get(name)
        self._titles[name].markdown(_title(name, weights, planted))
        window = Window.strongest(
            weights, label_page(latest.W, latest.M, self._label_page), self._feature_page, planted
        )
        names = self._trial.feature_names, self._trial.label_names
        return weight_figure(weights, window, *names, colour_limit(latest.W, latest.M), planted)

    def _explain(self, latest: Iterate, i: int, j: int) -> None:
        if i >= latest.W.shape[0] or j >= latest.W.shape[1]:  # a click that outlived its data set
            return
        feature, label = literal(self._trial.feature_names[i]), literal(self._trial.label_names[j])
        shared, specific = latest.W[i, j], latest.M[i, j]
        if shared == specific == 0:
            st.info(f"“{feature}” is not selected for “{label}”: it has no effect on that label's score.")
            return
        st.info(
            f"From its lowest to its highest training value, “{feature}” "
            f"**{'raises' if shared + specific > 0 else 'lowers'}** the score of “{label}” by "
            f"**{abs(shared + specific):.3g}**: {shared:+.3g} as a shared feature (W), and {specific:+.3g} as "
            "a specific one (M). The label is predicted from a score of 0.5."
        )


def _pager(what: str, count: int, size: int) -> int:
    if count <= size:
        return 0
    return st.selectbox(
        f"{what} shown",
        range(math.ceil(count / size)),
        format_func=lambda page: f"{what} {page * size + 1}–{min((page + 1) * size, count)} of {count}",
        key=linked(f"{what.lower()}_shown", range(math.ceil(count / size)), 0),
        label_visibility="collapsed",
        width=230,
    )


def _title(name: str, weights: Floats, planted: Bools | None) -> str:
    selected = weights != 0
    n_features = selected.any(axis=1).sum()
    if name == "W":
        title = f"**Shared features W**: {n_features} of {len(weights)} selected"
    else:
        title = f"**Specific features M**: {selected.sum():,} cells, in {n_features} features"
    if planted is None:
        return title
    return f"{title}; F1 {planted_f1(weights, planted):.2f} against the planted"
