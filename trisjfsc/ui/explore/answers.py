"""What the live board asks the server for: a frame, a slider's path, advice, and the cells that beat chance."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import SETTINGS, Settings, Stage
from trisjfsc.evaluation.standing import RIDGE, Accuracy, rival_accuracies
from trisjfsc.evaluation.trial import CLEAN, Subset
from trisjfsc.figures.frames import summary
from trisjfsc.figures.frames.charts import Json, convergence_charts, path_charts
from trisjfsc.figures.frames.heatmaps import HeatmapLayout, Names, heatmaps
from trisjfsc.model import Iterate, Parameters, diagnose, ignores_features, paper_refusal
from trisjfsc.model.grid import snap
from trisjfsc.model.rare_labels import BALANCED
from trisjfsc.selection.decoys import SHUFFLES, DecoyTest
from trisjfsc.selection.false_share import FALSE_SHARE
from trisjfsc.selection.paths import PathPoint, path_values
from trisjfsc.selection.weights import planted_cells
from trisjfsc.ui import cache
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.live.components import checked_values
from trisjfsc.ui.live.routes import frames_are_waiting
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS
from trisjfsc.ui.solving import NotBegunError, Solve, solve_for, with_usable_solver
from trisjfsc.ui.workspace import Workspace

FIRST_FRAME_SECONDS = 0.06  # most solves end within this; of the others, the latest iterate is shown
LATER_FRAME_SECONDS = 0.2
EXTRA_SECONDS, EXTRA_SLICE_SECONDS = 0.3, 0.01
WEIGHTED = "The rows are weighted for rare labels, which departs from the paper."


@dataclass(frozen=True)
class View:
    """The page's controls that bear on the board."""

    subset: Subset = "validation"
    both_solvers: bool = False
    planted: bool = False
    pages: tuple[int, int] = (0, 0)  # of features and of labels
    pin: Settings | None = None


class _UnfinishedError(Exception):
    """An extra's time is up. Its solves so far are cached, so the next request goes on from there."""


class Board:
    """Answers one visitor's board, for one view, at any position of the live sliders."""

    def __init__(self, space: Workspace, view: View) -> None:
        self._space, self._view = space, view
        # A solve lives while it is held here, so a newer position ends an older one.
        self._frame_solves: dict[str, Solve] = {}
        self._extra_solve: Solve | None = None

    def __call__(self, request: Mapping[str, Any]) -> Json:
        tasks: dict[object, Callable[[Workspace, Mapping[str, Any]], Json]] = {
            "frame": self._frame,
            "path": self._path,
            "advice": self._advice,
            "evidence": self._evidence,
        }
        if not (isinstance(task := request.get("task"), str) and task in tasks):
            raise BadRequestError("There is no such task.")
        values = checked_values(request.get("values"), LIVE_SLIDERS)
        if values.keys() != LIVE_SLIDERS.keys():
            raise BadRequestError("The request lacks a slider's value.")
        try:
            return tasks[task](self._space.but(**values), request)
        except NotBegunError as reason:
            return {"finished": False, "waiting": str(reason)}

    def _frame(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        started, layout = time.monotonic(), self._held_layout(request.get("layout"))
        wants_paper = self._view.both_solvers or space.settings.solver == "paper"
        # Its first sentence is the reason; the rest is advice for programs.
        refusal = (paper_refusal(space.problem) or "").partition(". ")[0] if wants_paper else ""
        solver = "certified" if refusal else space.settings.solver
        runs, finished = self._runs(space, started, with_paper=wants_paper and not refusal)
        fit, certified = runs[solver].latest, runs["certified"]
        own, rivals = accuracy_of(space, fit, self._view.subset), rivals_of(space, self._view.subset)
        drawn = {
            name: run for name, run in runs.items() if name != "certified" or solver == name or self._view.both_solvers
        }
        collapsed = ignores_features(space.problem, fit)
        notes = (
            refusal and f"{refusal}. The certified solver is shown instead.",
            WEIGHTED if np.ptp(space.problem.weights.values) else "",
        )
        layout = layout or HeatmapLayout.strongest(fit.W, fit.M, self._view.pages, self._planted, self._promise)
        return {
            "finished": finished,
            "status": summary.status(fit, certified.latest, solver, finished=finished),
            "meaning": summary.meaning(fit, own, rivals, collapsed=collapsed) if finished else "",
            "note": " ".join(filter(None, notes)),
            "accuracy": summary.accuracies(own, rivals, self._view.subset),
            "charts": convergence_charts(drawn, solver, certified),
            "heatmaps": heatmaps(fit.W, fit.M, layout, self._names, self._planted),
            "layout": layout.to_json(),
            "empty": [name for name, weights in {"W": fit.W, "M": fit.M}.items() if collapsed or not weights.any()],
            "seconds": fit.seconds,
        }

    def _runs(self, space: Workspace, started: float, *, with_paper: bool) -> tuple[dict[str, Run], bool]:
        """Each drawn run so far, and whether all are finished. The certified run bounds the paper's."""
        spaces = {"certified": space.but(solver="certified")}
        if with_paper:
            spaces["paper"] = space.but(solver="paper")
        if pin := self._view.pin:
            spaces["pinned"] = with_usable_solver(space.but(**asdict(pin)))
        solves = {name: solve_for(each) for name, each in spaces.items()}
        until = started + (LATER_FRAME_SECONDS if solves == self._frame_solves else FIRST_FRAME_SECONDS)
        self._frame_solves = solves
        runs = {name: solve.advance(until) for name, solve in solves.items()}
        if all(solve.finished for solve in solves.values()):
            # Another visitor may have finished one since.
            return {name: solve.advance(0) for name, solve in solves.items()}, True
        return runs, False

    def _path(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        if not (isinstance(key := request.get("slider"), str) and key in LIVE_SLIDERS):
            raise BadRequestError("The request names a slider that is not there.")
        solver, points = self._extra_solver(), {}
        values = path_values(LIVE_SLIDERS[key], getattr(space.settings, key))
        with suppress(_UnfinishedError):
            for value in values:
                points[value] = path_point(space.but(**{key: value}), self._view.subset, solver)
        title = rivals_of(space, self._view.subset)[RIDGE].title
        charts = path_charts(SETTINGS[key], points, title, self._names.features) if points else None
        return {"finished": len(points) == len(values), "charts": charts}

    def _advice(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        space, solver = with_usable_solver(space), self._extra_solver()

        def on_sliders(parameters: Parameters) -> dict[str, float]:
            return asdict(parameters) | {
                name: snap(getattr(parameters, name) / space.mu_unit) for name in ("mu1", "mu2")
            }

        try:
            findings = diagnose(
                space.problem,
                space.parameters,
                solver(space),
                solver=lambda parameters: solver(space.but(**on_sliders(parameters))),
                mu_unit=space.mu_unit,
            )
            is_incurable = findings and findings[0].kind == "collapsed" and not findings[0].remedy
            weighted = space.but(row_weights=BALANCED)
            weights_help = is_incurable and not ignores_features(weighted.problem, solver(weighted))
        except _UnfinishedError:
            return {"finished": False}
        if not findings:
            return {"finished": True, "message": "", "moves": {}, "button": ""}
        remedy = on_sliders(findings[0].remedy) if findings[0].remedy else {}
        moves = {key: value for key, value in remedy.items() if value != getattr(space.settings, key)}
        steps = [f"{SETTINGS[key].title.split()[-1]} = {value:g}" for key, value in moves.items()]
        message = findings[0].message + (" Balanced “Row weights”, in the sidebar, cure it." if weights_help else "")
        return {"finished": True, "message": message, "moves": moves, "button": f"Set {', '.join(steps)}"}

    def _evidence(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        """The cells that pass the decoy test on the training rows. The parameters have no say in it."""
        key, until = space.key(Stage.TRIAL), time.monotonic() + EXTRA_SECONDS
        try:
            test = cache.get_or_compute(("decoy test", "training", key), lambda: DecoyTest.of_trial(space.trial))
        except DataError:
            return {"finished": True, "cells": None, "reading": "There are too few rows to test them against chance."}
        shuffles = []
        for number in range(SHUFFLES):
            shuffle = cache.get(("shuffle", "training", key, number))
            shuffles.append(shuffle or cache.put(("shuffle", "training", key, number), test.shuffle(number)))
            if shuffle is None and (time.monotonic() > until or frames_are_waiting()):
                return {"finished": False}
        cells = np.argwhere(test.evidence(shuffles).links(FALSE_SHARE)).tolist()
        reading = f"A dot marks a link that beats shuffled decoys; up to {FALSE_SHARE:.0%} of those may be false."
        return {
            "finished": True,
            "cells": cells,
            "reading": reading if cells else "Nothing here beats shuffled decoys.",
        }

    def _extra_solver(self) -> Callable[[Workspace], Iterate]:
        """Solves until this request's time is up, or a frame is waiting. Each request gains a slice at least."""
        until, has_worked = time.monotonic() + EXTRA_SECONDS, False

        def solver(space: Workspace) -> Iterate:
            nonlocal has_worked
            solve = solve_for(with_usable_solver(space))
            while not solve.finished:
                if has_worked and (time.monotonic() > until or frames_are_waiting()):
                    raise _UnfinishedError
                self._extra_solve, has_worked = solve, True
                with suppress(NotBegunError):
                    solve.advance(time.monotonic() + EXTRA_SLICE_SECONDS)
            return solve.advance(0).latest

        return solver

    def _held_layout(self, held: object) -> HeatmapLayout | None:
        try:
            return (
                None
                if held is None
                else HeatmapLayout.from_json(held, len(self._names.features), len(self._names.labels))
            )
        except ValueError as error:
            raise BadRequestError(str(error)) from None

    @cached_property
    def _names(self) -> Names:
        trial = self._space.but(noise=CLEAN).trial
        return Names(trial.feature_names, trial.label_names)

    @cached_property
    def _planted(self) -> dict[str, Bools]:
        return planted_cells(self._space.data) if self._view.planted else {}

    @cached_property
    def _promise(self) -> Any:
        """Each feature's gradient in the collapsed model: those with the largest are selected first."""
        problem = self._space.but(noise=CLEAN).problem
        promise = np.zeros(problem.X.shape[1])
        promise[problem.features.varying] = np.linalg.norm(problem.median_model.feature_gradient, axis=1)
        return promise


def view_key(space: Workspace, view: View) -> Hashable:
    """All that a board depends on, but for the live sliders."""
    held = space.settings.but(**{key: options[0] for key, options in LIVE_SLIDERS.items()})
    return space.data.fingerprint, space.n_rows, held, view


def path_point(space: Workspace, subset: Subset, solver: Callable[[Workspace], Iterate]) -> PathPoint:
    def compute() -> PathPoint:
        fit = solver(space)
        accuracy, ridge = accuracy_of(space, fit, subset).mean, rivals_of(space, subset)[RIDGE].mean
        return PathPoint(accuracy, ridge, np.linalg.norm(fit.W + fit.M, axis=1), ignores_features(space.problem, fit))

    return cache.get_or_compute(("path point", space.key(Stage.SOLVE), subset), compute)


def accuracy_of(space: Workspace, fit: Iterate, subset: Subset) -> Accuracy:
    X, Y = space.trial.held_out(subset)
    return Accuracy.of(Y, fit.scores(X))


def rivals_of(space: Workspace, subset: Subset) -> dict[str, Accuracy]:
    return cache.get_or_compute(
        ("rivals", space.key(Stage.TRIAL), subset), lambda: rival_accuracies(space.trial, subset)
    )
