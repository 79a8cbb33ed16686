"""How fast does accuracy fall with noise, beside other methods?"""

import streamlit as st

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.registry import PREDICTORS
from trisjfsc.evaluation.robustness import PAPER_KINDS
from trisjfsc.ui.elements import literal, method_choice, metric_choice
from trisjfsc.ui.held_out import subset_choice, warn_of_test_rows
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.methods import seeds_choice
from trisjfsc.ui.robustness.curves import draw_curves
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
noise = space.settings.noise
st.title("How fast does accuracy fall with noise?", anchor=False)
st.caption(literal(describe(space, noise=False)))

methods_column, metric_column, splits_column = st.columns([4, 2, 1.2])
with methods_column:
    methods = method_choice(["TriS-JFSC", "BR", "ML-kNN", "AutoTriSJFSC"], key="curves", offered=PREDICTORS)
with metric_column:
    metric = metric_choice()
with splits_column:
    seeds = seeds_choice(space)
with st.container(horizontal=True):
    tune = st.toggle(
        "Tune again at each noise level",
        key=linked("tuned", TOGGLE, False),
        help="Each method searches its settings on the noisy training rows, for every point. This is much slower.",
    )
    subset_choice()
warn_of_test_rows(resplit=len(seeds) > 1)

# The paper's three kinds, and the sidebar's if it is another.
kinds = list(dict.fromkeys([*PAPER_KINDS, noise.kind]))
draw_curves(space, methods, kinds, seeds, metric, tune)
st.caption(
    " ".join(f"**{NOISE_KINDS[kind].title}**: {NOISE_KINDS[kind].meaning}." for kind in kinds)
    + f" The size is {noise.size:g}."
)
