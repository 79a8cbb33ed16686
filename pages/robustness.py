"""How fast does accuracy fall with noise, beside other methods?"""

import streamlit as st

from trisjfsc.evaluation.measurement import Measurement
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.robustness import PAPER_KINDS, CurvePoint, curve_points, point_table
from trisjfsc.figures.robustness import robustness_figure
from trisjfsc.ui.elements import (
    literal,
    method_choice,
    metric_choice,
    metric_reading,
    plot,
    reading,
    splits_choice,
)
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.methods import measure_method, method_key, unknown_label_notice
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.workspace import Workspace, describe, workspace

space = workspace()
settings = space.settings
st.subheader("How fast does accuracy fall with noise?", anchor=False)
st.caption(literal(describe(space, noise=False)))

methods_column, metric_column, splits_column = st.columns([4, 2, 1.2])
with methods_column:
    methods = method_choice(["TriS-JFSC", "BR", "ML-kNN", "AutoTriSJFSC"], key="curves")
with metric_column:
    metric = metric_choice()
with splits_column:
    n_splits = splits_choice()
tune = st.toggle(
    "Tune again at each noise level",
    key=linked("tuned", TOGGLE, False),
    help="Each method searches its settings on the noisy training rows, for every point. This is much slower.",
)
# The paper's three kinds, and the sidebar's if it is another.
kinds = list(dict.fromkeys([*PAPER_KINDS, settings.noise.kind]))
if not methods:
    st.info("Pick at least one method.")
unknown_label_notice(space, methods)


def at(point: CurvePoint) -> Workspace:
    return space.but(noise=point.noise, seed=point.seed)


def draw(scores: dict[CurvePoint, Measurement], key: str) -> None:
    table = point_table({point: result.metrics["all"] for point, result in scores.items()})
    parameters = (
        "Each method is tuned on the noisy training rows of each point."
        if tune
        else "TriS-JFSC has the sidebar's parameters, AutoTriSJFSC tunes itself, and the rest have their defaults."
    )
    plot(robustness_figure(table, metric, kinds), key)
    reading(
        f"{metric_reading(metric)} A flat line resists the noise. Lines are means over the splits, on clean test "
        f"rows, and bands are one standard deviation. {parameters}",
        table,
        key,
    )


work_through(
    "robustness",
    curve_points(methods, kinds, settings.noise.size, range(settings.seed, settings.seed + n_splits)),
    lambda point: method_key(at(point), point.method, tune),
    lambda point: measure_method(at(point), point.method, tune),
    draw,
)
st.caption(
    " ".join(f"**{NOISE_KINDS[kind].title}**: {NOISE_KINDS[kind].meaning}." for kind in kinds)
    + f" The size is {settings.noise.size:g}."
)
