"""Solving where a visitor can watch it, and stop it by moving a slider."""

from collections.abc import Callable

from trisjfsc.experiments.run import Run, record
from trisjfsc.experiments.settings import TOLERANCE
from trisjfsc.model import iterate
from trisjfsc.ui import memo
from trisjfsc.ui.progress import Pace
from trisjfsc.ui.workspace import Workspace

# Most solves end before a browser could draw a frame of them.
FIRST_FRAME_SECONDS = 0.15
FRAME_SECONDS = 0.5


def solved(space: Workspace, watch: Callable[[Run, int], None] | None = None) -> Run:
    """The finished run at these settings. ``watch`` gets numbered frames of a solve that takes a while."""

    def solve() -> Run:
        pace = Pace(FIRST_FRAME_SECONDS, FRAME_SECONDS)
        settings = space.settings
        for run in record(
            iterate(space.problem, settings.parameters, settings.solver, TOLERANCE, watched=True)
        ):
            if pace.due() and watch:
                watch(run, pace.frames)
        return run

    return memo.remember(("run", space.run_key), solve)
