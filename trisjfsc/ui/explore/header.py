"""The top of the page: the data in use, and the objective."""

from dataclasses import replace

import streamlit as st

from trisjfsc.figures.theme import TERMS
from trisjfsc.model import rescale
from trisjfsc.ui.elements import literal
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.workspace import Workspace, describe

SYMBOLS = (
    "**X**: the features. **Y**: the given labels. **Ŷ**: the enhanced labels, a corrected copy of Y that the "
    "model learns. **W**: weights of features shared by all labels. **M**: weights specific to one label. "
    "**b**: the intercept. **S** subtracts neighbouring rows.\n\n"
    "**‖·‖₂,₁** adds up the lengths of a matrix's rows, and **‖·‖₁** the sizes of its cells. Each term has the "
    "colour of its slider and its curve. The Learn page takes them one at a time."
)


def draw(space: Workspace) -> Workspace:
    """Returns the workspace to solve: on request, all rows of a set that is otherwise sampled."""
    formula, line = st.container(), st.container(horizontal=True, vertical_alignment="center")
    summary = line.empty()
    if space.is_sampled and line.toggle(
        f"Fit all {len(space.data.Y):,} rows",
        key=linked("all_rows", TOGGLE, False),
        help="Slower. The losses are sums over rows, so μ₁ and μ₂ are raised to keep their effect.",
    ):
        parameters = rescale(space.settings.parameters, space.n_rows, len(space.data.Y))
        space = replace(space.but(parameters=parameters), all_rows=True)
    adjusted = f"μ₁ = {space.settings.parameters.mu1:.3g} and μ₂ = {space.settings.parameters.mu2:.3g} on all rows."
    summary.caption(f"{literal(describe(space))} {adjusted if space.all_rows else ''}")
    terms = " $+$ ".join(rf"$\color{{{term.colour}}}{term.formula}$" for term in TERMS.values())
    formula.markdown(f"**TriS-JFSC** predicts labels by minimising &nbsp; {terms}", help=SYMBOLS)
    return space
