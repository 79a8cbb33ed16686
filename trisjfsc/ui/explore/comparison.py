"""The pinned run beside the present one."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation.run import Run
from trisjfsc.figures.charts.heatmaps import Layout
from trisjfsc.figures.plots.heatmaps import weight_figure
from trisjfsc.metrics import METRICS
from trisjfsc.selection.weights import weight_table
from trisjfsc.ui.elements import chart, reading
from trisjfsc.ui.explore.frames import accuracy_of
from trisjfsc.ui.explore.pin import pinned
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.solving import solved
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace, run: Run) -> None:
    pin = pinned(space)
    if pin is None:
        st.info("Press **Pin** above the charts, then move a slider. Both runs will stand here.")
        return
    then = pin.on(space)
    earlier = solved(then)
    table = pd.DataFrame({"Pinned": _facts(then, earlier), "Now": _facts(space, run)}).reset_index(names="What")
    differs = (table["Pinned"] != table["Now"]) | table["What"].isin([METRICS[space.headline].title])
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.dataframe(table[differs], hide_index=True, height="content")
        reading(f"What differs between the two runs; metrics are on the {shown_subset()} rows.", table, "pinned")
    trial = space.trial
    # Another split may keep other columns, so the weights are matched by name.
    before = pd.DataFrame(earlier.latest.W + earlier.latest.M, then.trial.feature_names)
    change = run.latest.W + run.latest.M - before.reindex(trial.feature_names, fill_value=0).to_numpy()
    weights = {"Change": change}
    heatmaps = Layout.strongest(weights).heatmaps(weights, trial.feature_names, trial.label_names)
    with right:
        chart(
            weight_figure(heatmaps["Change"], "Change"),
            "How W + M has changed since the pin, largest changes first: red went up, blue went down.",
            weight_table(change, trial),
            "weight_change",
        )


def _facts(space: Workspace, run: Run) -> dict[str, str]:
    metrics = accuracy_of(space, run.latest, shown_subset()).metrics
    return space.settings.described() | {
        "Rows": f"{space.n_rows:,}",
        "Unknown labels": "Treated as absent" if space.origin.unknown_as_absent else "Left out",
        "Objective": f"{run.latest.objective:,.2f}",
        "Shared features": str(run.latest.W.any(axis=1).sum()),
        "Specific cells": str(np.count_nonzero(run.latest.M)),
        **{metric.title: f"{metrics[key]:.3f}" for key, metric in METRICS.items()},
    }
