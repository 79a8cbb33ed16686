"""The first screen: convergence and both heatmaps, redrawn while the solver runs."""

import streamlit as st

from trisjfsc.data import DataError
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import SOLVERS
from trisjfsc.model import diagnose
from trisjfsc.ui.elements import literal
from trisjfsc.ui.explore.convergence import ConvergenceRow
from trisjfsc.ui.explore.heatmaps import HeatmapRow
from trisjfsc.ui.explore.pin import pin_button
from trisjfsc.ui.explore.tuning import tuning_button
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.solving import solved
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> Run:
    """Solve, or recall, the run at the sidebar's settings and return it."""
    solver = space.settings.solver
    bar = st.container(horizontal=True, vertical_alignment="center")
    status = bar.empty()
    overlay = bar.toggle(
        "Both solvers",
        key=linked("overlay", TOGGLE, False),
        help="Draw the other solver on the same objective.",
    )
    search = st.empty()
    convergence = ConvergenceRow(space, status, shown=list(SOLVERS) if overlay else [solver])
    findings = st.container()
    heatmaps = HeatmapRow(space)
    runs: dict[str, Run] = {}

    def solve(name: str) -> Run:
        def watch(run: Run, frame: int) -> None:
            so_far = runs | {name: run}
            convergence.draw(so_far, f"{name}_{frame}")
            if solver in so_far:
                heatmaps.draw_frame(so_far[solver].latest, f"{name}_{frame}")

        return solved(space.but(solver=name), watch, warm=True)

    # The certified run always comes first: its lower bound is what the paper's solver is measured against.
    runs["certified"] = solve("certified")
    if "paper" in convergence.shown:
        try:
            runs["paper"] = solve("paper")
        except DataError as error:
            findings.warning(f"{literal(error)} The certified solver is shown instead.", icon=":material/block:")
    run = runs.get(solver, runs["certified"])
    convergence.draw(runs)
    for finding in diagnose(space.problem, space.settings.parameters, run.latest):
        findings.warning(finding.message, icon=":material/lightbulb:")
    heatmaps.draw(run.latest)
    with bar:
        pin_button(space, run)
        tuning_button(search)
    return run
