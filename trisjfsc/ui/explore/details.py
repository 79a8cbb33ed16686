"""Closer looks at a finished run, one tab each."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation.run import Run
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import Layout, colour_limit, label_page
from trisjfsc.figures.frames.heatmaps import PALETTE, HeatmapFramer
from trisjfsc.figures.plots.heatmaps import label_cells_figure, picture_figure
from trisjfsc.selection.weights import weight_pictures, weight_table
from trisjfsc.ui.elements import plot, reading
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.solving import solved
from trisjfsc.ui.workspace import Workspace

LABEL_ROWS = 24
SIDE_BY_SIDE = 10  # labels whose names fit under a third of the page


def when_solved(view: Callable[[Workspace, Run], None], space: Workspace) -> None:
    with st.spinner("Solving…"):
        run = solved(space)
    view(space, run)


def draw_label_cells(space: Workspace, run: Run) -> None:
    trial, latest = space.trial, run.latest
    noised = np.flatnonzero(trial.label_noised)[: LABEL_ROWS // 2]
    rows = np.concatenate([noised, np.flatnonzero(~trial.label_noised)])[:LABEL_ROWS]
    numbers = space.sample.file_rows[trial.train_rows]
    row_names = [f"{'noised ' if trial.label_noised[row] else ''}{numbers[row]}" for row in rows]
    labels = label_page(latest.W + latest.M)
    stages = {"As given": trial.Y_given, "As noised": trial.Y_train, "As enhanced, Ŷ": latest.enhanced_labels}
    places = st.columns(3) if len(labels) <= SIDE_BY_SIDE else [st.container() for _ in stages]
    for column, (title, cells) in zip(places, stages.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            shown = cells[np.ix_(rows, labels)]
            plot(
                label_cells_figure(shown, row_names, [trial.label_names[j] for j in labels]),
                title,
                f"Labels {title[0].lower()}{title[1:]}",
            )
    known = ~np.isnan(trial.Y_given)
    spoilt = known & (trial.Y_train != trial.Y_given)
    untouched = known & ~spoilt
    agrees = (latest.enhanced_labels >= 0.5) == trial.Y_given
    restored = f"restores {agrees[spoilt].sum():,} of the {spoilt.sum():,} noised cells, and " if spoilt.any() else ""
    reading(
        f"Some training rows, noised ones first; a strong colour is a label that is present. Rounded at 0.5, Ŷ "
        f"{restored}changes {(untouched & ~agrees).sum():,} of the {untouched.sum():,} untouched "
        "cells. Lower λ₁ or raise λ₂ to let it depart further from the labels it was given.",
        lambda: pd.concat(
            {title: pd.DataFrame(cells, numbers, trial.label_names) for title, cells in stages.items()},
            names=["stage", "row"],
        ).reset_index(allow_duplicates=True),
        "labels",
    )


def draw_replay(space: Workspace, run: Run) -> None:
    framer, solver = HeatmapFramer(space.trial.feature_names, space.trial.label_names), space.settings.solver
    layout = Layout.strongest({"W": run.latest.W, "M": run.latest.M})
    frames = [{"iteration": each.iteration, "heatmaps": framer.frame(each.W, each.M, layout)} for each in run.snapshots]
    objective = convergence_charts({solver: run}, solver, solved(space.but(solver="certified")))["objective"]
    mount("replay", "replay", {"frames": frames, "objective": objective, "palette": PALETTE})
    reading(
        "Play runs the solve again from its start. The upright line marks the iteration that the heatmaps show.",
        run.history,
        "replay",
    )


def draw_pictures(space: Workspace, run: Run) -> None:
    trial, weights = space.trial, run.latest.W + run.latest.M
    with st.container(horizontal=True):
        for label, picture in zip(trial.label_names, weight_pictures(weights, space.data), strict=True):
            with st.container(width=140):
                plot(picture_figure(picture, label, colour_limit(weights)), f"picture_{label}")
    reading(
        "W + M of each label, laid out as the image. Ink on a red pixel speaks for the label, on a blue one against.",
        weight_table(weights, trial),
        "weights",
    )
