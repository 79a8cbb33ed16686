"""TriS-JFSC along one parameter at a time."""

from dataclasses import asdict
from itertools import product

import pandas as pd
import streamlit as st

from trisjfsc.evaluation.registry import MODEL, PAPER_SOLVER
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.evaluation.sweeps import Probe
from trisjfsc.figures.plots.curves import sensitivity_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui import acting
from trisjfsc.ui.compare.probes import probe_key, probed, used, values_along
from trisjfsc.ui.elements import chart, metric_choice, metric_reading
from trisjfsc.ui.finished_points import finished_points
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.methods import rows_behind, seeds_choice, stamped
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> None:
    acting.declare(space)
    metric_column, splits_column, _ = st.columns([2, 1.2, 4])
    with metric_column:
        metric = metric_choice(space)
    with splits_column:
        seeds = seeds_choice(space)
    space = with_usable_solver(space)
    current = asdict(space.settings.parameters)
    subset = shown_subset()
    method = MODEL if space.settings.solver == "certified" else PAPER_SOLVER

    def at(job: tuple[int, str, float]) -> Workspace:
        seed, name, value = job
        return space.but(**{name: value}).but(seed=seed)

    def show(probes: dict[tuple[int, str, float], Probe], key: str) -> None:
        points = pd.DataFrame(
            dict(zip(("seed", "parameter", "value"), job, strict=True))
            | {**used(at(job)), **result.values[subset], "collapsed": result.collapsed}
            for job, result in probes.items()
        )
        points = finished_points(points, ["parameter", "value"], len(seeds))
        if points.empty or not (rows := rows_behind(points, metric, subset)):
            return
        curves = points.groupby(["parameter", "value"])[metric].agg(["mean", "std"]).reset_index()
        st.markdown(_answer(curves, metric) if len(probes) == len(jobs) else "Fitting along each parameter…")
        chart(
            sensitivity_figure(curves.assign(method=method), metric, PARAMETERS, 2, current),
            f"One parameter moves, and the others stay at the sidebar's values (dotted). {metric_reading(metric)} "
            f"Means ± standard deviations over the splits, each on {rows}. "
            "A flat floor is a collapsed model.",
            lambda: stamped(points, space, scored_on=subset),
            key,
            f"{METRICS[metric].title} along each parameter",
        )

    jobs = [
        (seed, name, value)
        for name in PARAMETERS
        for value, seed in product(values_along(space, name), seeds)
        if value > 0
    ]
    work_through("sensitivity", jobs, lambda job: probe_key(at(job)), lambda job: probed(at(job)), show)


def _answer(curves: pd.DataFrame, metric: str) -> str:
    ends = curves.groupby("parameter")["mean"].agg(["min", "max"])
    spans = ends["max"] - ends["min"]
    if spans.max() < 0.001:
        return f"**{METRICS[metric].title} stays the same along every parameter.**"
    most, least = (
        f"{SETTINGS[name].symbol}, from {ends.at[name, 'min']:.3f} to {ends.at[name, 'max']:.3f}"
        for name in (spans.idxmax(), spans.idxmin())
    )
    return f"**{METRICS[metric].title} moves most with {most}**, and least with {least}."
