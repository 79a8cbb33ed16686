"""TriS-JFSC over two parameters, and whether any cell is better than the sidebar's setting."""

from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation import challenge
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS, Stage
from trisjfsc.evaluation.sweeps import COUNTS, Probe, best_cells, coarse_first
from trisjfsc.figures.charts.curves import PARAMETER_TITLES
from trisjfsc.figures.plots.parameter_map import map_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui import acting
from trisjfsc.ui.compare.probes import probe_key, probed, used, values_along
from trisjfsc.ui.elements import offered_metrics, plot, reading
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.link import change, linked
from trisjfsc.ui.methods import rows_behind, stamped
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import Workspace

Cell = tuple[int, int]  # column and row


def draw(space: Workspace) -> None:
    acting.declare(space)
    quantities = {key: METRICS[key].title for key in offered_metrics(space)} | COUNTS
    columns = st.columns(3)
    quantity = columns[0].selectbox(
        "Colour",
        list(quantities),
        format_func=quantities.__getitem__,
        key=linked("colour", list(quantities), space.headline),
    )
    across, up = (
        column.selectbox(
            title, PARAMETERS, format_func=PARAMETER_TITLES.__getitem__, key=linked(title.lower(), PARAMETERS, first)
        )
        for column, title, first in zip(columns[1:], ("Across", "Up"), ("mu1", "lambda2"), strict=True)
    )
    if across == up:
        st.info("Pick two different parameters.")
        return
    space, subset = with_usable_solver(space), shown_subset()
    xs, ys = (pd.Index(values_along(space, name), name=name) for name in (across, up))
    present = (list(xs).index(getattr(space.settings, across)), list(ys).index(getattr(space.settings, up)))
    cells = coarse_first(len(xs), len(ys))
    spaces = {cell: space.but(**{across: float(xs[cell[0]]), up: float(ys[cell[1]])}) for cell in cells}

    def show(probes: dict[Cell, Probe], key: str) -> None:
        table = pd.DataFrame(
            {**used(spaces[cell]), **each.values[subset], "collapsed": each.collapsed} for cell, each in probes.items()
        )
        rows = "" if quantity in COUNTS else rows_behind(table, quantity, subset)
        if not (rows or quantity in COUNTS):
            return
        answer, picture = st.container(), st.empty()
        values, collapsed = pd.DataFrame(np.nan, ys, xs), pd.DataFrame(False, ys, xs)
        for (column, row), result in probes.items():
            values.iloc[row, column] = result.values[subset][quantity]
            collapsed.iloc[row, column] = result.collapsed
        better = quantity in COUNTS or METRICS[quantity].higher_is_better
        figure = partial(map_figure, values, collapsed, quantities[quantity], higher_is_better=better, current=present)
        title = f"{quantities[quantity]} over two parameters" + (f", on {rows}" if rows else "")
        reading(
            f"Yellow is {f'better, on {rows}' if rows else 'more'}. A cross marks a collapsed model, which ignores "
            "the features. The red frame is the sidebar's setting. The axes span the values that matter on this "
            "data. When the map is finished or stopped, click a cell to move the sliders there.",
            lambda: stamped(table, space, scored_on=subset),
            key,
        )

        def paint(name: str, star: Cell | None = None) -> None:
            # A new key after each move, so that the click that made it is forgotten.
            clicks = st.session_state.get("map_clicks", 0)
            with picture:
                clicked = plot(figure(best=star), f"{name}_{clicks}", title, clickable=key == "map")
            if clicked:
                st.session_state["map_clicks"] = clicks + 1
                change(**asdict(spaces[clicked["x"], clicked["y"]].settings.parameters))
                st.rerun()

        paint(key)
        if key == "map" and rows and len(probes) == len(cells):
            rivals = best_cells({cell: each for cell, each in probes.items() if cell != present}, quantity)
            with answer:
                star = _star(space, {cell: spaces[cell] for cell in rivals}, quantity, (across, up))
            if star:
                paint("starred", star)

    work_through("map", cells, lambda cell: probe_key(spaces[cell]), lambda cell: probed(spaces[cell]), show)


def _star(space: Workspace, rivals: dict[Cell, Workspace], metric: str, axes: tuple[str, str]) -> Cell | None:
    """The one of these cells that beats the sidebar's setting on further splits, if any does. It says which."""
    if not rivals:
        st.markdown("**No other cell of this map uses the features.** Move the other two parameters in the sidebar.")
        return None
    tried = (space.parameters, *(each.parameters for each in rivals.values()))
    notice = st.empty()
    notice.markdown(f"Testing the {len(rivals)} best cells against the sidebar's setting on further splits…")
    results = work_through(
        "star",
        range(challenge.SPLITS),
        lambda number: ("further scores", space.key(Stage.SOLVE), tried, number),
        lambda number: challenge.further_scores(space.sample, space.trial, space.settings, tried, number),
    )
    if len(results) < challenge.SPLITS or not (found := challenge.verdict([*results.values()], metric)):
        notice.markdown("**No cell is starred**: the best were not tested on enough further splits.")
        return None
    if not found.learns:
        notice.markdown(
            "**No cell is starred**: on further splits, the best finds a label's rows no better than chance."
        )
        return None
    cell, best = list(rivals.items())[found.place]
    place = " and ".join(f"{SETTINGS[name].symbol} = {getattr(best.settings, name):g}" for name in axes)
    figures = (
        f"{found.own:.3f} against {found.present:.3f} on {challenge.SPLITS} further splits without the test rows, "
        f"where chance explains {found.margin:.3f}"
    )
    notice.markdown(
        f"**★ {place} beat the sidebar's setting**: {figures}."
        if found.wins
        else f"**No cell is shown to beat the sidebar's setting.** The closest, {place}, has {figures}."
    )
    return cell if found.wins else None
