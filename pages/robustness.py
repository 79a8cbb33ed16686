"""How fast do accuracy and the selection decay with noise, beside other methods?"""

import streamlit as st

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.registry import ALL_METHODS, MODEL
from trisjfsc.evaluation.robustness import PAPER_KINDS
from trisjfsc.evaluation.selections import best_count
from trisjfsc.ui.elements import literal, method_choice, metric_choice
from trisjfsc.ui.held_out import subset_choice, warn_of_test_rows
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.methods import seeds_choice
from trisjfsc.ui.robustness.curves import draw_curves
from trisjfsc.ui.workspace import describe, workspace

space = workspace()
noise = space.settings.noise
st.title("How fast do accuracy and the selection decay with noise?", anchor=False)
st.caption(literal(describe(space, noise=False)))

methods_column, metric_column, best_column, splits_column = st.columns([4, 2, 1.4, 1.2])
with methods_column:
    methods = method_choice([MODEL, "BR", "ML-kNN", "RFS", "AutoTriSJFSC"], key="curves", offered=ALL_METHODS)
with metric_column:
    metric = metric_choice(space)
with best_column:
    counts = range(1, max(space.data.X.shape[1], 2))
    best = st.number_input(
        "Best features",
        counts[0],
        counts[-1],
        key=linked("best", counts, best_count(space.data)),
        help="So many of each selector's best features are compared, or fewer if it selects fewer.",
    )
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
draw_curves(space, methods, kinds, seeds, metric, tune, best)
st.caption(
    " ".join(f"**{NOISE_KINDS[kind].title}**: {NOISE_KINDS[kind].meaning}." for kind in kinds)
    + f" The size is {noise.size:g}."
)
