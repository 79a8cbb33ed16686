"""The file as it was read, its measures and findings, and the downloads."""

import math
from collections.abc import Callable

import pandas as pd
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.export import dataset_arff, dataset_csv, zip_bytes
from trisjfsc.data.inspection.findings import findings
from trisjfsc.data.inspection.measures import MEASURES, measures
from trisjfsc.data.inspection.overview import column_summary, column_table
from trisjfsc.evaluation.noised import noised_dataset
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.workspace import Workspace

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60
HEIGHT = 250


def draw_preview(data: Dataset) -> None:
    preview, roles = st.columns([3, 2])
    frame = data.frame.head(PREVIEW_ROWS).set_axis(data.row_numbers[:PREVIEW_ROWS])
    ends = ""
    if frame.shape[1] > PREVIEW_COLUMNS:
        half = PREVIEW_COLUMNS // 2
        frame, ends = (
            frame.iloc[:, [*range(half), *range(-half, 0)]],
            f", and the {half} columns at either end",
        )
    with preview:
        narrow = {name: st.column_config.Column(width=150) for name in frame if len(name) > 22}
        st.dataframe(frame, height=HEIGHT, column_config=narrow)
        st.caption(f"The first {len(frame)} rows as they were read{ends}.")
    with roles:
        table = cache.get_or_compute(("columns", data.fingerprint), lambda: column_table(data))
        st.dataframe(table, height=HEIGHT, hide_index=True, column_order=["Role", "Use", "Missing", "Column"])
        reading(column_summary(data), table, "columns")


def draw_remarks(data: Dataset) -> None:
    notes, found = st.columns(2)
    with notes:
        st.markdown("**What was done while reading**")
        _sentences(data.notes, "Nothing was dropped, filled or guessed.")
    with found, st.spinner("Looking…"):
        st.markdown("**What stands out**")
        _sentences(
            cache.get_or_compute(("findings", data.fingerprint), lambda: findings(data)),
            "No unvarying label, unlabelled row, conflicting duplicate or feature that gives a label away.",
        )


def draw_measures(space: Workspace) -> None:
    values = cache.get_or_compute(("measures", space.data.fingerprint), lambda: measures(space.data))
    table = pd.DataFrame(
        [(measure.title, values[key], measure.meaning) for key, measure in MEASURES.items()],
        columns=["Measure", "Value", "Meaning"],
    )
    st.table(table.assign(Value=table["Value"].map(_number)), hide_index=True, border="horizontal")
    reading("As the R package mldr defines them. Unknown labels count as absent here.", table, "measures")


def draw_downloads(space: Workspace) -> None:
    data, noise, seed = space.data, space.settings.noise, space.settings.seed
    _downloads("As read", "data", lambda: data)
    if noise.share:
        _downloads("As noised", "noised", lambda: noised_dataset(data, noise, seed))
    st.caption(
        f"The noised copy has the sidebar's noise in {noise.share:.0%} of all rows, as on Suspect rows. Feature noise "
        "is added in each column's own units, and turns categories into their 0/1 columns."
        if noise.share
        else "Add noise in the sidebar to get a noised copy too."
    )


def _downloads(title: str, name: str, data: Callable[[], Dataset]) -> None:
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        "CSV": (f"{name}.csv", lambda: dataset_csv(data())),
        "ARFF with XML": (f"{name}.zip", lambda: zip_bytes(dataset_arff(data()))),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title}**", width=90)
        for label, (file, content) in files.items():
            st.download_button(label, content, file, key=file, icon=":material/download:", on_click="ignore")


def _sentences(sentences: list[str], otherwise: str) -> None:
    for sentence in sentences:
        (st.warning if sentence.startswith("Warning") else st.caption)(literal(sentence))
    if not sentences:
        st.caption(otherwise)


def _number(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if value == round(value) else f"{value:,.4f}"
