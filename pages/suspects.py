"""Which of my rows look wrong, and what should they be?"""

import streamlit as st

from trisjfsc.ui import acting
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.link import linked_text, open_page
from trisjfsc.ui.suspects import earlier, odd_features, wrong_labels
from trisjfsc.ui.workspace import describe, workspace

if linked_text("check") == "model":  # a tab of this page in release 0.1
    open_page("model", in_place=True, model=linked_text("model") or None)
space = workspace()
st.title("Which of my rows look wrong?", anchor=False)
advice = "" if space.settings.noise.share else " Add noise in the sidebar to see how much of it is found."
st.caption(f"{literal(describe(space, whole=True))}{advice}")
acting.declare(space, (*acting.MODEL_KEYS, "split"), whole=True)
with st.container():
    earlier.draw(space.data)
views = {
    "labels": ("Wrong labels", wrong_labels.draw),
    "features": ("Odd features", odd_features.draw),
}
lazy_tabs(views, "check", space)
