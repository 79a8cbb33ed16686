"""What happens to the boundary when I spoil these labels?"""

import streamlit as st

from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.playground import board, takeaway

st.html(ASSETS / "playground.css")
desk = board.visitors_desk()
with st.container(horizontal=True, vertical_alignment="center", key="without_sidebar"):
    st.title("What happens when you spoil the labels?", anchor=False)
    is_leaving = takeaway.buttons(desk)
if is_leaving:
    takeaway.open_in_explore(desk.sketch)
board.draw(desk)
