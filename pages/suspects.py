"""Which of my rows look wrong, and what should they be?"""

import streamlit as st

from trisjfsc.ui import acting
from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.link import linked_text
from trisjfsc.ui.suspects import earlier, odd_features, use, wrong_labels
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.title("Which of my rows look wrong?", anchor=False)
advice = "" if space.settings.noise.share else " Add noise in the sidebar to see how much of it is found."
st.caption(f"{literal(describe(space, whole=True))}{advice}")
if linked_text("check") == "model":
    acting.hide(() if linked_text("model") == "trisjfsc" else acting.MODEL_KEYS)
else:
    acting.declare(space, (*acting.MODEL_KEYS, "split"), whole=True)
with st.container():
    earlier.draw(space.data)
views = {
    "labels": ("Wrong labels", wrong_labels.draw),
    "features": ("Odd features", odd_features.draw),
    "model": ("Use the model", use.draw),
}
lazy_tabs(views, "check", space)
