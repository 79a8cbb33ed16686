"""The six lessons: a text from assets/lessons, a live picture, and the way to Explore."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation.settings import Settings
from trisjfsc.figures import lessons as figures
from trisjfsc.figures.convergence import objective_figure
from trisjfsc.figures.weights import Window, colour_limit, weight_figure
from trisjfsc.model.grid import GRID, snap
from trisjfsc.selection.weights import weight_table
from trisjfsc.teaching import lessons
from trisjfsc.ui import cache
from trisjfsc.ui.assets import ASSETS, PAGES
from trisjfsc.ui.elements import chart, plot, reading
from trisjfsc.ui.link import DEFAULTS, ask_of_page, linked
from trisjfsc.ui.sidebar.panel import move_controls

SHARES = [step / 20 for step in range(10)]
DISTANCES = [0.0, 5.0, 10.0, 20.0, 30.0, 40.0]


@dataclass(frozen=True)
class Destination:
    """Where a lesson's button leads."""

    data: str
    settings: Settings
    query: dict[str, str] = field(default_factory=dict)
    codes: int | None = None  # set if Label compression is worth a visit too


def draw(name: str) -> None:
    question, introduction, notice = _text(name)
    words, picture = st.columns([2, 3], gap="large")
    with picture:
        destination = LESSONS[name][1]()
    with words:
        st.markdown(f"#### {question}", anchors=False)
        st.markdown(introduction)
        st.markdown(f"**What to notice.** {notice}")
        with st.container(horizontal=True):
            if st.button("Open in Explore", type="primary", key="open", icon=":material/tune:"):
                _go("explore", destination, destination.query)
            if destination.codes and st.button("Open in Label compression", key="open_compression"):
                _go("compression", destination, {"codes": str(destination.codes)})


def _text(name: str) -> tuple[str, str, str]:
    heading, _, body = (ASSETS / "lessons" / f"{name}.md").read_text(encoding="utf-8").partition("\n")
    introduction, _, notice = body.partition("## What to notice")
    return heading.removeprefix("# "), introduction.strip(), notice.strip()


def _go(page: str, destination: Destination, query: dict[str, str]) -> None:
    settings = destination.settings
    parameters = {name: value and snap(value) for name, value in asdict(settings.parameters).items()}
    move_controls(**DEFAULTS | {"data": destination.data} | settings.by_key() | parameters)
    ask_of_page(**query)
    st.switch_page(PAGES / f"{page}.py")


def _slider(title: str, options: Sequence[float], value: float, key: str, form: str = "{:g}") -> float:
    return st.select_slider(title, options, format_func=form.format, key=linked(key, options, value))


def _cached(compute: Callable[..., Any], *values: float) -> Any:
    with st.spinner("Computing…"):
        return cache.get_or_compute(("lesson", compute.__name__, *values), lambda: compute(*values))


def _norms() -> Destination:
    with st.container(horizontal=True, gap="large"):
        share = _slider("Outliers", SHARES, 0.2, "outliers", "{:.0%}")
        distance = _slider("Their distance", DISTANCES, 20.0, "distance")
    cloud = lessons.cloud(share, distance)
    chart(
        figures.cloud_figure(cloud, DISTANCES[-1]),
        f"The true centre is 0. Squares miss it by **{cloud.mean_error:.1f}**, and the norm by "
        f"**{cloud.median_error:.1f}**.",
        pd.DataFrame(cloud.points, columns=["first", "second"]).assign(outlier=cloud.moved),
        "outlier_rows",
    )
    return Destination("demo", Settings(noise_kind="label", share=share).but(parameters=lessons.DEMO_PARAMETERS))


def _band() -> Destination:
    mu1 = _slider("Shared feature sparsity μ₁", [value for value in GRID if 2.5 <= value <= 25], 8.0, "price")
    solved = _cached(lessons.band, mu1)
    W, M, trial = solved.fit.W, solved.fit.M, solved.trial
    window = Window.strongest(W + M, np.arange(W.shape[1]))
    titles = f"**Shared W**: {W.any(axis=1).sum()} features", f"**Specific M**: {np.count_nonzero(M)} cells"
    for column, name, title, weights in zip(st.columns(2), "WM", titles, (W, M), strict=True):
        with column:
            st.markdown(title)
            plot(
                weight_figure(weights, window, trial.feature_names, trial.label_names, colour_limit(W, M)),
                name,
            )
    mu2, top = solved.settings.parameters.band(W.shape[1])
    reading(
        f"Red raises a label's score, and blue lowers it. With μ₂ = {mu2:g} and {W.shape[1]} labels, the band runs "
        f"from {mu2:g} to {top:.1f}.",
        weight_table(W + M, trial),
        "weights",
    )
    return Destination("demo", solved.settings)


def _enhancement() -> Destination:
    with st.container(horizontal=True, gap="large"):
        lambda2 = _slider(
            "Neighbour agreement λ₂", [0.0, 0.1, 0.16, 0.2, 0.25, 0.32, 0.5, 1.0, 2.0, 4.0, 10.0], 0.0, "pull"
        )
        share = _slider("Rows with wrong labels", SHARES[:7], 0.15, "wrong", "{:.0%}")
    solved = _cached(lessons.enhancement, lambda2, share)
    trial = solved.trial
    chart(
        figures.enhancement_figure(solved),
        f"Colours are the enhanced labels Ŷ, rounded. {trial.label_noised.sum()} of the {len(solved.wrong)} rows "
        f"were given wrong labels; in Ŷ, **{solved.wrong.sum()}** are wrong.",
        pd.DataFrame(
            np.hstack([trial.X_train, solved.fit.enhanced_labels]),
            columns=trial.feature_names + trial.label_names,
        ),
        "enhanced",
    )
    return Destination("regions", solved.settings, {"view": "enhanced"})


def _bound() -> Destination:
    lambda1 = _slider("Trust in given labels λ₁ (the other prices follow it)", [0.01, 0.1, 1.0], 1.0, "trust")
    settings, runs = _cached(lessons.both_solvers, lambda1)
    histories = {name: run.history for name, run in runs.items()}
    certified, paper = runs["certified"].latest, runs["paper"].latest
    figure = objective_figure(histories, histories["certified"], figures.HEIGHT)
    chart(
        figure.update_yaxes(range=[0.9 * certified.objective, 1.15 * paper.objective]),
        f"The optimum lies between {certified.lower_bound:.5g} and {certified.objective:.5g}. The paper's solver "
        f"ends at {paper.objective:.5g}, **{paper.objective / certified.objective - 1:.1%}** higher. Its early "
        "iterations lie above the chart.",
        pd.concat(histories, names=["solver"]).reset_index(0),
        "solvers",
    )
    return Destination("demo", settings, {"overlay": "true"})


def _features() -> Destination:
    size = _slider("Size of the feature noise", [0.05, 0.1, 0.15, 0.2, 0.3, 0.5], 0.3, "corruption")
    settings, rows = _cached(lessons.symptoms, size)
    labels, features = lessons.symptom_aucs(rows).values()
    chart(
        figures.symptom_figure(rows),
        f"How well each axis finds each fault (AUC: 1 is perfect, 0.5 is chance). Wrong labels: residual "
        f"**{labels['residual']:.2f}**, distance {labels['distance']:.2f}. Corrupted features: "
        f"residual {features['residual']:.2f}, "
        f"distance **{features['distance']:.2f}**.",
        rows,
        "symptoms",
    )
    return Destination("demo", settings)


def _compression() -> Destination:
    with st.container(horizontal=True, gap="large"):
        codes = int(_slider("Codes for the 7 labels", range(1, 8), 3, "squeeze"))
        share = _slider("Rows with wrong labels", [0.0, 0.1, 0.2, 0.3], 0.0, "inverted", "{:.0%}")
    table = _cached(lessons.squeeze, share)
    precision = table[table["method"] == "RLC"].set_index("codes")["average_precision"]
    chart(
        figures.squeeze_figure(table, codes),
        f"On the digits' validation rows. RLC's average precision is **{precision[codes]:.3f}** with {codes} of the "
        f"7 dimensions, and {precision.iloc[-1]:.3f} with all.",
        table,
        "accuracy",
    )
    return Destination("digits", Settings(mu1=4.0, mu2=2.5, lambda2=0.02, noise_kind="label", share=share), codes=codes)


LESSONS: dict[str, tuple[str, Callable[[], Destination]]] = {
    "norms": ("1. Outliers", _norms),
    "band": ("2. Shared or specific", _band),
    "enhancement": ("3. Enhanced labels", _enhancement),
    "bound": ("4. The lower bound", _bound),
    "features": ("5. Corrupted features", _features),
    "compression": ("6. Compressing labels", _compression),
}
