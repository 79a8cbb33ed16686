"""What is in my file, and was it read as I meant?"""

import streamlit as st

from trisjfsc.ui.data import choosing, columns, contents, pictures, preview
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.sidebar.upload import visitors_upload
from trisjfsc.ui.workspace import describe, workspace

TABLE_HEIGHT = 280

space = workspace()
attempt = visitors_upload().in_use if space.origin.files else None
st.title("What is in the data?", anchor=False)
if attempt:  # the line above the page describes it
    choosing.draw_choices(attempt)
else:
    st.caption(
        f"{literal(describe(space, noise=False, whole=True))} To change its labels or the roles of its columns, "
        "download it below and upload it."
    )
findings = preview.findings_of(space.data)
left, right = st.columns(2)
with left:
    preview.draw_rows(space.data, findings, TABLE_HEIGHT)
with right:
    columns.draw_columns(space.data, attempt, TABLE_HEIGHT)
preview.draw_remarks(space.data, findings, attempt)

views = {
    "measures": ("Measures", contents.draw_measures),
    "labels": ("Labels", pictures.draw_labels),
    "cooccurrence": ("Co-occurrence", pictures.draw_cooccurrence),
    "feature": ("A feature by label", pictures.draw_distribution),
    "map": ("Map of rows", pictures.draw_map),
    "download": ("Download", contents.draw_downloads),
}
lazy_tabs(views, "show", space)
