"""What Explore's board shows of finished or running solves, live or in a hand-out: a frame, and a slider's path."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.accuracy import RIDGE, Accuracy, ridge_penalty, rival_accuracies
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import SETTINGS, Stage
from trisjfsc.evaluation.survival import Selection
from trisjfsc.evaluation.trial import CLEAN, Subset
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import Layout, colour_limit
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.charts.paths import path_charts, survival_charts
from trisjfsc.figures.frames import summary
from trisjfsc.figures.frames.heatmaps import HeatmapFramer, layout_json
from trisjfsc.model import Iterate, ignores_features, paper_refusal
from trisjfsc.selection.paths import PathPoint, path_table, path_values, survivals
from trisjfsc.selection.weights import planted_cells
from trisjfsc.ui import cache
from trisjfsc.ui.explore.pin import Pin
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import Workspace

WEIGHTED = "The rows are weighted for rare labels, which departs from the paper."
CURVE_SHARES = SETTINGS["share"].options[::5]  # fewer than on other paths, since every release solves them anew

Solver: TypeAlias = Callable[[Workspace], Iterate]


@dataclass(frozen=True)
class View:
    """The page's controls that bear on the board."""

    subset: Subset = "validation"
    both_solvers: bool = False
    planted: bool = False
    pages: tuple[int, int] = (0, 0)  # of features and of labels
    pin: Pin | None = None


@dataclass(frozen=True, eq=False)
class Framer:
    """Makes one view's frames. Its methods take the workspace at any position of the live sliders."""

    opened: Workspace
    view: View

    def spaces(self, space: Workspace) -> dict[str, Workspace]:
        """What must be solved for a frame, by the run's name. The certified run bounds the paper's."""
        spaces = {"certified": space.but(solver="certified")}
        if self._wants_paper(space) and not paper_refusal(space.problem):
            spaces["paper"] = space.but(solver="paper")
        if pin := self.view.pin:
            spaces["pinned"] = pin.on(space)
        return spaces

    def frame(
        self, space: Workspace, runs: Mapping[str, Run], layout: Layout | None, clean: Iterate | None, *, finished: bool
    ) -> Json:
        """``runs`` are those of `spaces`, so far, and ``clean`` is the fit `without_noise`, if it is known.

        Without a ``layout``, the strongest features are shown.
        """
        # A refusal's first sentence is the reason; the rest is advice for programs.
        refusal = (paper_refusal(space.problem) or "").partition(". ")[0] if self._wants_paper(space) else ""
        solver = "certified" if refusal else space.settings.solver
        fit, certified = runs[solver].latest, runs["certified"]
        own = accuracy_of(space, fit, self.view.subset)
        # On wide data ridge takes as long as the solve, so the first pictures do without it.
        rivals = rivals_of(space, self.view.subset) if finished else cache.get(_rivals_key(space, self.view.subset))
        drawn = {
            name: run for name, run in runs.items() if name != "certified" or solver == name or self.view.both_solvers
        }
        collapsed = ignores_features(space.problem, fit)
        notes = (
            refusal and f"{refusal}. The certified solver is shown instead.",
            WEIGHTED if np.ptp(space.problem.weights.values) else "",
        )
        weights = {"W": fit.W, "M": fit.M}
        before = {"W": clean.W, "M": clean.M} if clean and finished and space.settings.share else None
        layout = layout or self._layout(weights, before or weights, collapsed=collapsed)
        return {
            "finished": finished,
            "status": summary.status(fit, certified.latest, solver, finished=finished),
            "meaning": summary.meaning(fit, own, rivals, collapsed=collapsed) if finished else "",
            "kinds": summary.kinds(weights, before) if finished and not collapsed else "",
            "note": " ".join(filter(None, notes)),
            "accuracy": summary.accuracies(own, rivals, self.view.subset) if rivals else None,
            "charts": convergence_charts(drawn, solver, certified),
            "heatmaps": self.heatmaps.frame(fit.W, fit.M, layout, before),
            "layout": layout_json(layout),
            "empty": [name for name, matrix in weights.items() if collapsed or not matrix.any()],
            "seconds": fit.seconds,
        }

    def _layout(self, weights: Mapping[str, Floats], clean: Mapping[str, Floats], *, collapsed: bool) -> Layout:
        """What noise took away keeps its row. The colours suit the weights that are left, if any are."""
        sizes = {name: np.maximum(abs(weights[name]), abs(clean[name])) for name in weights}
        layout = Layout.strongest(sizes, self.view.pages, self.heatmaps.planted, self._promise)
        return layout if collapsed else replace(layout, limit=colour_limit(*weights.values()))

    def _wants_paper(self, space: Workspace) -> bool:
        return self.view.both_solvers or space.settings.solver == "paper"

    @cached_property
    def heatmaps(self) -> HeatmapFramer:
        trial, planted = self.opened.but(noise=CLEAN).trial, planted_cells(self.opened.data)
        return HeatmapFramer(trial.feature_names, trial.label_names, planted if self.view.planted else None)

    @cached_property
    def _promise(self) -> Floats:
        """Each feature's gradient in the collapsed model: those with the largest are selected first."""
        problem = self.opened.but(noise=CLEAN).problem
        promise = np.zeros(problem.X.shape[1])
        promise[problem.features.varying] = np.linalg.norm(problem.median_model.feature_gradient, axis=1)
        return promise


@dataclass(frozen=True, eq=False)
class SliderPath:
    """The solves along the slider ``key``, with all else as in ``space``."""

    space: Workspace
    key: str
    subset: Subset
    points: dict[float, PathPoint] = field(default_factory=dict)

    @property
    def values(self) -> list[float]:
        if self.key == "share":
            return list(CURVE_SHARES)
        return path_values(LIVE_SLIDERS[self.key], getattr(self.space.settings, self.key))

    def solve(self, values: Iterable[float], solver: Solver) -> None:
        """Add these values' points. If the ``solver`` raises, those so far stay."""
        for value in values:
            at = self.space.but(**{self.key: value})
            key = "path point", at.key(Stage.SOLVE), self.subset
            self.points[value] = cache.get_or_compute(key, partial(self._point, at, solver))

    def charts(self) -> Json:
        metric = rivals_of(self.space, self.subset)[RIDGE].title
        charts = path_charts(SETTINGS[self.key], self.points, metric, self.space.trial.feature_names)
        return charts | survival_charts(self._survivals(), charts["accuracy"]["x"])

    def table(self) -> pd.DataFrame:
        return path_table(self.key, self.points, self.space.trial.feature_names, self._survivals())

    def _survivals(self) -> dict[str, pd.DataFrame]:
        return survivals(self.points, self.space.data.planted) if self.key == "share" else {}

    def _point(self, space: Workspace, solver: Solver) -> PathPoint:
        fit = solver(space)
        accuracy, ridge = accuracy_of(space, fit, self.subset).mean, rivals_of(space, self.subset)[RIDGE].mean
        strengths, collapsed = np.linalg.norm(fit.W + fit.M, axis=1), ignores_features(space.problem, fit)
        return PathPoint(accuracy, ridge, strengths, collapsed, Selection.of_weights(fit.W, fit.M))


def without_noise(space: Workspace) -> Workspace:
    """The same settings on the clean rows, by the solver that is shown for the noisy ones."""
    return with_usable_solver(space).but(noise=CLEAN)


def accuracy_of(space: Workspace, fit: Iterate, subset: Subset) -> Accuracy:
    X, Y = space.trial.held_out(subset)
    return Accuracy.of(Y, fit.scores(X), space.trial.headline)


def rivals_of(space: Workspace, subset: Subset) -> dict[str, Accuracy]:
    """Ridge's penalty suits the live rows before any noise, as the sliders' opening values do."""
    clean = replace(space, all_rows=False).but(noise=CLEAN)
    alpha = cache.get_or_compute(("ridge penalty", clean.key(Stage.TRIAL)), lambda: ridge_penalty(clean.trial))
    return cache.get_or_compute(_rivals_key(space, subset), lambda: rival_accuracies(space.trial, subset, alpha))


def _rivals_key(space: Workspace, subset: Subset) -> Hashable:
    return "rivals", space.key(Stage.TRIAL), subset
