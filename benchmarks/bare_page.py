"""The floor for a slider move in plain Streamlit: a page that draws five finished charts of Emotions."""

import plotly.graph_objects as go
import streamlit as st

from benchmarks.common import dataset
from trisjfsc import make_trial
from trisjfsc.evaluation.run import record
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import Layout
from trisjfsc.figures.plots.curves import lines_figure
from trisjfsc.figures.plots.heatmaps import weight_figure
from trisjfsc.model import Parameters, Problem, iterate

FRAMES = 12


@st.cache_resource
def frames() -> list[dict[str, go.Figure]]:
    trial = make_trial(dataset("emotions"))
    problem, names = Problem(trial.X_train, trial.Y_train), (trial.feature_names, trial.label_names)

    def charts(mu1: float) -> dict[str, go.Figure]:
        *_, run = record(iterate(problem, Parameters(mu1, 0.7 * mu1, 1, 0.05), watched=True))
        weights = {"W": run.latest.W, "M": run.latest.M}
        heatmaps = Layout.strongest(weights).heatmaps(weights, *names)
        lines = convergence_charts({"certified": run}, "certified", run)
        figures = {key: lines_figure(chart, 190) for key, chart in lines.items()}
        return figures | {key: weight_figure(heatmap) for key, heatmap in heatmaps.items()}

    return [charts(1 + step / 4) for step in range(FRAMES)]


st.set_page_config(layout="wide")
charts = frames()[st.sidebar.select_slider("Frame", range(FRAMES), key="frame")]
for column, (key, chart) in zip([*st.columns(3), *st.columns(2)], charts.items(), strict=True):
    column.plotly_chart(chart, key=key, config={"displayModeBar": False})
