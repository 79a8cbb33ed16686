"""Which parameters and which method are best here? Does the paper's table hold?"""

import streamlit as st

from trisjfsc.ui.compare import methods, parameter_map, sensitivity, top_features
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.held_out import subset_choice, warn_of_test_rows
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.title("Which parameters and which method are best here?", anchor=False)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(literal(describe(space)))
    subset_choice()
warn_of_test_rows(resplit=space.settings.split != "file")

views = {
    "one": ("One parameter", sensitivity.draw),
    "two": ("Two parameters", parameter_map.draw),
    "features": ("Features kept", top_features.draw),
    "methods": ("Methods", methods.draw),
}
lazy_tabs(views, "comparison", space)
