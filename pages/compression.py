"""How few label dimensions do I need?"""

import streamlit as st

from trisjfsc.evaluation.compression import COMPRESSORS
from trisjfsc.ui import acting
from trisjfsc.ui.compression.controls import codes_choice, further_choices, regressor_choice
from trisjfsc.ui.compression.inside import draw_inside
from trisjfsc.ui.compression.trade_off import draw_trade_off
from trisjfsc.ui.elements import literal, metric_choice
from trisjfsc.ui.methods import unknown_label_notice
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
acting.declare(space, acting.MODEL_KEYS)
n_labels = len(space.data.label_names)
st.title("How few label dimensions do I need?", anchor=False)
st.caption(
    f"{literal(describe(space))} Robust label compression (RLC) squeezes the labels into a few codes, learns "
    "those, and decodes them. It is reconstructed from the opening pages of its paper."
)
if n_labels == 1:
    st.info("This data has one label, so there is nothing to compress. Pick a set with more in the sidebar.")
else:
    columns = st.columns([4, 4, 3, 1.6], gap="medium", vertical_alignment="bottom")
    with columns[0]:
        codes = codes_choice(n_labels)
    with columns[1]:
        regressor = regressor_choice()
    with columns[2]:
        metric = metric_choice(space)
    with columns[3]:
        recipe, subset = further_choices(regressor)
    unknown_label_notice(space, COMPRESSORS)

    # The answer stands first, but takes many fits. The one fit below it is drawn meanwhile.
    answer = st.container()
    draw_inside(space, codes, recipe)
    with answer:
        draw_trade_off(space, codes, recipe, metric, subset)
