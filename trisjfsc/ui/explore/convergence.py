"""The three convergence charts, and the solver's state in words."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.figures.convergence import gap_figure, objective_figure, terms_figure
from trisjfsc.ui.elements import plot, reading
from trisjfsc.ui.explore.pin import pinned
from trisjfsc.ui.workspace import Workspace

READING = (
    "The optimum lies between the objective and its proven lower bound; the solver stops when their gap is "
    f"below {TOLERANCE:.1%}. The five terms add up to the objective."
)


class ConvergenceRow:
    def __init__(self, space: Workspace, status: DeltaGenerator, shown: list[str]) -> None:
        self.shown = shown
        self._space, self._status = space, status
        self._slots = [column.empty() for column in st.columns([1, 1, 1.25])]
        self._reading = st.empty()

    def draw(self, runs: dict[str, Run], frame: str = "") -> None:
        """Draw the solvers' runs: a named frame of unfinished ones, or the final picture."""
        solver = self._space.settings.solver if self._space.settings.solver in runs else "certified"
        histories = {name: run.history for name, run in runs.items() if name in {solver, *self.shown}}
        certified = runs["certified"].history
        pin = pinned(self._space)
        figures = {
            "objective": objective_figure(histories | ({"pinned": pin.run.history} if pin else {}), certified),
            "gap": gap_figure(histories, certified, TOLERANCE),
            "terms": terms_figure(histories[solver]),
        }
        self._status.markdown(_progress(runs) if frame else _verdict(runs, solver))
        for slot, (name, figure) in zip(self._slots, figures.items(), strict=True):
            with slot:
                plot(figure, name + frame)
        if not frame:
            with self._reading:
                reading(READING, lambda: pd.concat(histories, names=["solver"]).reset_index(0), "convergence")


def _progress(runs: dict[str, Run]) -> str:
    latest = runs.get("paper", runs["certified"]).latest
    gap = "the paper's solver" if "paper" in runs else f"gap {latest.gap:.2%}"
    return f":orange-badge[:material/hourglass_top: Solving] Iteration {latest.iteration}, {gap}"


def _verdict(runs: dict[str, Run], solver: str) -> str:
    latest, certified = runs[solver].latest, runs["certified"].latest
    effort = f"Objective **{latest.objective:,.2f}** in {latest.iteration} iterations ({latest.seconds:.2f} s)"
    if runs[solver].warm:
        effort += " from the last solution"
    if solver == "paper":
        excess = latest.objective / certified.objective - 1 if certified.objective else 0
        return f":gray-badge[Algorithm 1] {effort}, {excess:+.2%} against the certified solver."
    badge = ":green-badge[:material/check: Certified]" if latest.converged else ":red-badge[Not certified]"
    return f"{badge} {effort}, within {latest.gap:.2%} of the best."
