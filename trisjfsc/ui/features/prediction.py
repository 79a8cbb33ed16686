"""Why a row got its scores."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.inspection.rows import row_places
from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.plots.features import parts_figure
from trisjfsc.prediction.model import Model
from trisjfsc.selection.explanation import explain
from trisjfsc.ui.elements import chart, label_choice, literal
from trisjfsc.ui.link import linked, linked_value
from trisjfsc.ui.methods import sidebar_model
from trisjfsc.ui.progress import computed
from trisjfsc.ui.workspace import Workspace, describe

SHOWN_LABELS = 12


def draw(space: Workspace) -> None:
    data, trial, names = space.data, space.trial, space.data.label_names
    st.caption(f"{literal(describe(space))} TriS-JFSC at the sidebar's settings, certified, on the training rows.")
    with st.container(horizontal=True):
        row = _row_choice(data, 0 if space.is_sampled else int(trial.test_rows.min()))
        label = label_choice("Label", "scored", names, "The one with the highest score", width=320)
    key = "explained model", space.key(Stage.SOLVE)
    estimator = computed(key, "Solving.", sidebar_model(space).fit, trial.X_train, trial.Y_train)
    model = Model.of(space.sample, estimator, trial.preparation)
    explanation = explain(model, data.frame.iloc[[row]])
    scores, threshold = explanation.scores[0], estimator.threshold
    label = int(scores.argmax()) if label is None else label
    parts, base = explanation.table(0, label), explanation.base[label]
    identity = "" if data.ids is None else f" ({literal(data.ids[row])})"
    st.markdown(
        f"{data.row_unit.capitalize()} {data.file_rows[row]:,}{identity} scores **{scores[label]:.2f}** for "
        f"{literal(names[label])}, so it is predicted "
        f"**{'present' if scores[label] >= threshold else 'absent'}**: the cut is {threshold:g}. An average row "
        f"scores {base:.2f}. Shared features add {parts['shared'].sum():+.2f}, and specific ones "
        f"{parts['specific'].sum():+.2f}."
    )
    left, right = st.columns([2, 1])
    with left:
        if parts.empty:
            st.info("The model uses no feature for this label. Lower **μ₁** or **μ₂** in the sidebar.")
        else:
            chart(
                parts_figure(parts),
                "How far each feature's value moves the score from an average row's. The parts add up exactly. They "
                "explain the model, which also uses features that are no better than chance: see Drivers.",
                explanation.table,
                "explanation",
            )
    with right:
        given = pd.Series(data.Y[row]).map({1.0: "present", 0.0: "absent"}).fillna("unknown")
        table = pd.DataFrame({"label": names, "score": scores.round(2), "in the data": given})
        st.dataframe(table.iloc[np.argsort(-scores)[:SHOWN_LABELS]], hide_index=True)


def _row_choice(data: Dataset, first: int) -> int:
    """The place of the row that is chosen by its number in the file. A link's ``row`` counts the data's rows."""
    first = linked_value("row", range(1, len(data.Y) + 1), first + 1) - 1
    places = row_places(data)
    if "File" in places:
        files = places["File"].unique().tolist()
        file = st.selectbox("File", files, key=linked("part", files, places["File"][first]), width=240)
        places = places[places["File"] == file]
    numbers = places.iloc[:, -1]
    options = range(int(numbers.min()), int(numbers.max()) + 1)
    key = linked("line", options, int(numbers.get(first, options[0])))
    number = st.number_input(str(numbers.name), options[0], options[-1], key=key, width=160)
    return int(numbers[numbers <= number].idxmax())  # a row may take several lines
