"""The button that searches for good settings, and moves the sliders there."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.evaluation.measurement import search
from trisjfsc.evaluation.settings import Stage
from trisjfsc.model import TriSJFSC
from trisjfsc.ui import cache
from trisjfsc.ui.sidebar.panel import move_controls
from trisjfsc.ui.workspace import workspace


def tuning_button(progress: DeltaGenerator) -> None:
    if message := st.session_state.pop("tuning_message", None):
        progress.success(message, icon=":material/auto_fix_high:")
    if not st.button(
        "Find good settings",
        icon=":material/auto_fix_high:",
        key="find",
        size="small",
        help="Tries settings on folds of the training rows, and moves the sliders to the most accurate.",
    ):
        return
    space = workspace()  # the live rows, which the sliders are meant for
    estimator = TriSJFSC(**space.settings.estimator_arguments(), scale=False)

    def show(done: float) -> None:
        progress.progress(done, "Trying settings on the training rows. Move any slider to stop.")

    show(0.0)
    found = cache.get_or_compute(("tuning", space.key(Stage.SEARCH)), lambda: search(estimator, space.trial, show))
    st.session_state["tuning_message"] = (
        f"The sliders are at the best of {len(found.table) + found.skipped} settings, by average precision on "
        "folds of the training rows. No held-out row had a say."
    )
    move_controls(**found.best)
    st.rerun()
