"""What the live board asks the server for: a frame, a slider's path, the map, advice, what beats chance, pictures."""

import time
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from trisjfsc.data import DataError
from trisjfsc.evaluation.settings import PARAMETERS
from trisjfsc.figures.charts.lines import Json
from trisjfsc.model import Iterate
from trisjfsc.selection.evidence import FALSE_SHARE
from trisjfsc.ui.explore.advice import advise
from trisjfsc.ui.explore.frames import Framer, SliderPath, Solver, View, without_noise
from trisjfsc.ui.explore.noise_map import NoiseMap
from trisjfsc.ui.features.decoy_test import polled_training_evidence
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.live.components import checked_position
from trisjfsc.ui.live.routes import frames_are_waiting
from trisjfsc.ui.pictures.strip import Strip
from trisjfsc.ui.pictures.viewer import has_pictures
from trisjfsc.ui.progress import PendingError
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS
from trisjfsc.ui.solving import NotBegunError, Solve, solve_for, with_usable_solver
from trisjfsc.ui.workspace import Workspace

FIRST_FRAME_SECONDS = 0.06  # most solves end within this; of the others, the latest iterate is shown
LATER_FRAME_SECONDS = 0.2
EXTRA_SECONDS, EXTRA_SLICE_SECONDS = 0.3, 0.01  # of a request for anything but a frame, and between its checks


class _UnfinishedError(Exception):
    """The time of a request for a path, the map or advice is up. Its solves so far are cached for the next."""


class Board:
    """Answers one visitor's board, for one view, at any position of the live sliders."""

    def __init__(self, space: Workspace, view: View) -> None:
        self._space, self._subset, self._framer = space, view.subset, Framer(space, view)
        self._strip = Strip(space, view.subset) if has_pictures(space.data) else None
        # A solve lives while it is held here, so a newer position ends an older one.
        self._frame_solves: dict[str, Solve] = {}
        self._clean_solve: Solve | None = None
        self._extra_solve: Solve | None = None

    def __call__(self, request: Mapping[str, Any]) -> Json:
        tasks: dict[object, Callable[[Workspace, Mapping[str, Any]], Json]] = {
            "frame": self._frame,
            "path": self._path,
            "map": self._map,
            "advice": self._advice,
            "evidence": self._evidence,
        }
        if strip := self._strip:
            tasks["pictures"] = lambda _, request: strip.pictures(self._label(request))
            tasks["patches"] = lambda *_: strip.feature_patches()
        if not (isinstance(task := request.get("task"), str) and task in tasks):
            raise BadRequestError("There is no such task.")
        values = checked_position(request.get("values"), LIVE_SLIDERS)
        try:
            return tasks[task](self._space.but(**values), request)
        except NotBegunError as reason:
            return {"finished": False, "waiting": str(reason)}

    def _frame(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        started, held = time.monotonic(), request.get("layout")
        try:
            layout = None if held is None else self._framer.heatmaps.read_layout(held)
        except ValueError as error:
            raise BadRequestError(str(error)) from None
        solves = {name: solve_for(each) for name, each in self._framer.spaces(space).items()}
        until = started + (LATER_FRAME_SECONDS if solves == self._frame_solves else FIRST_FRAME_SECONDS)
        self._frame_solves = solves
        runs = {name: solve.advance(until) for name, solve in solves.items()}
        if finished := all(solve.finished for solve in solves.values()):
            runs = {name: solve.advance(0) for name, solve in solves.items()}  # another visitor may have gone on since
        # The marks of what noise changed need a second solve. It follows the picture, and a drag never waits for it.
        self._clean_solve = clean = solve_for(without_noise(space))
        awaits_clean = layout is None and not clean.finished
        if finished and awaits_clean and time.monotonic() < until:
            with suppress(NotBegunError):
                clean.advance(until)
        clean_fit = clean.advance(0).latest if clean.finished else None
        frame = self._framer.frame(space, runs, layout, clean_fit, finished=finished)
        if self._strip and request.get("look") is not None:
            shown = runs.get(space.settings.solver, runs["certified"])
            frame["maps"] = self._strip.maps(self._label(request), shown.latest)
        return frame | {"finished": finished and (clean.finished or not awaits_clean)}

    def _path(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        path = SliderPath(space, _slider(request, LIVE_SLIDERS), self._subset)
        with suppress(_UnfinishedError):
            path.solve(path.values, self._extra_solver())
        return {"finished": len(path.points) == len(path.values), "charts": path.charts() if path.points else None}

    def _map(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        noise_map = NoiseMap(space, _slider(request, PARAMETERS))
        with suppress(_UnfinishedError):
            noise_map.solve(self._extra_solver())
        return {"finished": noise_map.is_finished, "charts": noise_map.charts() if noise_map.tiles else None}

    def _advice(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        try:
            return {"finished": True} | advise(with_usable_solver(space), self._extra_solver()).to_json(space)
        except _UnfinishedError:
            return {"finished": False}

    def _evidence(self, space: Workspace, request: Mapping[str, Any]) -> Json:
        """The cells that pass the decoy test on the training rows. The parameters have no say in it."""
        try:
            evidence = polled_training_evidence(space, time.monotonic() + EXTRA_SECONDS)
        except PendingError as pending:
            return {"finished": False, "cells": [], "reading": f"Testing it against chance… {pending.place}"}
        except DataError as error:
            return {"finished": True, "cells": [], "reading": str(error)}
        cells = np.argwhere(evidence.links(FALSE_SHARE)).tolist()
        reading = f"A dot marks a link that beats shuffled decoys; up to {FALSE_SHARE:.0%} of those may be false."
        return {
            "finished": True,
            "cells": cells,
            "reading": reading if cells else "Nothing here beats shuffled decoys.",
        }

    def _label(self, request: Mapping[str, Any]) -> int:
        if (name := request.get("look")) not in (names := self._space.data.label_names):
            raise BadRequestError("The request names a label that is not there.")
        return names.index(name)

    def _extra_solver(self) -> Solver:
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


def _slider(request: Mapping[str, Any], keys: Collection[str]) -> str:
    if not (isinstance(key := request.get("slider"), str) and key in keys):
        raise BadRequestError("The request names a slider that is not there.")
    return key


def view_key(space: Workspace, view: View) -> Hashable:
    """All that a board depends on, but for the live sliders."""
    held = space.settings.but(**{key: options[0] for key, options in LIVE_SLIDERS.items()})
    return space.data.fingerprint, space.n_rows, held, view
