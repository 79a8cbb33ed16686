"""How well can my labels be predicted, and what do I get for new rows?"""

import streamlit as st

from trisjfsc.ui.elements import lazy_tabs, literal
from trisjfsc.ui.model import card, cuts, new_file, one_row
from trisjfsc.ui.model.choice import chosen_model
from trisjfsc.ui.pictures.dropped import takes_pictures
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
st.title("How well can my labels be predicted?", anchor=False)
st.caption(literal(describe(space, noise=False, whole=True)))
if chosen := chosen_model(space):
    card.draw_answer(chosen)
    views = {"card": ("Card", card.draw), "cuts": ("Cuts", cuts.draw)} if chosen.model.card else {}
    trial = "Tag a picture" if takes_pictures(chosen.model) else "Try a row"
    views |= {"row": (trial, one_row.draw)} if chosen.model.calibration else {}
    lazy_tabs(views | {"file": ("Score a file", new_file.draw)}, "use", chosen)
