"""A look inside one RLC fit: its convergence, its codes and its row weights."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.compression import RLC
from trisjfsc.data.dataset import numbered
from trisjfsc.evaluation.compression import Recipe, favoured_noise, fit_rlc
from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.plots.compression import (
    CODES_SHOWN,
    LABELS_SHOWN,
    codes_figure,
    losses_figure,
    row_weights_figure,
)
from trisjfsc.ui.elements import chart
from trisjfsc.ui.progress import computed
from trisjfsc.ui.workspace import Workspace


def draw_inside(space: Workspace, codes: int, recipe: Recipe) -> None:
    trial = space.trial
    key = "rlc", space.key(Stage.TRIAL), codes, recipe.alpha, recipe.dependence, recipe.epsilon
    model = computed(key, "Fitting RLC.", fit_rlc, trial, codes, recipe)
    losses, projection, weights = st.columns([4, 5, 5], gap="medium")
    with losses:
        _draw_losses(model)
    with projection:
        _draw_codes(model, trial.label_names)
    with weights:
        _draw_row_weights(model, space)


def _draw_losses(model: RLC) -> None:
    steps = len(model.history_)
    ending = "converged in" if steps < model.max_iter else "stopped after"
    st.markdown(f"**RLC {ending} {steps} steps**")
    chart(
        losses_figure(model.history_),
        "The objective adds what the codes lose (encoding) to how badly the features predict them (dependence).",
        model.history_,
        "rlc_convergence",
    )


def _draw_codes(model: RLC, label_names: list[str]) -> None:
    n_labels, n_codes = model.projection_.shape
    cropped = n_labels > LABELS_SHOWN or n_codes > CODES_SHOWN
    table = pd.DataFrame(model.projection_, label_names, numbered("code", n_codes))
    st.markdown("**What each code is made of**")
    chart(
        codes_figure(model.projection_, label_names),
        "A code is a weighted sum of labels: it rises with the red ones, and falls with the blue ones."
        + (" Only the first codes and their strongest labels are drawn." if cropped else ""),
        table.reset_index(names="label"),
        "rlc_codes",
    )


def _draw_row_weights(model: RLC, space: Workspace) -> None:
    trial = space.trial
    marks = [trial.label_noised, trial.feature_noised]
    rows = pd.DataFrame(
        {
            "row": space.sample.file_rows[trial.train_rows],
            "weight": model.row_weights_,
            "encoding_weight": model.encoding_weights_,
            "noise": np.select(marks, ["noised labels", "noised features"], "untouched"),
        }
    )
    medians = rows.groupby("noise")["weight"].median()
    verdict = f"Medians: {', '.join(f'{noise} {weight:.2f}' for noise, weight in medians.items())}."
    st.markdown("**Which rows are set aside**")
    chart(
        row_weights_figure(rows),
        "A row whose codes defy its features gets less weight in the regression. "
        + (verdict if np.any(marks) else "Raise **Noisy rows** in the sidebar to see it."),
        rows,
        "rlc_row_weights",
    )
    if favoured := favoured_noise(rows):
        st.warning(f"Here RLC is misled: rows with {' or '.join(favoured)} get more weight than sound ones.")
