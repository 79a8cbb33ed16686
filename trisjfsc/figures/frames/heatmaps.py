"""The heatmaps of W and M, as assets/scripts/heatmap.js takes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.spelling import counted
from trisjfsc.figures.frames.charts import Json
from trisjfsc.figures.names import short_names
from trisjfsc.figures.theme import EMPTY, GREEN, SIGNED
from trisjfsc.figures.weights import FEATURES_A_PAGE, LABELS_A_PAGE, Window, colour_limit, label_page
from trisjfsc.selection.weights import planted_f1

FEATURE_WIDTH, LABEL_WIDTH = 32, 15
PALETTE = {"signed": [colour for _, colour in SIGNED], "empty": EMPTY, "planted": GREEN}


@dataclass(frozen=True, eq=False)
class Names:
    features: list[str]
    labels: list[str]

    @cached_property
    def short(self) -> dict[str, list[str]]:
        return {"features": short_names(self.features, FEATURE_WIDTH), "labels": short_names(self.labels, LABEL_WIDTH)}

    def of(self, axis: str, places: Ints) -> list[Json]:
        """Some of the "features" or "labels"."""
        return [{"id": at, "name": getattr(self, axis)[at], "short": self.short[axis][at]} for at in places.tolist()]


@dataclass(frozen=True, eq=False)
class HeatmapLayout:
    """Which cells the heatmaps show, and the end of their colour scale. It holds still during a drag."""

    windows: dict[str, Window]
    limit: float

    @classmethod
    def strongest(
        cls,
        W: Floats,
        M: Floats,
        pages: tuple[int, int] = (0, 0),
        planted: Mapping[str, Bools] | None = None,
        promise: Floats | None = None,
    ) -> Self:
        """A page of features and one of labels. Unselected features follow in the order of their ``promise`` (d,)."""
        labels = label_page(W + M, pages[1])
        windows = {
            name: Window.strongest(weights, labels, pages[0], (planted or {}).get(name), promise)
            for name, weights in {"W": W, "M": M}.items()
        }
        return cls(windows, colour_limit(W, M))

    @classmethod
    def from_json(cls, held: Any, n_features: int, n_labels: int) -> Self:
        """What `to_json` gave, back from a browser. Raises ValueError if it is anything else."""

        def places(name: str, count: int, most: int) -> Ints:
            given = held.get(name)
            if not (isinstance(given, list) and 0 < len(given) <= most):
                raise ValueError(f"The layout's {name} must be a list of at most {most} places.")
            if not all(type(place) is int and 0 <= place < count for place in given):
                raise ValueError(f"The layout's {name} has a place that the data has not.")
            return np.array(given)

        if not (isinstance(held, dict) and type(held.get("limit")) in (int, float) and 0 < held["limit"] < 1e300):
            raise ValueError("The layout needs a positive limit.")
        labels = places("labels", n_labels, LABELS_A_PAGE)
        return cls({name: Window(places(name, n_features, FEATURES_A_PAGE), labels) for name in "WM"}, held["limit"])

    def to_json(self) -> Json:
        features = {name: window.features.tolist() for name, window in self.windows.items()}
        return features | {"labels": self.windows["W"].labels.tolist(), "limit": self.limit}


def heatmaps(
    W: Floats, M: Floats, layout: HeatmapLayout, names: Names, planted: Mapping[str, Bools] | None = None
) -> Json:
    """For "W" and "M": the title, the names, and both matrices' cells in that one's window."""

    def heatmap(name: str, weights: Floats, marks: Bools | None) -> Json:
        window = layout.windows[name]
        return {
            "name": name,
            "title": f"{'Shared' if name == 'W' else 'Specific'} features {name}",
            "count": _count(name, weights, window, marks),
            "features": names.of("features", window.features),
            "labels": names.of("labels", window.labels),
            "W": window.of(W).tolist(),
            "M": window.of(M).tolist(),
            "planted": None if marks is None else window.of(marks).tolist(),
            "limit": layout.limit,
        }

    return {name: heatmap(name, weights, (planted or {}).get(name)) for name, weights in {"W": W, "M": M}.items()}


def _count(name: str, weights: Floats, window: Window, planted: Bools | None) -> str:
    total, drawn = (
        int(np.count_nonzero(each.any(axis=1) if name == "W" else each)) for each in (weights, window.of(weights))
    )
    part = f" ({drawn:,} drawn)" * (drawn < total)
    count = (
        f"{total:,} of {len(weights):,} selected{part}"
        if name == "W"
        else f"{counted(total, 'cell')}{part}, in {counted(int(weights.any(axis=1).sum()), 'feature')}"
    )
    return count if planted is None else f"{count}; F1 {planted_f1(weights, planted):.2f} against the planted"
