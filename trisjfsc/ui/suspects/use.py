"""Downloading a model, and scoring a new file with it."""

import io
from collections.abc import Hashable

import pandas as pd
import streamlit as st

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data import Source, read_frame
from trisjfsc.data.dataset import digest
from trisjfsc.data.spelling import counted
from trisjfsc.data.steps import steps_told_to
from trisjfsc.model import TriSJFSC, rescale
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.model_file import SUFFIX, load_model, model_bytes
from trisjfsc.review.corrected.changes import differs
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.link import linked
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.auditing import ask_first
from trisjfsc.ui.suspects.kept_uploads import kept_uploads
from trisjfsc.ui.suspects.review import visitors_review
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace

KINDS = {"auto": "AutoTriSJFSC", "trisjfsc": "TriS-JFSC at the sidebar's settings", "file": "A saved model"}
SHOWN_ROWS = 1000


def draw(space: Workspace) -> None:
    kind = st.radio(
        "Model", list(KINDS), format_func=KINDS.__getitem__, horizontal=True, key=linked("model", list(KINDS), "auto")
    )
    found = _uploaded() if kind == "file" else _fitted(space, kind)
    if found is None:
        return
    key, model = found
    st.header("Score a new file", anchor=False)
    sources = kept_uploads(
        "Rows with the same feature columns, in any order. Labels are not needed.",
        "new_rows",
        several=True,
        owner=(space.origin.key, space.origin.files),
    )
    if not sources:
        return
    files = tuple((source.name, digest(source.content)) for source in sources)
    table, doubts = computed(("predictions", key, files), "Scoring.", _scored, model, sources)
    for doubt in doubts:
        st.warning(literal(doubt))
    st.dataframe(table.head(SHOWN_ROWS), hide_index=True)
    more = f" The first {SHOWN_ROWS:,} of {len(table):,} rows are shown." if len(table) > SHOWN_ROWS else ""
    reading(
        f"1 is a predicted label. Rows are counted from 1, without the header.{more}",
        table,
        "predictions",
    )


def _scored(model: Model, sources: list[Source]) -> tuple[pd.DataFrame, list[str]]:
    with steps_told_to(report):
        rows = read_frame(*sources, like=model.reading)
        return model.predictions(rows), model.preparation.doubts(rows)


def _uploaded() -> tuple[Hashable, Model] | None:
    """The model, after its key in the cache."""
    sources = kept_uploads(f"A {SUFFIX} file, from this page or from trisjfsc fit", "model_file")
    if not sources:
        return None
    file = io.BytesIO(sources[0].content)
    file.name = sources[0].name
    key = "saved model", digest(sources[0].content)
    model = cache.get_or_compute(key, lambda: load_model(file))
    n_columns = len(model.preparation.encoding_.columns)
    st.caption(f"{type(model.estimator).__name__}: {len(model.label_names)} labels from {n_columns:,} columns.")
    return key, model


def _fitted(space: Workspace, kind: str) -> tuple[Hashable, Model]:
    data, Y = space.data, visitors_review(space.data).decisions.corrected(space.data)
    parameters = rescale(space.settings.parameters, len(space.trial.Y_train), len(Y))
    arguments = space.but(parameters=parameters).settings.estimator_arguments()
    estimator = AutoTriSJFSC(space.settings.seed) if kind == "auto" else TriSJFSC(**arguments)
    key = "model", data.fingerprint, digest(Y), kind, str(estimator.get_params())
    if (model := cache.get(key)) is None:
        ask_first(space, "Fit")
        model = computed(key, f"Fitting to {len(Y):,} rows.", Model.fit, data.with_labels(Y), estimator)
    if isinstance(model.estimator, AutoTriSJFSC):
        choices = model.estimator.choices_
        detail = (
            f"It chose a {choices['refit']} model, and weighted "
            f"{counted(int(choices['rows_weighted_down']), 'row')} down."
        )
    else:
        detail = f"For that many rows, μ₁ is raised to {parameters.mu1:.3g} and μ₂ to {parameters.mu2:.3g}."
    n_changes = differs(Y, data.Y).sum()
    changes = f"with your {counted(n_changes, 'correction')} and " if n_changes else ""
    st.caption(f"Fitted to all {len(Y):,} rows, {changes}without injected noise. {detail}")
    st.download_button(
        "Download the model",
        lambda: model_bytes(model),
        file_name=f"model{SUFFIX}",
        help="The file holds weights, and the names of columns, categories and words, but no training rows.",
        icon=":material/download:",
        type="primary",
        key="download_model",
        on_click="ignore",
    )
    return key, model
