"""What is in my file, and was it read as I meant?"""

import streamlit as st

from trisjfsc.ui.data import contents, pictures
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.subheader("What is in the data?", anchor=False)
st.caption(literal(describe(space, noise=False, whole=True)))
contents.draw_preview(space.data)
contents.draw_remarks(space.data)

views = {
    "measures": ("Measures", contents.draw_measures),
    "labels": ("Labels", pictures.draw_labels),
    "cooccurrence": ("Co-occurrence", pictures.draw_cooccurrence),
    "feature": ("A feature by label", pictures.draw_distribution),
    "map": ("Map of rows", pictures.draw_map),
    "download": ("Download", contents.draw_downloads),
}
lazy_tabs(views, "show", space)
