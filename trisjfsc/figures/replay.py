"""A finished solve, animated in the browser: the objective, with both heatmaps following."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from trisjfsc.evaluation.run import Run
from trisjfsc.figures.theme import ACCENT, EMPTY, GREY, named_axis
from trisjfsc.figures.weights import Window, colour_limit, label_page, signed_cells

FRAME_MILLISECONDS = 500


def replay_figure(run: Run, feature_names: Sequence[str], label_names: Sequence[str]) -> go.Figure:
    """One frame a snapshot. The heatmaps keep the final answer's features and colour scale throughout."""
    final, history = run.latest, run.history.set_index("iteration")["objective"]
    labels, limit = label_page(final.W, final.M), colour_limit(final.W, final.M)
    shared, specific = Window.strongest(final.W, labels), Window.strongest(final.M, labels)
    steps = [str(snapshot.iteration) for snapshot in run.snapshots]
    frames = [
        go.Frame(
            name=steps[place],
            traces=[1, 2, 3],
            data=[
                go.Scatter(x=[snapshot.iteration], y=[history[snapshot.iteration]]),
                signed_cells(shared.of(snapshot.W), limit).update(showscale=False),
                signed_cells(specific.of(snapshot.M), limit),
            ],
            layout={"updatemenus": [_buttons(steps, place)]},
        )
        for place, snapshot in enumerate(run.snapshots)
    ]
    titles = ["Objective", "Shared features W", "Specific features M"]
    panels = make_subplots(1, 3, subplot_titles=titles, column_widths=[0.7, 1, 1], horizontal_spacing=0.15)
    panels.add_scatter(x=history.index, y=history, mode="lines", line_color=ACCENT, row=1, col=1)
    for column, trace in enumerate(frames[-1].data, start=1):
        panels.add_trace(trace, row=1, col=column)
    panels.update_traces(mode="markers", marker={"size": 12, "color": ACCENT}, selector=1)
    panels.update_xaxes(title="Iteration", col=1).update_yaxes(title="Objective", col=1)
    for column, window in ((2, shared), (3, specific)):
        panels.update_xaxes(named_axis([label_names[j] for j in labels], 12), title="Label", col=column)
        features = named_axis([feature_names[i] for i in window.features], 16, downwards=True)
        panels.update_yaxes(features, title={"text": "Feature", "standoff": 2}, col=column)
    return panels.update(frames=frames).update_layout(
        height=520,
        margin={"l": 0, "r": 0, "t": 110, "b": 0},
        showlegend=False,
        plot_bgcolor=EMPTY,
        updatemenus=[_buttons(steps, len(steps) - 1)],
        sliders=[_slider(steps)],
    )


def _go_to(frames: Sequence[str | None], milliseconds: int = 0) -> dict[str, Any]:
    timing = {
        "mode": "immediate",
        "frame": {"duration": milliseconds, "redraw": True},
        "transition": {"duration": 0},
    }
    return {"method": "animate", "args": [list(frames), timing]}


def _buttons(steps: Sequence[str], place: int) -> dict[str, Any]:
    """Plotly has no "next frame", so every frame brings buttons that name its neighbours."""
    buttons = {
        "Play": _go_to(steps[place + 1 :] or steps, FRAME_MILLISECONDS),
        "Pause": _go_to([None]),
        "Back": _go_to([steps[max(place - 1, 0)]]),
        "Step": _go_to([steps[min(place + 1, len(steps) - 1)]]),
    }
    return {
        "type": "buttons",
        "direction": "right",
        "buttons": [{"label": label, **action} for label, action in buttons.items()],
        "showactive": False,
        "font": {"color": GREY},
        "x": 0,
        "xanchor": "left",
        "y": 1.12,
        "yanchor": "bottom",
    }


def _slider(steps: Sequence[str]) -> dict[str, Any]:
    return {
        "steps": [{"label": step, **_go_to([step])} for step in steps],
        "active": len(steps) - 1,
        "currentvalue": {"prefix": "Iteration "},
        "x": 0.35,
        "len": 0.65,
        "y": 1.08,
        "yanchor": "bottom",
        "pad": {"t": 0, "b": 0},
    }
