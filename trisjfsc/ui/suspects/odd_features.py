"""The rows whose features lie far from all other rows'."""

from typing import Any

import pandas as pd
import streamlit as st

from trisjfsc.label_noise.outliers import FAR
from trisjfsc.review.rows import Rows
from trisjfsc.ui import cache
from trisjfsc.ui.elements import reading
from trisjfsc.ui.link import linked
from trisjfsc.ui.suspects.auditing import audit_key, audited
from trisjfsc.ui.workspace import Workspace

HEIGHT = 320
HELP = {
    "Line": "As a text editor numbers the file's lines.",
    "Row": "As a spreadsheet numbers the rows.",
    "Injected": "The sidebar's noise changed this row.",
    "Remoteness": "The distance to its five nearest rows, in standard deviations above the usual.",
    "Oddest feature": "The feature in which it differs most from its nearest rows.",
}


def draw(space: Workspace) -> None:
    result, rows = audited(space), Rows(space.data)
    audit, injected = result.audit, result.feature_noised
    table = cache.get_or_compute(("feature table", audit_key(space)), lambda: rows.feature_table(audit, injected))
    count, total = int(audit.odd_features.sum()), len(table)
    what = "features far from all other rows'"
    if count:
        line = f"**{count:,} of {total:,} rows** ({count / total:.1%}) {'has' if count == 1 else 'have'} {what}."
    else:
        line = f"**None of the {total:,} rows** has {what}. The table still ranks them."
    st.markdown(f"{line} {result.found_rows()}")
    st.dataframe(table, height=HEIGHT, hide_index=True, column_config=_columns(table))
    reading(
        f"Most remote first; from {FAR:g} on, a row is marked. That may be a faulty measurement, or a rare but "
        "true case. Labels play no part in this ranking.",
        table,
        "suspect_features",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("A row beside its nearest neighbours", anchor=False, width="content")
        rank = st.number_input("Its rank", 1, total, key=linked("rank", range(1, total + 1), 1), width=170)
    evidence = rows.beside_similar(audit, table.index[rank - 1])
    evidence.insert(0, "Which row", ["This row", *["Neighbour"] * (len(evidence) - 1)])
    st.dataframe(evidence, hide_index=True, column_config=_columns(evidence))
    if injected.any():
        st.caption("The values are the data's own, without the injected noise.")


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    return {name: st.column_config.Column(help=HELP[name]) for name in table if name in HELP}
