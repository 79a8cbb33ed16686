"""Colours that mean the same in every chart, in the light and the dark theme."""

from dataclasses import dataclass
from typing import Any

from trisjfsc.evaluation.registry import ALL_METHODS

# After Okabe and Ito, whose hues colour-blind readers can tell apart; mid-toned, to suit both themes.
BLUE, ORANGE, GREEN, PINK, RED, GREY = "#2a8fd0", "#d98e00", "#009e73", "#cc79a7", "#d55e00", "#8a8f98"
ACCENT = "#7b6fd6"  # a single series with no meaning of its own
NOISED = RED  # rows that were given noise
EMPTY = "rgba(128, 128, 128, 0.04)"  # an exact zero
# Evenly spaced. Both sides fade to one translucent grey: a tiny weight is neither a finding nor an exact zero.
SIGNED_RGBA = [(28, 100, 196, 1), (42, 125, 208, 0.62), (138, 138, 138, 0.2), (222, 66, 44, 0.62), (196, 30, 40, 1)]
SIGNED = [[place / (len(SIGNED_RGBA) - 1), f"rgba{colour}"] for place, colour in enumerate(SIGNED_RGBA)]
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

_METHOD_COLOURS = [ACCENT, RED, GREEN, BLUE, ORANGE, PINK]  # grey is kept for reference lines, such as chance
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
