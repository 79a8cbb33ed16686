"""What all figures share: a compact layout, and users' names as inert text."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from trisjfsc.data.spelling import cut_middle
from trisjfsc.figures.names import short_names

LINE, LETTER = 15, 6  # pixels that an axis's name takes


def figure(traces: Sequence[Any], x_title: str, y_title: str, height: int = 300, **layout: Any) -> go.Figure:
    """A compact figure with both axis titles, and its legend above the plot. ``layout`` overrides.

    Its ``meta`` may give the title of the saved picture. It grows until each of a `named_axis`'s names has a line.
    """
    across, down = (layout.get(axis, {}).get("ticktext", ()) for axis in ("xaxis", "yaxis"))
    if down:
        height = max(height, LINE * len(down) + 60 + LETTER * max(map(len, across), default=0))
    compact = {
        "height": height,
        "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
        "xaxis": {"title": {"text": x_title, "standoff": 6}, "automargin": True},
        "yaxis": {"title": {"text": y_title, "standoff": 10}, "automargin": True},
    }
    return go.Figure(list(traces), compact).update_layout(**layout)


def default_title(chart: go.Figure) -> str:
    """In plain text: its own, or else from the titles of the axes."""
    across, up = (axis.title.text for axis in (chart.layout.xaxis, chart.layout.yaxis))
    return html.unescape(chart.layout.meta or chart.layout.title.text or " against ".join(filter(None, (up, across))))


def plain(name: str, width: int | None = None) -> str:
    """A user's name as inert chart text, of at most ``width`` letters."""
    return html.escape(name if width is None else cut_middle(name, width), quote=False).replace("%{", "%&#123;")


def named_axis(names: Sequence[str], width: int = 26, *, downwards: bool = False) -> dict[str, Any]:
    """A fixed axis whose positions 0, 1, … carry users' names, which may repeat or look like numbers."""
    ends = [-0.5, max(len(names), 1) - 0.5]
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name) for name in short_names(names, width)],
        "tickfont": {"size": 11},
        "ticklabeloverflow": "allow",  # Plotly would hide names that touch
        "range": ends[::-1] if downwards else ends,
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
    }
