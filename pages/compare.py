"""Which parameters and which method are best here? Does the paper's table hold?"""

from functools import partial

import streamlit as st

from trisjfsc.ui.compare import methods, parameters, top_features
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.methods import subset_choice, warn_of_test_rows
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.subheader("Which parameters and which method are best here?", anchor=False)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(literal(describe(space)))
    subset_choice()
warn_of_test_rows()

views = {
    "One parameter": parameters.draw_sensitivity,
    "Two parameters": parameters.draw_map,
    "Features kept": top_features.draw,
    "Methods": methods.draw,
}
lazy_tabs({title: partial(view, space) for title, view in views.items()}, "comparison")
