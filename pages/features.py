"""Which features matter for which label, how sure is that, and why did this row get its prediction?"""

import streamlit as st

from trisjfsc.ui import acting
from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.features import accuracy, links, prediction, stability
from trisjfsc.ui.link import linked_text
from trisjfsc.ui.workspace import workspace

st.title("What drives each label, and how sure is that?", anchor=False)
views = {
    "links": ("Drivers", links.draw),
    "accuracy": ("Keeping only these", accuracy.draw),
    "row": ("Why this prediction?", prediction.draw),
    "stability": ("Stability", stability.draw),
}
space = workspace()
acting.declare(space, () if linked_text("view") in ("row", "stability") else acting.MODEL_KEYS)
lazy_tabs(views, "view", space)
