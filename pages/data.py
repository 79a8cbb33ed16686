"""What is in my file, and was it read as I meant?"""

from functools import partial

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
    "Measures": contents.draw_measures,
    "Labels": pictures.draw_labels,
    "Co-occurrence": pictures.draw_cooccurrence,
    "A feature by label": pictures.draw_distribution,
    "Map of rows": pictures.draw_map,
    "Download": contents.draw_downloads,
}
lazy_tabs({title: partial(view, space) for title, view in views.items()}, "show")
