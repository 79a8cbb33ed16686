"""Which of my rows look wrong, and what should they be?"""

from functools import partial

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
    "Wrong labels": rankings.draw_labels,
    "Odd features": rankings.draw_features,
    "Use the model": use.draw,
}
lazy_tabs({title: partial(view, space) for title, view in views.items()}, "check")
