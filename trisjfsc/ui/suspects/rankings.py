"""The rows whose labels, or whose features, look wrong; the evidence; and the corrected data."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.auto.screening import FAR
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import counted
from trisjfsc.review.corrected import CorrectedFile, corrected_file
from trisjfsc.review.rows import Audit, catch
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.suspects.auditing import audit_key, audited
from trisjfsc.ui.workspace import Workspace

HEIGHT = 320
HELP = {
    "Row": "Its place among the data rows of the file, from 1.",
    "Part": "1 is the training file.",
    "Injected": "The sidebar's noise changed this row.",
    "Suspicion": "The log-odds that the labels are wrong. Above 0, wrong is likelier than right.",
    "Likeliest fault": "Inverted: all turned round. Scrambled: like coin tosses. Swapped: another row's.",
    "Remoteness": "The distance to its five nearest rows, in standard deviations above the usual.",
    "Oddest feature": "The feature in which it differs most from its nearest rows.",
}


def draw_labels(space: Workspace) -> None:
    result = audited(space)
    fitted, key = result.estimator, audit_key(space)
    table = cache.get_or_compute(("label table", key), result.label_table)
    # Hidden labels are unknown, and not wrong.
    injected = result.rows.label_noised & (space.settings.noise.kind != "hide")
    _headline("labels that look wrong", fitted.suspect_labels_, injected, fitted.label_suspicion_)
    n_suspects = int(fitted.suspect_labels_.sum())
    accept_all = n_suspects > 0 and st.toggle(f"Accept all {n_suspects:,} suggestions", key="accept_all")
    accepted = pd.Series(table["Looks wrong"] & accept_all, name="Accept")
    edited = st.data_editor(
        pd.concat([accepted, table], axis="columns"),
        height=HEIGHT,
        hide_index=True,
        disabled=list(table),
        column_config=_columns(table),
        key=f"accepted_{hash(key)}_{accept_all}",
    )
    reading(
        "Most suspect first. Each row is judged by a model that never saw it, and by how usual its set of labels "
        "is. A rare but true row can look wrong, and a suggestion is a model's guess: check before you accept.",
        table,
        "suspect_labels",
    )
    places = edited.index[edited["Accept"]].to_numpy()
    _download(result, places, key)
    _evidence(result, table)


def _download(result: Audit, places: Ints, key: object) -> None:
    def write() -> CorrectedFile:
        return corrected_file(result.data, result.corrected(places).Y)

    try:
        file = cache.get_or_compute(("corrected file", key, places.tobytes()), write) if len(places) else None
    except DataError as error:
        st.error(literal(str(error)))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            f"Download with {counted(len(places), 'correction')}",
            lambda: file.content if file else b"",
            file_name=file.name if file else None,
            mime=file.mime if file else None,
            icon=":material/download:",
            type="primary",
            key="corrected",
            disabled=len(places) == 0,
            on_click="ignore",
        )
        st.caption("Tick **Accept** to take a suggestion. Only those labels change, and injected noise is left out.")


def draw_features(space: Workspace) -> None:
    result = audited(space)
    fitted = result.estimator
    table = cache.get_or_compute(("feature table", audit_key(space)), result.feature_table)
    injected = result.rows.feature_noised
    _headline("features far from all other rows'", fitted.suspect_features_, injected, fitted.feature_suspicion_)
    st.dataframe(table, height=HEIGHT, hide_index=True, column_config=_columns(table))
    reading(
        f"Most remote first; from {FAR:g} on, a row is marked. That may be a faulty measurement, or a rare but "
        "true case. Labels play no part in this ranking.",
        table,
        "suspect_features",
    )
    _evidence(result, table)


def _headline(what: str, flagged: Bools, injected: Bools, suspicion: Floats) -> None:
    count, total = int(flagged.sum()), len(flagged)
    if count:
        line = f"**{count:,} of {total:,} rows** ({count / total:.1%}) {'has' if count == 1 else 'have'} {what}."
    else:
        line = f"**None of the {total:,} rows** has {what}. The table still ranks them."
    if injected.any():
        found = catch(injected, flagged, suspicion)
        line += (
            f" Of the {found.injected:,} rows with injected noise, **{found.found:,} were found**. An injected row "
            f"outranks an untouched one {found.auc:.1%} of the time (AUC)."
        )
    st.markdown(line)


def _evidence(result: Audit, table: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown("#### A row beside its nearest neighbours", width="content")
        rank = st.number_input("Its rank", 1, len(table), key="rank", width=170)
    evidence = result.evidence(int(np.asarray(table.index)[rank - 1]))
    evidence.insert(0, "", ["This row", *["Neighbour"] * (len(evidence) - 1)])
    st.dataframe(evidence, hide_index=True, column_config=_columns(evidence))


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    return {name: st.column_config.Column(help=HELP[name]) for name in table if name in HELP}
