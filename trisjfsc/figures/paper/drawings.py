"""Vector figures in a print style. They tell methods apart without colour, and need no browser."""

import io
import math
import textwrap
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from trisjfsc.evaluation.comparison import Comparison
from trisjfsc.evaluation.selections import MEASURES
from trisjfsc.figures.charts.curves import COLLAPSED, Panel, compared_by_kept, compared_by_noise
from trisjfsc.figures.paper.tables import SIGNATURE
from trisjfsc.figures.theme import BLUE, GREEN, GREY, ORANGE, PINK, RED

FORMATS = ("svg", "pdf")
PANEL_INCHES, PANELS_A_ROW = (2.3, 1.9), 3
AXIS_LETTERS = 22  # fit along a panel's height
_COLOURS, _MARKERS, _DASHES = ("black", RED, BLUE, GREEN, ORANGE, PINK, GREY), "osD^vPX*", ("-", "--", "-.", ":")
_STYLE: dict[Any, Any] = {
    "font.family": ["serif", "DejaVu Sans"],  # the second has signs that the first lacks, such as ℓ
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "text.parse_math": False,  # or a name with dollar signs would be read as mathematics
    "text.usetex": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "trisjfsc",
}
_NOT_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))  # control characters, which a name may hold
_styling = threading.Lock()  # matplotlib has one style for the whole process

Draw = Callable[[Any, Comparison, str], None]


def rendered(draw: Draw, comparison: Comparison, metric: str) -> dict[str, bytes]:
    """A figure in each of ``FORMATS``."""
    # Imported here, since it would add half a second to every start.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    files = {}
    with _styling, rc_context(_STYLE):
        figure = Figure(layout="constrained")
        draw(figure, comparison, metric)
        for ending, date in zip(FORMATS, ("Date", "CreationDate"), strict=True):
            buffer = io.BytesIO()
            figure.savefig(buffer, format=ending, bbox_inches="tight", metadata={"Creator": SIGNATURE, date: None})
            files[ending] = buffer.getvalue()
    return files | {"svg": files["svg"].translate(None, _NOT_IN_XML)}


def means(figure: Any, comparison: Comparison, metric: str) -> None:
    """One panel a data set, for runs of one condition."""
    summary, names = comparison.summary(metric), comparison.names
    panels = _panels(figure, summary["data"].nunique(), 0.6 + 0.17 * len(names), 0)
    for axes, (data, own) in zip(panels, summary.groupby("data", sort=False), strict=True):
        places = list(map(names.index, own["method"]))
        axes.errorbar(own["mean"], places, xerr=own["std"].fillna(0), fmt="o", color="black", capsize=2)
        axes.set(title=data, xlabel=MEASURES[metric].title, ylim=(len(names) - 0.5, -0.5))
        axes.set_yticks(range(len(names)), [comparison.titles[name] for name in names])
        axes.tick_params(labelleft=axes.get_subplotspec().is_first_col())
        axes.locator_params(axis="x", nbins=4)


def against_kept(figure: Any, comparison: Comparison, metric: str) -> None:
    _curves(figure, compared_by_kept(comparison, metric), metric, comparison.titles)


def against_noise(figure: Any, comparison: Comparison, metric: str) -> None:
    _curves(figure, compared_by_noise(comparison, metric), metric, comparison.titles)


def critical_difference(figure: Any, comparison: Comparison, metric: str) -> None:
    """Demšar's diagram: the methods along their mean ranks, with a bar over each group that does not differ."""
    test, titles = comparison.friedman(metric), comparison.titles
    count, groups = len(test.ranks), test.groups
    half, first_line = math.ceil(count / 2), 0.9 + 0.4 * len(groups)
    depth, right = first_line + half - 0.5, max(count, 1 + test.critical_difference)
    figure.set_layout_engine("none")
    figure.set_size_inches(3.6, 0.17 * (depth + 3))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0.8, right + 0.2), ylim=(depth, -3))
    axes.set_axis_off()
    axes.plot([1, count], [0, 0], color="black")
    for rank in range(1, count + 1):
        axes.plot([rank, rank], [0, -0.25], color="black")
        axes.text(rank, -0.35, str(rank), ha="center", va="bottom")
    _beside(axes, "Mean rank", 0.85, -0.7, on_left=True)
    axes.plot([1, 1 + test.critical_difference], [-1.7, -1.7], color="black", marker="|", markersize=5)
    axes.text(1, -2, f"Critical difference {test.critical_difference:.2f}; Friedman p = {test.pvalue:.2g}", va="bottom")
    for place, (name, rank) in enumerate(test.ranks.items()):
        on_left = place < half
        x, y = (0.85, first_line + place) if on_left else (count + 0.15, first_line + count - 1 - place)
        axes.plot([rank, rank, x], [0, y, y], color="black", linewidth=0.7)
        _beside(axes, f"{titles[name]} ({rank:.2f})", x, y, on_left=on_left)
    for place, group in enumerate(groups):
        ends = test.ranks[group[0]] - 0.03, test.ranks[group[-1]] + 0.03
        axes.plot(ends, [0.5 + 0.4 * place] * 2, color="black", linewidth=2.5, solid_capstyle="round")


def _beside(axes: Any, text: str, x: float, y: float, *, on_left: bool) -> None:
    shift, side = (-3, "right") if on_left else (3, "left")
    axes.annotate(text, (x, y), (shift, 0), textcoords="offset points", ha=side, va="center", annotation_clip=False)


def _panels(figure: Any, count: int, panel_inches: float, legend_inches: float) -> list[Any]:
    columns, rows = min(count, PANELS_A_ROW), math.ceil(count / PANELS_A_ROW)
    figure.set_size_inches(max(PANEL_INCHES[0] * columns, 3.4), panel_inches * rows + legend_inches)
    return [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def _curves(figure: Any, panels: Sequence[Panel], metric: str, titles: Mapping[str, str]) -> None:
    lines: dict[str, Any] = {}
    crosses: dict[str, Any] = {}
    places = _panels(figure, len(panels), PANEL_INCHES[1], 0.3 + 0.08 * len(titles))
    for axes, panel in zip(places, panels, strict=True):
        axes.set(title=panel.title, xlabel=panel.x_title, ylabel=textwrap.fill(MEASURES[metric].title, AXIS_LETTERS))
        for method, curve in panel.curves.items():
            place, at = list(titles).index(method), curve.index.to_numpy(float)
            colour, marker, dash = (each[place % len(each)] for each in (_COLOURS, _MARKERS, _DASHES))
            (lines[titles[method]],) = axes.plot(at, curve["mean"], color=colour, marker=marker, linestyle=dash)
            low, high = curve["mean"] - curve["std"], curve["mean"] + curve["std"]
            axes.fill_between(at, low, high, color=colour, alpha=0.1, linewidth=0)
            if len(flat := curve.loc[curve["collapsed"], "mean"]):
                (crosses[COLLAPSED],) = axes.plot(flat, "x", color=GREY, markersize=7)
        if panel.is_log:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
        else:
            axes.locator_params(axis="x", integer=True, nbins=6)
    keys, columns = lines | crosses, min(len(panels), PANELS_A_ROW) + 1
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=columns, frameon=False)
