"""Small pieces that every page draws with."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from mimetypes import guess_type
from typing import Any, TypeAlias
from urllib.parse import unquote

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.typing import UploadedFile

from trisjfsc.data import DataError, Source
from trisjfsc.data.export import csv_bytes
from trisjfsc.evaluation.registry import ALL_METHODS
from trisjfsc.figures.plots.layout import default_title
from trisjfsc.metrics import METRICS, RANKING, rankable_rows
from trisjfsc.ui.acting import settings_line
from trisjfsc.ui.link import linked
from trisjfsc.ui.progress import stoppable_download
from trisjfsc.ui.workspace import Workspace

Numbers: TypeAlias = pd.DataFrame | Callable[[], pd.DataFrame]


def literal(text: object) -> str:
    """Users' text as a code span, in which Markdown, links, maths and emoji codes stay text."""
    line = " ".join(str(text).split())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}"


def uploaded(file: UploadedFile) -> Source:
    """A file under the name that it has on the visitor's disk, which assets/scripts/uploads.js has encoded."""
    return Source(unquote(file.name), file.getvalue())


def refusal(error: DataError, advice: str = "") -> None:
    st.error(f"{literal(error.text)} {advice}", icon=":material/error:")


def plot(figure: go.Figure, key: str, title: str = "", *, clickable: bool = False) -> dict[str, Any] | None:
    """Draw a figure, which assets/scripts/plots.js lets the visitor save. If clickable, return the clicked point.

    The saved picture has the ``title``, by default made from those of the axes, and the view's settings.
    """
    config = {"displayModeBar": False}
    # On a phone, a swipe on a chart must scroll the page.
    figure.update_layout(dragmode=False).update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
    figure.update_layout(meta={"title": title or default_title(figure), "settings": settings_line()})
    if not clickable:
        st.plotly_chart(figure, key=key, config=config)
        return None
    event = st.plotly_chart(figure, key=key, config=config, on_select="rerun", selection_mode="points")
    return next(iter(event["selection"]["points"]), None)


def reading(caption: str, numbers: Numbers, name: str) -> None:
    """The line under a chart or table: how to read it, and its numbers as ``name``.csv (no index)."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
        st.caption(caption)
        csv_button(numbers, name)


def csv_button(numbers: Numbers, name: str, title: str = "CSV", made_with: str = "") -> None:
    """The file's last column says what it was made with: by default the view's settings, if it has declared any."""
    line = made_with or settings_line()

    def content() -> bytes:
        table = (numbers() if callable(numbers) else numbers).copy(deep=False)
        if line:
            table.insert(table.shape[1], "made_with", line, allow_duplicates=True)
        return csv_bytes(table)

    look = {"help": "Download these numbers", "type": "tertiary", "size": "small"}
    download(title, content, f"{name}.csv", key=f"download_{name}", **look)


def download(title: str, make: Callable[[], str | bytes], name: str, **look: Any) -> None:
    """A button that makes its file when it is clicked, and does not run the page again."""
    kind, packing = guess_type(name)
    mime = None if packing else kind
    st.download_button(
        title, stoppable_download(make), name, mime, on_click="ignore", icon=":material/download:", **look
    )


def chart(figure: go.Figure, caption: str, numbers: Numbers, name: str, title: str = "") -> None:
    """A finished chart: `plot`, then `reading`."""
    plot(figure, name, title)
    reading(caption, numbers, name)


def offered_metrics(space: Workspace) -> list[str]:
    """Those that this data has. Labels cannot be ranked within a row that has one, or has all alike."""
    can_rank = rankable_rows(space.sample.Y).any()
    return [key for key in METRICS if can_rank or key not in RANKING]


def metric_choice(space: Workspace) -> str:
    offered = offered_metrics(space)
    return st.selectbox(
        "Metric",
        offered,
        format_func=lambda key: METRICS[key].title,
        key=linked("metric", offered, space.headline),
        help="\n\n".join(f"**{METRICS[key].title}.** {METRICS[key].meaning}" for key in offered),
    )


def metric_reading(key: str) -> str:
    """A sentence on what a metric means, and which way is better."""
    metric = METRICS[key]
    return f"{metric.title}: {metric.meaning} {'Higher' if metric.higher_is_better else 'Lower'} is better."


def label_choice(title: str, key: str, names: Sequence[str], unchosen: str, **look: Any) -> int | None:
    """A label's place, or None for the first option, which has the title ``unchosen``."""
    options = {-1: ""} | dict(enumerate(names))
    key = linked(key, options, -1, options.__getitem__)
    label = st.selectbox(title, list(options), format_func=lambda j: options[j] or unchosen, key=key, **look)
    return None if label < 0 else label


def pager(what: str, count: int, size: int) -> int:
    """Which page of ``size`` rows or columns of a heatmap to show, from 0."""
    if count <= size:
        return 0
    pages = range(math.ceil(count / size))

    def worded(page: int) -> str:
        return f"{what} {page * size + 1}–{min((page + 1) * size, count)} of {count}"

    return st.selectbox(
        f"{what} shown",
        pages,
        format_func=worded,
        key=linked(f"{what.lower()}_shown", pages, 0, worded),
        label_visibility="collapsed",
        width=200,
    )


def lazy_tabs(views: Mapping[str, tuple[str, Callable[..., object]]], key: str, *arguments: object) -> None:
    """Tabs of which only the open one is drawn, from ``arguments``. ``views`` holds title and function by link text."""
    texts = {title: text for text, (title, _) in views.items()}
    tabs = st.tabs(list(texts), key=linked(key, texts, next(iter(texts))), on_change="rerun")
    for tab, (_, view) in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(*arguments)


def method_choice(default: list[str], key: str, offered: Iterable[str]) -> list[str]:
    return st.multiselect(
        "Methods",
        list(offered),
        wrap=True,
        format_func=lambda name: ALL_METHODS[name].title,
        key=linked(key, list(offered), default),
        help="\n\n".join(f"**{method.title}.** {method.summary}" for method in map(ALL_METHODS.__getitem__, offered)),
    )
