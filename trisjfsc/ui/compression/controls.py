"""The number of codes, and how they are learned."""

import streamlit as st

from trisjfsc.evaluation.compression import REGRESSORS, Recipe
from trisjfsc.evaluation.trial import Subset
from trisjfsc.ui.link import TOGGLE, linked


def codes_choice(n_labels: int) -> int:
    return st.slider(
        f"Codes for the {n_labels:,} labels",
        1,
        n_labels,
        key=linked("codes", range(1, n_labels + 1), max(min(3, n_labels - 1), round(n_labels / 10))),
        help="The regressor learns this many numbers for each row, in place of all the labels.",
    )


def regressor_choice() -> str:
    return st.selectbox(
        "Regressor",
        list(REGRESSORS),
        format_func=REGRESSORS.__getitem__,
        key=linked("regressor", list(REGRESSORS), Recipe().regressor),
        help="What learns the codes from the features. Compression saves time when each target needs a fit of "
        "its own. One ridge for all targets gives the same scores as one for each, and leaves little to save.",
    )


def further_choices(regressor: str) -> tuple[Recipe, Subset]:
    """The recipe, and the held-out half to score on."""
    with st.popover("More", icon=":material/tune:"):
        alpha = _steps("Ridge penalty ρ", "alpha", (0.1, 0.3, 1, 3, 10, 30, 100), "Raise it for a smoother fit.")
        dependence = _steps(
            "Predictable codes λ",
            "dependence",
            (0, 0.1, 0.25, 0.5, 1, 1.5),
            "RLC's weight on the dependence loss. Near 1 and above, it picks codes that barely vary.",
        )
        epsilon = _steps(
            "Tolerated residual ε",
            "epsilon",
            (0.01, 0.03, 0.1, 0.3, 1, 3),
            "RLC treats smaller residuals as least squares does. Lower it to set outliers further aside.",
        )
        on_test = st.toggle(
            "Score on the test rows",
            key=linked("on_test", TOGGLE, False),
            help="Choose settings on the validation rows, and look at the test rows once, at the end.",
        )
    return Recipe(regressor, alpha, dependence, epsilon), "test" if on_test else "validation"


def _steps(title: str, key: str, steps: tuple[float, ...], meaning: str) -> float:
    options, default = [float(step) for step in steps], getattr(Recipe(), key)
    return st.select_slider(title, options, format_func="{:g}".format, key=linked(key, options, default), help=meaning)
