"""The top of the page: what it is for, the data in use, and on request the objective."""

from dataclasses import replace

import streamlit as st

from trisjfsc.figures.theme import TERMS
from trisjfsc.model.neighbors import chosen_search
from trisjfsc.ui.elements import literal
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.workspace import Workspace, describe

PURPOSE = (
    "**See which features predict your labels, and whether that choice survives bad data.** "
    "Try first: drag “Noisy rows”."
)
SYMBOLS = (
    "**X**: the features. **Y**: the given labels. **Ŷ**: the enhanced labels, a corrected copy of Y that the "
    "model learns. **W**: weights of features shared by all labels. **M**: weights specific to one label. "
    "**b**: the intercept. **S** subtracts neighbouring rows.\n\n"
    "**‖·‖₂,₁** adds up the lengths of a matrix's rows, and **‖·‖₁** the sizes of its cells. Each term has the "
    "colour of its slider and its curve. The Learn page takes them one at a time."
)


def draw(space: Workspace) -> Workspace:
    """Returns the workspace to solve: on request, all rows of a set that is otherwise sampled."""
    st.markdown(PURPOSE)
    with st.container(horizontal=True, vertical_alignment="center", key="explore_header"):
        summary = st.empty()
        shows_formula = st.toggle("Formula", key=linked("formula", TOGGLE, False))
        if space.is_sampled and st.toggle(
            f"Fit all {len(space.data.Y):,} rows",
            key=linked("all_rows", TOGGLE, False),
            help="Slower. The losses are sums over rows, so μ₁ and μ₂ are raised to keep their effect.",
        ):
            space = replace(space, all_rows=True)
    adjusted = f"μ₁ and μ₂ count {space.mu_unit:.3g} times on all rows." if space.all_rows else ""
    if space.all_rows:
        adjusted += f" The search for neighbours is {chosen_search(len(space.trial.Y_train))}."
    generated = f"{space.data.credit.partition('. ')[0].rstrip('.')}." if space.data.planted else ""
    summary.caption(f"{literal(describe(space, noise=False))} {generated} {adjusted}", width="content")
    with st.container():  # always there, so that the board keeps its place in the page
        if shows_formula:
            terms = " $+$ ".join(rf"$\color{{{term.colour}}}{term.formula}$" for term in TERMS.values())
            st.markdown(f"**TriS-JFSC** minimises &nbsp; {terms}")
            st.caption(SYMBOLS)
    return space
