"""Solving where a visitor can watch it, and stop it by moving a slider."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from trisjfsc.evaluation.run import Run, record
from trisjfsc.evaluation.settings import TOLERANCE, Stage
from trisjfsc.model import Iterate, iterate
from trisjfsc.ui import cache
from trisjfsc.ui.progress import Throttle
from trisjfsc.ui.workspace import Workspace

# Most solves end before a browser could draw a frame of them.
FIRST_FRAME_SECONDS = 0.15
FRAME_SECONDS = 0.5
# A quicker solve starts from nothing, so that its whole way can be seen.
WARM_FROM_SECONDS = 0.25


def solved(space: Workspace, watch: Callable[[Run, int], None] | None = None, *, warm: bool = False) -> Run:
    """The finished run at these settings. ``watch`` gets numbered frames of a solve that takes a while.

    With ``warm``, it may start from this visitor's last solution. Otherwise it follows from the settings alone.
    """
    cold_key, warm_key = ("run", space.key(Stage.SOLVE)), ("warm run", space.key(Stage.SOLVE))
    warm = warm and space.settings.solver == "certified"
    run = cache.get(cold_key) or (cache.get(warm_key) if warm else None)
    if run is None:
        start = _start_for(space) if warm else None
        run = cache.put(warm_key if start else cold_key, _solve(space, start, watch))
    if warm:
        st.session_state["last_solve"] = space.key(Stage.PROBLEM), run
    return run


def _start_for(space: Workspace) -> Iterate | None:
    problem_key, last = st.session_state.get("last_solve", (None, None))
    if problem_key != space.key(Stage.PROBLEM) or last.latest.state is None:
        return None
    return last.latest if last.warm or last.latest.seconds > WARM_FROM_SECONDS else None


def _solve(space: Workspace, start: Iterate | None, watch: Callable[[Run, int], None] | None) -> Run:
    throttle, settings = Throttle(FIRST_FRAME_SECONDS, FRAME_SECONDS), space.settings
    iterates = iterate(space.problem, settings.parameters, settings.solver, TOLERANCE, start=start, watched=True)
    for run in record(iterates):
        if throttle.due() and watch:
            watch(run, throttle.frames)
    return replace(run, warm=start is not None)
