"""The heatmaps of W and M as assets/scripts/heatmap.js takes them, and their layout on its way there and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.figures.charts.heatmaps import COLOURS, FEATURES_A_PAGE, LABELS_A_PAGE, TITLES, Layout
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.names import short_names
from trisjfsc.figures.theme import EMPTY, GREEN, SIGNED_RGBA

FEATURE_WIDTH, LABEL_WIDTH = 32, 15
PALETTE = {"signed": SIGNED_RGBA, "empty": EMPTY, "planted": GREEN, "reading": COLOURS}


@dataclass(frozen=True, eq=False)
class HeatmapFramer:
    """Makes the frames of one data set's heatmaps. ``planted`` marks the true cells of "W" and "M", if it has any."""

    feature_names: list[str]
    label_names: list[str]
    planted: Mapping[str, Bools] | None = None

    def frame(self, W: Floats, M: Floats, layout: Layout, clean: Mapping[str, Floats] | None = None) -> Json:
        """For "W" and "M": the title, the names, both matrices' cells in that one's rows, and the ``clean`` fit's."""
        frame = {}
        for name, heatmap in layout.heatmaps({"W": W, "M": M}, self.feature_names, self.label_names).items():
            planted = self.planted[name] if self.planted else None
            frame[name] = {
                "name": name,
                "title": TITLES[name],
                "count": heatmap.count(by_rows=name == "W", planted=planted),
                "features": [self._features[place] for place in heatmap.features],
                "labels": [self._labels[place] for place in heatmap.labels],
                "W": heatmap.shown_of(W).tolist(),
                "M": heatmap.shown_of(M).tolist(),
                "planted": None if planted is None else heatmap.shown_of(planted).tolist(),
                "clean": (heatmap.shown_of(clean[name]) != 0).tolist() if clean else None,
                "limit": heatmap.limit,
            }
        return frame

    def read_layout(self, held: Any) -> Layout:
        """What `layout_json` gave, back from a browser. Raises ValueError if it is anything else."""

        def places(name: str, count: int, most: int) -> Ints:
            given = held.get(name)
            if not (isinstance(given, list) and 0 < len(given) <= most):
                raise ValueError(f"The layout's {name} must be a list of at most {most} places.")
            if not all(type(place) is int and 0 <= place < count for place in given):
                raise ValueError(f"The layout's {name} has a place that the data has not.")
            return np.array(given)

        if not (isinstance(held, dict) and type(held.get("limit")) in (int, float) and 0 < held["limit"] < 1e300):
            raise ValueError("The layout needs a positive limit.")
        labels = places("labels", len(self.label_names), LABELS_A_PAGE)
        features = {name: places(name, len(self.feature_names), FEATURES_A_PAGE) for name in TITLES}
        return Layout(features, labels, held["limit"])

    @cached_property
    def _features(self) -> list[Json]:
        return _named(self.feature_names, FEATURE_WIDTH)

    @cached_property
    def _labels(self) -> list[Json]:
        return _named(self.label_names, LABEL_WIDTH)


def layout_json(layout: Layout) -> Json:
    features = {name: places.tolist() for name, places in layout.features.items()}
    return features | {"labels": layout.labels.tolist(), "limit": layout.limit}


def _named(names: list[str], width: int) -> list[Json]:
    return [{"id": at, "name": names[at], "short": short} for at, short in enumerate(short_names(names, width))]
