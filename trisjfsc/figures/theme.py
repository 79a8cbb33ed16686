"""Colours and layout that mean the same in every chart, in the light and the dark theme."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.registry import ALL_METHODS
from trisjfsc.figures.names import cut_middle, short_names

# After Okabe and Ito, whose hues colour-blind readers can tell apart; mid-toned, to suit both themes.
BLUE, ORANGE, GREEN, PINK, RED, GREY = "#2a8fd0", "#d98e00", "#009e73", "#cc79a7", "#d55e00", "#8a8f98"
ACCENT = "#7b6fd6"  # a single series with no meaning of its own
NOISED = RED  # rows that were given noise
EMPTY = "rgba(128, 128, 128, 0.10)"  # an exact zero
# Neither side fades to the background, so a small weight never looks like zero.
SIGNED = [[0, "#17509e"], [0.5, "#a9cdec"], [0.5, "#f7bfa0"], [1, "#b3202c"]]
MAGNITUDE = [[0, "rgba(123, 111, 214, 0.06)"], [1, ACCENT]]


@dataclass(frozen=True)
class TermStyle:
    title: str
    colour: str
    formula: str


TERMS = {
    "loss": TermStyle("prediction", GREY, r"\|X(W{+}M)+b-\hat Y\|_{2,1}"),
    "shared": TermStyle("shared μ₁", BLUE, r"\mu_1\|W\|_{2,1}"),
    "specific": TermStyle("specific μ₂", ORANGE, r"\mu_2\|M\|_1"),
    "fidelity": TermStyle("fidelity λ₁", GREEN, r"\lambda_1\|Y-\hat Y\|_{2,1}"),
    "graph": TermStyle("graph λ₂", PINK, r"\lambda_2\|S\hat Y\|_{2,1}"),
}
RUN_LINES = {"certified": {"color": ACCENT}, "paper": {"color": RED}, "pinned": {"color": GREY, "dash": "dot"}}

_METHOD_COLOURS = [ACCENT, RED, GREEN, BLUE, ORANGE, PINK]  # grey is for yardsticks
_METHOD_DASHES = ["solid", "dash", "dot", "dashdot"]
_METHOD_SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down"]


def method_style(name: str) -> dict[str, Any]:
    """Name, line and marker of a registered method's trace. They follow from its place in the registry."""
    number = list(ALL_METHODS).index(name)
    cycle, place = divmod(number, len(_METHOD_COLOURS))
    dash, symbol = _METHOD_DASHES[cycle % len(_METHOD_DASHES)], _METHOD_SYMBOLS[number % len(_METHOD_SYMBOLS)]
    colour = _METHOD_COLOURS[place]
    return {
        "name": ALL_METHODS[name].title,
        "legendgroup": name,
        "line": {"color": colour, "dash": dash},
        "marker": {"color": colour, "symbol": symbol},
    }


def method_colour(name: str) -> str:
    return method_style(name)["line"]["color"]


def line_with_band(x: Floats, mean: Floats, spread: Floats, style: dict[str, Any]) -> list[go.Scatter]:
    """Two traces: the band mean ± spread, and the mean in the given style."""
    band = go.Scatter(
        x=[*x, *x[::-1]],
        y=[*(mean + spread), *(mean - spread)[::-1]],
        mode="none",
        fill="toself",
        fillcolor="rgba({}, {}, {}, 0.14)".format(*hex_to_rgb(style["line"]["color"])),
        hoverinfo="skip",
        showlegend=False,
        legendgroup=style.get("legendgroup"),
    )
    return [band, go.Scatter(x=x, y=mean, mode="lines+markers", **style)]


def figure(traces: Sequence[Any], x_title: str, y_title: str, height: int = 300, **layout: Any) -> go.Figure:
    """A compact figure with both axis titles, and its legend above the plot. ``layout`` overrides."""
    compact = {
        "height": height,
        "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
        "xaxis": {"title": {"text": x_title, "standoff": 6}, "automargin": True},
        "yaxis": {"title": {"text": y_title, "standoff": 10}, "automargin": True},
    }
    return go.Figure(list(traces), compact).update_layout(**layout)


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
        "range": ends[::-1] if downwards else ends,
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
    }
