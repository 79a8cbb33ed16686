"""The live board, with the controls and downloads that belong to it."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial

import pandas as pd
import streamlit as st

from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS, Stage
from trisjfsc.figures.charts.heatmaps import FEATURES_A_PAGE, LABELS_A_PAGE
from trisjfsc.figures.frames.heatmaps import PALETTE
from trisjfsc.model import Iterate
from trisjfsc.selection.weights import weight_table
from trisjfsc.ui.elements import csv_button, literal, pager
from trisjfsc.ui.explore.answers import Board, view_key
from trisjfsc.ui.explore.frames import SliderPath, View, accuracy_of, rivals_of
from trisjfsc.ui.explore.noise_map import NoiseMap
from trisjfsc.ui.explore.pin import pin_button, pinned
from trisjfsc.ui.explore.tuning import tuning_button
from trisjfsc.ui.held_out import shown_subset, subset_choice, warn_of_test_rows
from trisjfsc.ui.link import TOGGLE, change, last_moved, linked
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.pictures.viewer import has_pictures
from trisjfsc.ui.progress import computed
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS, docked_slider
from trisjfsc.ui.solving import finished_fit, solved, with_usable_solver
from trisjfsc.ui.workspace import Workspace

# The board's own controls, each with its default first: which of its parts are open, and the map's parameter.
FOLDS: dict[str, Sequence[str]] = {"map": ("false", "true"), "finer": ("false", "true"), "map_of": PARAMETERS}


def draw(space: Workspace) -> View:
    """Returns the view that it shows. The script asks for its own frames, so nothing here waits for a solve."""
    with st.spinner("Preparing all rows…") if space.all_rows else nullcontext():
        trial = space.trial
    bar = st.container(horizontal=True, vertical_alignment="center", key="board_controls")
    messages = st.container()
    with bar:
        both = _toggle("Both solvers", "overlay", "Draw the other solver on the same objective.")
        planted = space.data.planted is not None and _toggle(
            "Mark the planted features", "planted", "This data was made from known weights. Rings mark the true cells."
        )
        pages = (
            pager("Features", len(trial.feature_names), FEATURES_A_PAGE),
            pager("Labels", len(trial.label_names), LABELS_A_PAGE),
        )
        subset_choice()
        pin_button(space)
        search = tuning_button()
    with messages:
        warn_of_test_rows()
        if trial.warning:
            st.caption(literal(trial.warning))
    board = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        view, path = View(shown_subset(), both, planted, pages, pinned(space)), _path_slider()
        # "look" is the label whose maps are on the pictures.
        own = FOLDS | ({"look": trial.label_names} if has_pictures(space.data) else {})
        for key, options in own.items():
            linked(key, options, options[0])
        _downloads(space, view, path, st.session_state["map_of"])
    with board:
        handle = open_channel("board", view_key(space, view), lambda: Board(space, view))
        steps = {key: {"title": SETTINGS[key].title, "options": list(each)} for key, each in LIVE_SLIDERS.items()}
        data = {"handle": handle, "path": path, "steps": steps, "parameters": PARAMETERS, "palette": PALETTE}
        mount("board", "board", data | {"labels": own.get("look")}, LIVE_SLIDERS | own)
    docked_slider()
    with messages:
        search()
    return view


def _toggle(title: str, key: str, meaning: str) -> bool:
    return st.toggle(title, key=linked(key, TOGGLE, False), help=meaning)


def _path_slider() -> str:
    """The slider last touched."""
    if last_moved() in LIVE_SLIDERS:
        change(path=last_moved())
    return st.session_state[linked("path", list(LIVE_SLIDERS), "share")]


def _queued_fit(space: Workspace) -> Iterate:
    return computed(("last iterate", space.key(Stage.SOLVE)), "", finished_fit, space)


def _downloads(space: Workspace, view: View, slider: str, parameter: str) -> None:
    def metrics() -> pd.DataFrame:
        methods = {f"TriS-JFSC ({view.subset} rows)": accuracy_of(space, finished_fit(space), view.subset)}
        methods |= rivals_of(space, view.subset)
        return pd.DataFrame({name: each.metrics for name, each in methods.items()}).reset_index(names="metric")

    def convergence() -> pd.DataFrame:
        asked = [space.but(solver="certified"), space.but(solver="paper")] if view.both_solvers else [space]
        runs = {at.settings.solver: solved(at).history for at in map(with_usable_solver, asked)}
        return pd.concat(runs, names=["solver"]).reset_index(0)

    def path(key: str) -> pd.DataFrame:
        along = SliderPath(space, key, view.subset)
        along.solve(along.values, _queued_fit)
        return along.table()

    def noise_map() -> pd.DataFrame:
        tiles = NoiseMap(space, parameter)
        tiles.solve(_queued_fit)
        return tiles.table()

    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "metrics": metrics,
        "convergence": convergence,
        "noise": partial(path, "share"),
        "map": noise_map,
        "path": partial(path, slider),
        "W": lambda: weight_table(finished_fit(space).W, space.trial),
        "M": lambda: weight_table(finished_fit(space).M, space.trial),
    }
    for name, table in tables.items():
        csv_button(table, name, f"{name}.csv")
