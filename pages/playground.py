"""What happens to the boundary when I spoil these labels?"""

import streamlit as st

from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.playground import board

st.html(ASSETS / "playground.css")
with st.container(horizontal=True, vertical_alignment="center", key="without_sidebar"):
    st.title("What happens when you spoil the labels?", anchor=False)
    mount("playground/takeaway", "takeaway", {})
board.draw()
