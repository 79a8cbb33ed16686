"""Heatmaps of the weights W and M, a readable window at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import plotly.graph_objects as go

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.figures.theme import EMPTY, SIGNED, figure, named_axis, plain

FEATURES_A_PAGE = 18
LABELS_A_PAGE = 20
HEIGHT = 360


@dataclass(frozen=True, eq=False)
class Window:
    """The features and labels that a heatmap shows, by index."""

    features: Ints
    labels: Ints

    @classmethod
    def strongest(
        cls, weights: Floats, labels: Ints, page: int = 0, planted: Bools | None = None, promise: Floats | None = None
    ) -> Self:
        """A page of features, strongest first. Of the unselected, missed planted ones lead, then the promising."""
        strength = np.linalg.norm(weights[:, labels], axis=1)
        unplanted = np.ones(len(weights)) if planted is None else ~planted.any(axis=1)
        order = np.lexsort((np.zeros(len(weights)) if promise is None else -promise, unplanted, -strength))
        return cls(order[page * FEATURES_A_PAGE : (page + 1) * FEATURES_A_PAGE], labels)

    def of(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[np.ix_(self.features, self.labels)]


def label_page(weights: Floats, page: int = 0) -> Ints:
    """All labels in their own order if they fit; else a page of them, strongest first."""
    if weights.shape[1] <= LABELS_A_PAGE:
        return np.arange(weights.shape[1])
    order = np.argsort(-np.linalg.norm(weights, axis=0), kind="stable")
    return order[page * LABELS_A_PAGE : (page + 1) * LABELS_A_PAGE]


def colour_limit(*matrices: Floats) -> float:
    """The end of a colour scale that all the matrices can share."""
    return max(float(np.abs(matrix).max(initial=0)) for matrix in matrices) or 1.0


def signed_cells(values: Floats, limit: float, title: str = "Weight") -> go.Heatmap:
    """Cells coloured by sign and size. Exact zeros are left open, and show the plot's background."""
    return go.Heatmap(
        z=np.where(values == 0, np.nan, values).astype(np.float32),
        zmin=-limit,
        zmax=limit,
        colorscale=SIGNED,
        colorbar={"thickness": 9, "title": {"text": title, "side": "right"}, "xpad": 4},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )


def weight_figure(
    weights: Floats,
    window: Window,
    feature_names: Sequence[str],
    label_names: Sequence[str],
    limit: float,
    title: str = "Weight",
) -> go.Figure:
    """A window on a d × c matrix. A click on a cell returns its feature and label index as custom data."""
    shown = window.of(weights)
    rows, columns = np.indices(shown.shape).reshape(2, -1)
    cells = list(zip(window.features[rows].tolist(), window.labels[columns].tolist(), strict=True))
    # A heatmap takes no clicks, so each cell gets an invisible marker.
    hidden = {"marker": {"opacity": 0}}
    targets = go.Scatter(
        x=columns,
        y=rows,
        customdata=[{"feature": i, "label": j} for i, j in cells],
        hovertext=[f"{plain(feature_names[i])}<br>{plain(label_names[j])}: {weights[i, j]:.3g}" for i, j in cells],
        hoverinfo="text",
        mode="markers",
        selected=hidden,
        unselected=hidden,
        **hidden,
    )
    return figure(
        [signed_cells(shown, limit, title), targets],
        "Label",
        "Feature",
        HEIGHT,
        xaxis=named_axis([label_names[j] for j in window.labels], width=16),
        yaxis=named_axis([feature_names[i] for i in window.features], downwards=True),
        plot_bgcolor=EMPTY,
        showlegend=False,
        hovermode="closest",
        hoverdistance=-1,
    )
