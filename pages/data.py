"""What is in my file, and was it read as I meant?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from trisjfsc.ui import acting
from trisjfsc.ui.data import columns, contents, pictures, preview, raters, remarks, report
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.link import linked_text
from trisjfsc.ui.sidebar.upload import visitors_upload
from trisjfsc.ui.workspace import all_labels, describe, workspace

as_used = workspace()
space = replace(as_used, data=all_labels(as_used.data))  # the file is described whole, long tail and all
tab = linked_text("show")
in_use = {"map": {*acting.NOISE_KEYS, "k", "split"}, "download": {*acting.NOISE_KEYS}}.get(tab, set())
acting.declare(space, sorted({*acting.MODEL_KEYS, *acting.NOISE_KEYS, "split"} - in_use), whole=tab != "map")
attempt = visitors_upload().in_use if space.origin.files else None
st.title("What is in the data?", anchor=False)
if not attempt:  # else the line above the page names the files
    st.caption(
        f"{literal(describe(space, noise=False, whole=True))} To change its labels or the roles of its columns, "
        "download it below and upload it."
    )
findings = remarks.findings_of(space.data)
remarks.draw_answer(space.data, findings, attempt)
remarks.draw_reading(space.data, attempt)

views: dict[str, tuple[str, Callable[..., object]]] = {
    "columns": ("Columns", partial(columns.draw_columns, findings=findings, attempt=attempt)),
    "rows": ("Rows", partial(preview.draw_rows, findings=findings)),
    "labels": ("Labels", pictures.draw_labels),
    **({"raters": ("Raters", raters.draw_agreement)} if space.data.votes else {}),
    "cooccurrence": ("Co-occurrence", pictures.draw_cooccurrence),
    "feature": ("A feature by label", pictures.draw_distribution),
    "map": ("Map of rows", pictures.draw_map),
    "measures": ("Measures", contents.draw_measures),
    "report": ("Report", lambda _: report.draw_report(as_used, findings=findings)),
    "download": ("Download", contents.draw_downloads),
}
lazy_tabs(views, "show", space)
