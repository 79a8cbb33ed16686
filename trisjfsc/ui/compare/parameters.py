"""TriS-JFSC along one parameter at a time, and over two."""

from collections.abc import Hashable
from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation.registry import MODEL, PAPER_SOLVER
from trisjfsc.evaluation.settings import PARAMETERS, Stage
from trisjfsc.evaluation.sweeps import COUNTS, Probe, best_cell, coarse_first, probe, sweep_values
from trisjfsc.figures.charts.curves import PARAMETER_TITLES
from trisjfsc.figures.plots.curves import sensitivity_figure
from trisjfsc.figures.plots.parameter_map import map_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import metric_choice, metric_reading, plot, reading
from trisjfsc.ui.finished_points import finished_points
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.link import change, linked
from trisjfsc.ui.methods import rows_behind, seeds_choice, stamped
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import Workspace

QUANTITIES = {key: metric.title for key, metric in METRICS.items()} | COUNTS


def draw_sensitivity(space: Workspace) -> None:
    metric_column, splits_column, _ = st.columns([2, 1.2, 4])
    with metric_column:
        metric = metric_choice()
    with splits_column:
        seeds = seeds_choice(space)
    space = with_usable_solver(space)
    current = asdict(space.settings.parameters)
    subset = shown_subset()
    method = MODEL if space.settings.solver == "certified" else PAPER_SOLVER

    def at(job: tuple[int, str, float]) -> Workspace:
        seed, name, value = job
        return space.but(**{name: value}).but(seed=seed)

    def draw(probes: dict[tuple[int, str, float], Probe], key: str) -> None:
        points = pd.DataFrame(
            {"seed": seed, "parameter": name, "value": value, **result.values[subset], "collapsed": result.collapsed}
            for (seed, name, value), result in probes.items()
        )
        points = finished_points(points, ["parameter", "value"], len(seeds))
        if points.empty or not (rows := rows_behind(points, metric, subset)):
            return
        curves = points.groupby(["parameter", "value"])[metric].agg(["mean", "std"]).reset_index()
        plot(sensitivity_figure(curves.assign(method=method), metric, PARAMETERS, 2, current), key)
        reading(
            f"One parameter moves, and the others stay at the sidebar's values (dotted). {metric_reading(metric)} "
            f"Means ± standard deviations over the splits, each on {rows}. "
            "A flat floor is a collapsed model.",
            lambda: stamped(points, space, scored_on=subset, **space.settings.estimator_arguments()),
            key,
        )

    jobs = [
        (seed, name, value)
        for name in PARAMETERS
        for value, seed in product(sweep_values(current[name]), seeds)
        if value > 0
    ]
    work_through("sensitivity", jobs, lambda job: _key(at(job)), lambda job: _probe(at(job)), draw)


def draw_map(space: Workspace) -> None:
    columns = st.columns(3)
    quantity = columns[0].selectbox(
        "Colour",
        list(QUANTITIES),
        format_func=QUANTITIES.__getitem__,
        key=linked("colour", list(QUANTITIES), "average_precision"),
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
    current = asdict(space.settings.parameters)
    space, subset = with_usable_solver(space), shown_subset()
    xs, ys = (pd.Index(sweep_values(current[name]), name=name) for name in (across, up))

    def at(cell: tuple[int, int]) -> Workspace:
        return space.but(**{across: float(xs[cell[0]]), up: float(ys[cell[1]])})

    def draw(probes: dict[tuple[int, int], Probe], key: str) -> None:
        scores = pd.DataFrame(result.values[subset] for result in probes.values())
        rows = "" if quantity in COUNTS else rows_behind(scores, quantity, subset)
        if not (rows or quantity in COUNTS):
            return
        values, collapsed = pd.DataFrame(np.nan, ys, xs), pd.DataFrame(False, ys, xs)
        for (column, row), result in probes.items():
            values.iloc[row, column] = result.values[subset][quantity]
            collapsed.iloc[row, column] = result.collapsed
        better = quantity in COUNTS or METRICS[quantity].higher_is_better
        best = None if quantity in COUNTS else best_cell(values, collapsed, higher_is_better=better)
        chart = map_figure(
            values,
            collapsed,
            QUANTITIES[quantity],
            higher_is_better=better,
            current=(current[across], current[up]),
            best=best,
        )
        # A new key after each move, so that the click that made it is forgotten.
        clicked = plot(chart, f"{key}_{st.session_state.get('map_clicks', 0)}", clickable=key == "map")
        meaning = "more" if quantity in COUNTS else f"better, on {rows}"
        if best:
            place = f"{PARAMETER_TITLES[across]} = {xs[best[0]]:g} and {PARAMETER_TITLES[up]} = {ys[best[1]]:g}"
            meaning += f". The star marks the best cell: {values.iloc[best[::-1]]:.3f}, at {place}"
        reading(
            f"Yellow is {meaning}. A cross marks a collapsed model, which ignores the features. The red frame is "
            "the sidebar's setting. When the map is finished or stopped, click a cell to move the sliders there.",
            lambda: stamped(
                pd.DataFrame({quantity: values.stack(), "collapsed": collapsed.stack()}).reset_index(),
                space,
                scored_on=subset,
                **space.settings.estimator_arguments(),
            ),
            key,
        )
        if clicked:
            st.session_state["map_clicks"] = st.session_state.get("map_clicks", 0) + 1
            change(**asdict(at((clicked["x"], clicked["y"])).settings.parameters))
            st.rerun()

    cells = coarse_first(len(xs), len(ys))
    work_through("map", cells, lambda cell: _key(at(cell)), lambda cell: _probe(at(cell)), draw)


def _key(space: Workspace) -> Hashable:
    return "probe", space.key(Stage.SOLVE)


def _probe(space: Workspace) -> Probe:
    return probe(space.trial, space.problem, space.parameters, space.settings.solver)
