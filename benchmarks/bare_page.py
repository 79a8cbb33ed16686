"""The floor for a slider move: a page that draws Explore's five charts from constants."""

import json
import os
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def frames() -> list[dict[str, go.Figure]]:
    stored = json.loads(Path(os.environ["CHARTS"]).read_text(encoding="utf-8"))
    return [{key: go.Figure(chart, skip_invalid=True) for key, chart in frame.items()} for frame in stored]


st.set_page_config(layout="wide")
charts = frames()[st.sidebar.select_slider("Frame", range(len(frames())), key="mu1")]
for column, (key, chart) in zip([*st.columns(3), *st.columns(2)], charts.items(), strict=True):
    column.plotly_chart(chart, key=key, config={"displayModeBar": False})
