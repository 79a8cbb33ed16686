"""A solver's history: the objective with its lower bound, the gap, and the five terms."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.theme import ACCENT, GREY, RUN_LINES, TERMS, figure

HEIGHT = 190


def objective_figure(histories: Mapping[str, pd.DataFrame], certified: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The objective of each run ("certified", "paper" or "pinned"), and a certified run's lower bound."""
    traces = [_curve(history, "objective", run, RUN_LINES[run]) for run, history in histories.items()]
    if "certified" in histories:
        bound = certified.query("lower_bound > 0")
    else:
        bound = histories["paper"].assign(lower_bound=certified["lower_bound"].iloc[-1])
    traces.append(_curve(bound, "lower_bound", "lower bound", {"color": ACCENT, "dash": "dash"}))
    return _by_iteration(traces, "Objective", height, hovermode="x unified", yaxis_rangemode="tozero")


def gap_figure(
    histories: Mapping[str, pd.DataFrame], certified: pd.DataFrame, tol: float, height: int = HEIGHT
) -> go.Figure:
    """How far each solver's objective may lie above the optimum, by a certified run's lower bound."""
    traces = []
    for run, history in histories.items():
        gap = history["gap"] if run == "certified" else 1 - certified["lower_bound"].iloc[-1] / history["objective"]
        # A gap of zero has no place on a log axis.
        traces.append(_curve(history.assign(gap=gap.clip(lower=tol / 10)), "gap", run, RUN_LINES[run]))
    last = max(history["iteration"].iloc[-1] for history in histories.values())
    target = {"color": GREY, "dash": "dot", "width": 1}
    traces.append(go.Scatter(x=[0, max(last, 1)], y=[tol, tol], name="target", mode="lines", line=target))
    percent = {"type": "log", "tickformat": ".2~%", "dtick": 1}
    return _by_iteration(traces, "Gap to the bound", height, yaxis=percent)


def terms_figure(history: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The five terms that add up to the objective."""
    traces = [_curve(history, term, style.title, {"color": style.colour}) for term, style in TERMS.items()]
    return _by_iteration(traces, "Term's value", height, hovermode="x unified")


def _by_iteration(traces: list[go.Scatter], title: str, height: int, **layout: object) -> go.Figure:
    is_short = max(max(trace.x, default=0) for trace in traces) < 5  # plotly would tick fractions
    return figure(traces, "Iteration", title, height, **layout).update_xaxes(dtick=1 if is_short else None)


def _curve(history: pd.DataFrame, column: str, name: str, line: Mapping[str, object]) -> go.Scatter:
    mode = "lines" if len(history) > 2 else "lines+markers"
    return go.Scatter(x=history["iteration"], y=history[column], name=name, mode=mode, line=line)
