"""How a solve converges: its objective, its gap and its terms against the iterations."""

import math
from collections.abc import Iterable, Mapping, Sequence

from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.figures.charts.lines import Json, line
from trisjfsc.figures.theme import ACCENT, GREY, RED, TERMS

AXES: Json = {"x": {"title": "Iteration", "whole": True}, "y": {"title": "Objective"}}
# A line's name, colour and dash: for each column of a history, and for each run where several are drawn.
_COLUMNS = {"objective": ("objective", ACCENT, ""), "lower_bound": ("lower bound", ACCENT, "dash")} | {
    column: (term.title, term.colour, "") for column, term in TERMS.items()
}
_RUNS = {"certified": ("certified", ACCENT, ""), "paper": ("Algorithm 1", RED, ""), "pinned": ("pinned", GREY, "dot")}


def history_line(records: Sequence[Mapping[str, float]], column: str) -> Json:
    """One column of a solver's history. Another method's own term has no colour yet."""
    name, colour, dash = _COLUMNS.get(column, (column, "", ""))
    values = [record[column] for record in records]
    if column == "lower_bound":
        values = [value if value > 0 else math.nan for value in values]  # zero until a bound is proven
    return line(name, (record["iteration"] for record in records), values, colour, dash)


def convergence_charts(runs: Mapping[str, Run], shown: str, bound: Run) -> Json:
    """The "objective" and "gap" of the runs named in `_RUNS`, against a certified ``bound``; the "terms" of one."""

    def run_line(run: str, values: Iterable[float]) -> Json:
        name, colour, dash = _RUNS[run]
        return line(name, (record["iteration"] for record in runs[run].records), values, colour, dash)

    def gap(run: str, record: Mapping[str, float]) -> float:
        own = 1 - best_bound / (record["objective"] or math.inf) if run == "paper" else record["gap"]
        return max(own, TOLERANCE / 10)  # zero has no place on a logarithmic axis

    best_bound, last = bound.latest.lower_bound, max(1, *(run.latest.iteration for run in runs.values()))
    lower = history_line(bound.records, "lower_bound")
    if "certified" not in runs or len(bound.records) == 1:
        lower |= {"x": [0, last], "y": [best_bound] * 2}
    if list(runs) == ["certified"]:
        objectives = [history_line(runs["certified"].records, "objective")]
    else:
        objectives = [run_line(run, (record["objective"] for record in runs[run].records)) for run in runs]
    gaps = [run_line(run, (gap(run, record) for record in runs[run].records)) for run in runs if run != "pinned"]
    target = line("target", [0, last], [TOLERANCE] * 2, GREY, "dot")
    terms = [history_line(runs[shown].records, term) for term in TERMS]
    x = {**AXES["x"], "range": [0, last]}
    return {
        "objective": {"x": x, "y": AXES["y"], "lines": [*objectives, lower]},
        "gap": {"x": x, "y": {"title": "Gap to the bound", "log": True}, "lines": [*gaps, target]},
        "terms": {"x": x, "y": {"title": "Term's value"}, "lines": terms},
    }
