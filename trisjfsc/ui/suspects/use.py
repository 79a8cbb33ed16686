"""Downloading a model, and scoring a new file with it."""

import streamlit as st

from trisjfsc.data import Source, read_frame
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.model import TriSJFSC, rescale
from trisjfsc.storage import SUFFIX, Model, load_model, model_bytes, stored_rows_notice
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.link import linked
from trisjfsc.ui.suspects.auditing import ask_first, audited
from trisjfsc.ui.workspace import Workspace

KINDS = {"auto": "AutoTriSJFSC", "trisjfsc": "TriS-JFSC at the sidebar's settings", "file": "A saved model"}
SHOWN_ROWS = 1000


def draw(space: Workspace) -> None:
    kind = st.radio(
        "Model", list(KINDS), format_func=KINDS.__getitem__, horizontal=True, key=linked("model", list(KINDS), "auto")
    )
    model = _uploaded() if kind == "file" else _fitted(space, kind)
    if model is None:
        return
    st.markdown("#### Score a new file")
    files = st.file_uploader(
        "Rows with the same feature columns, in any order. Labels are not needed.",
        accept_multiple_files=True,
        key="new_rows",
    )
    if not files:
        return
    sources = [Source(file.name, file.getvalue()) for file in files]
    with st.spinner("Scoring…"):
        rows = read_frame(*sources)
        table = model.predictions(rows)
    for doubt in model.preparation.doubts(rows):
        st.warning(literal(doubt))
    st.dataframe(table.head(SHOWN_ROWS), hide_index=True)
    more = f" The first {SHOWN_ROWS:,} of {len(table):,} rows are shown." if len(table) > SHOWN_ROWS else ""
    reading(
        f"A label is predicted (1) where its score reaches {model.estimator.threshold:g}. Scores rank the labels, "
        f"and are not probabilities.{more}",
        table,
        "predictions",
    )


def _uploaded() -> Model | None:
    file = st.file_uploader(f"A {SUFFIX} file, from this page or from trisjfsc fit", key="model_file")
    if file is None:
        return None
    model = load_model(file)
    n_columns = len(model.preparation.encoding_.columns)
    st.caption(f"{type(model.estimator).__name__}: {len(model.label_names)} labels from {n_columns:,} columns.")
    return model


def _fitted(space: Workspace, kind: str) -> Model:
    data = space.data
    if kind == "auto":
        result = audited(space.but(noise=CLEAN))
        model, choices = Model.of(data, result.estimator, result.rows.preparation), result.estimator.choices_
        detail = (
            f"It chose a {choices['refit']} model and the threshold {choices['threshold']:g}, and weighted "
            f"{choices['rows_weighted_down']:,} rows down."
        )
    else:
        ask_first(space, "Fit")
        parameters = rescale(space.settings.parameters, len(space.trial.Y_train), len(data.Y))
        arguments = space.but(parameters=parameters).settings.estimator_arguments()
        with st.spinner("Fitting…", show_time=True):
            model = cache.get_or_compute(
                ("model", space.key(Stage.SOLVE)),
                lambda: Model.fit(data, TriSJFSC(**arguments)),
            )
        detail = f"For that many rows, μ₁ is raised to {parameters.mu1:.3g} and μ₂ to {parameters.mu2:.3g}."
    st.caption(f"Fitted to all {len(data.Y):,} rows, without injected noise. {detail}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the model",
            lambda: model_bytes(model),
            file_name=f"model{SUFFIX}",
            icon=":material/download:",
            type="primary",
            key="download_model",
            on_click="ignore",
        )
        (st.warning if model.n_stored_rows else st.caption)(stored_rows_notice(model))
    return model
