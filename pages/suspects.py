"""Which of my rows look wrong, and what should they be?"""

import streamlit as st

from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.suspects import rankings, use
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.subheader("Which of my rows look wrong?", anchor=False)
st.caption(
    f"{literal(describe(space, whole=True))} AutoTriSJFSC checks every row and tunes itself: the sidebar's μ and λ do "
    "not apply. Add noise in the sidebar to see how much of it is found."
)
views = {
    "labels": ("Wrong labels", rankings.draw_labels),
    "features": ("Odd features", rankings.draw_features),
    "model": ("Use the model", use.draw),
}
lazy_tabs(views, "check", space)
