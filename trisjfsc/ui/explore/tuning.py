"""The button that searches for better parameters, and moves the sliders if it finds some."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from trisjfsc.evaluation.settings import SETTINGS, Stage
from trisjfsc.metrics import METRICS
from trisjfsc.tuning.improvement import Improvement
from trisjfsc.ui.explore.last_search import LastSearch, searched
from trisjfsc.ui.progress import computed
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace, workspace

ICON = ":material/auto_fix_high:"


def tuning_button() -> Callable[[], None]:
    """Returns what draws the search and its result. Call that last, as it may take a while."""
    pressed = st.button(
        "Find good settings",
        icon=ICON,
        key="find",
        size="small",
        help="Tries other values of the four parameters on folds of the training rows.",
    )
    return partial(_search if pressed else _report, workspace())  # the live rows, which the sliders are meant for


def _search(space: Workspace) -> None:
    usable = with_usable_solver(space)
    title = "Trying settings on the training rows. Move any slider to stop."
    found = computed(("improvement", usable.key(Stage.SOLVE)), title, searched, usable.settings, space.trial, report)
    left = space.but(**found.best) if found.is_evident else space
    st.session_state["improvement"] = left.key(Stage.SOLVE), found
    if found.is_evident:
        LastSearch(space.settings.parameters, left.settings.parameters).apply(space)
    st.rerun()


def _report(space: Workspace) -> None:
    """The search's figures, while the settings are those that it left, and the way back from its last move."""
    key, found = st.session_state.get("improvement", (None, None))
    metric = METRICS[space.headline].title
    is_current = key == space.key(Stage.SOLVE)
    if is_current and not found.is_evident:
        st.info(_no_gain(found, metric), icon=ICON)
    if not (search := LastSearch.on(space)):
        return
    moves = ", ".join(
        f"{SETTINGS[name].symbol} {before:g} → {after:g}"
        for name, (before, after) in search.moves.items()
        if before != after
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        if is_current and found.is_evident:
            st.success(
                f"Moved {moves}. On new folds of the training rows, the score ({metric}) rose from {found.before:.3f} "
                f"to {found.after:.3f}; chance explains up to {found.margin:.3f}. No held-out row had a say.",
                icon=ICON,
            )
        else:
            st.caption(f"The last search moved {moves}.", width="content")
        st.button(
            "Undo",
            icon=":material/undo:",
            key="undo_search",
            help="Put the four parameters back where they were before the search.",
            size="small",
            on_click=search.undo,
        )


def _no_gain(found: Improvement, metric: str) -> str:
    if found.margin == float("inf"):
        return f"Your settings are the best of the {found.n_candidates} tried on the training rows, and stay."
    return (
        f"Your settings stay. On new folds of the training rows they score {found.before:.3f} ({metric}), "
        f"and the best of {found.n_candidates} has {found.after:.3f}. Chance explains a gain of {found.margin:.3f}."
    )
