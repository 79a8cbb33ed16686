"""The floor for a slider move in plain Streamlit: a page that draws five finished charts of Emotions."""

import plotly.graph_objects as go
import streamlit as st

from benchmarks.common import dataset
from trisjfsc import make_trial
from trisjfsc.evaluation.run import record
from trisjfsc.figures.convergence import convergence_figures
from trisjfsc.figures.weights import Window, colour_limit, label_page, weight_figure
from trisjfsc.model import Parameters, Problem, iterate

FRAMES = 12


@st.cache_resource
def frames() -> list[dict[str, go.Figure]]:
    trial = make_trial(dataset("emotions"))
    problem, names = Problem(trial.X_train, trial.Y_train), (trial.feature_names, trial.label_names)

    def charts(mu1: float) -> dict[str, go.Figure]:
        *_, run = record(iterate(problem, Parameters(mu1, 0.7 * mu1, 1, 0.05), watched=True))
        W, M = run.latest.W, run.latest.M
        return {
            **convergence_figures({"certified": run}, "certified", 190),
            **{
                key: weight_figure(weights, Window.strongest(weights, label_page(W + M)), *names, colour_limit(W, M))
                for key, weights in {"W": W, "M": M}.items()
            },
        }

    return [charts(1 + step / 4) for step in range(FRAMES)]


st.set_page_config(layout="wide")
charts = frames()[st.sidebar.select_slider("Frame", range(FRAMES), key="frame")]
for column, (key, chart) in zip([*st.columns(3), *st.columns(2)], charts.items(), strict=True):
    column.plotly_chart(chart, key=key, config={"displayModeBar": False})
