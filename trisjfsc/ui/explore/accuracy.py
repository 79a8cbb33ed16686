"""Each label's metrics on held-out rows, beside a predictor that knows only the label frequencies."""

import numpy as np
import streamlit as st

from trisjfsc.baselines import LabelFrequency
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import Stage
from trisjfsc.metrics import per_label
from trisjfsc.ui.elements import reading
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.workspace import Workspace

PER_LABEL_TITLES = {
    "positives": "Rows that have it",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "error_rate": "Error rate",
    "auc": "AUC",
}


def draw_per_label(space: Workspace, run: Run) -> None:
    trial = space.trial
    X, Y = trial.held_out(shown_subset())
    table = per_label(Y, run.latest.scores(X)).rename(columns=PER_LABEL_TITLES)
    table.insert(0, "Label", trial.label_names)
    last = _previous_setting(space, run)
    change = ""
    if last:
        now, then = space.settings.described(), last[0].settings.described()
        others = ", ".join(f"{title} {value}" for title, value in then.items() if value != now[title])
        change = f" The change is from your last settings: {others or 'another number of rows'}."
        X_last, Y_last = last[0].trial.held_out(shown_subset())
        table.insert(5, "F1 change", table["F1"] - per_label(Y_last, last[1].latest.scores(X_last))["f1"])
    by_frequency = trial.fit(LabelFrequency()).decision_function(X)
    table["Error rate of frequencies"] = per_label(Y, by_frequency)["error_rate"]
    table["Specific features"] = np.count_nonzero(run.latest.M, axis=0)
    st.dataframe(table.round(3), hide_index=True, placeholder="–")
    reading(
        f"On the {shown_subset()} rows. Precision: the share of predicted labels that are true. Recall: the share of "
        "true labels that are predicted. F1 balances both. AUC: how often a row with the label outscores one "
        f"without (0.5 is chance).{change}",
        table,
        "per_label",
    )


def _previous_setting(space: Workspace, run: Run) -> tuple[Workspace, Run] | None:
    """The setting that this visitor had before the present one, on the same data."""
    visited = st.session_state.setdefault("visited", [])
    if not visited or visited[-1][0].key(Stage.SOLVE) != space.key(Stage.SOLVE):
        visited[:] = [
            *(last for last in visited[-1:] if last[0].data.fingerprint == space.data.fingerprint),
            (space, run),
        ]
    return visited[0] if len(visited) == 2 else None
