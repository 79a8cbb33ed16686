"""Explore's strip of pictures with their shared and specific maps, and the patches that name its heatmaps' rows."""

from functools import cached_property, partial

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.data.pictures.maps import PictureMaps
from trisjfsc.evaluation.trial import CLEAN, Subset
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.frames.pictures import feature_patches, shown_pictures, strip_maps
from trisjfsc.model import Iterate
from trisjfsc.ui.pictures.viewer import Viewer, answered
from trisjfsc.ui.workspace import Workspace

N_SHOWN, N_UNTAGGED = 8, 3
N_SEARCHED = 32  # pictures, for the patches that raise a feature most. Each takes as long as to embed it.
MOST_CANDIDATES = 5000


class Strip:
    """Shows held-out pictures, drawn at random. Noise and the sliders change only the weights, so not their patches."""

    def __init__(self, space: Workspace, subset: Subset) -> None:
        self._data, self._trial, self._subset = space.sample, space.but(noise=CLEAN).trial, subset
        self._viewer, self._rng = Viewer(self._data), partial(np.random.default_rng, space.settings.seed)
        self._mapped: tuple[int, PictureMaps] | None = None  # the label last asked for

    def pictures(self, label: int) -> Json:
        """The pictures come first. Once the answer is "mapped", so is each frame."""
        rows = self._rows_for(label)

        def steps(answer: Json) -> None:
            urls, names = self._viewer.urls(rows), self._viewer.names(rows)
            answer["pictures"] = shown_pictures(urls, names, self._data.Y[rows, label])
            self._mapped = label, self._maps(rows)
            answer |= {"mapped": True, "text": f"These are {self._subset} pictures, which the model has not seen."}

        return answered(steps)

    def maps(self, label: int, fit: Iterate) -> Json | None:
        mapped, maps = self._mapped or (None, None)
        return strip_maps(maps, fit, label, self._average) if maps and mapped == label else None

    def feature_patches(self) -> Json:
        rows = self._searched_rows

        def steps(answer: Json) -> None:
            urls, places = self._viewer.urls(rows), feature_patches(self._maps(rows))
            text = f"A row's patches are those that raise its feature most, among {len(rows)} pictures."
            answer |= {"urls": urls, "places": places, "text": text}

        return answered(steps)

    def _rows_for(self, label: int) -> list[int]:
        order = self._rng().permutation(self._trial.test_rows[self._trial.half(self._subset)])
        is_tagged = self._data.Y[order, label] == 1
        tagged = order[is_tagged][: N_SHOWN - min(N_UNTAGGED, (~is_tagged).sum())]
        return [*tagged.tolist(), *order[~is_tagged].tolist()][:N_SHOWN]

    def _maps(self, rows: list[int]) -> PictureMaps:
        return self._viewer.patches(rows).prepared(self._trial.preparation, self._data.features.iloc[rows])

    @cached_property
    def _searched_rows(self) -> list[int]:
        """Training pictures, each chosen to add most to the features' highest values among those before it."""
        is_own = np.array(self._trial.preparation.encoding_.feature_columns) == self._viewer.column
        X = self._trial.X_train[:MOST_CANDIDATES, is_own]
        highest, chosen = X.min(axis=0), []
        for _ in range(N_SEARCHED):
            chosen.append(np.maximum(X, highest).sum(axis=1).argmax())
            highest = np.maximum(highest, X[chosen[-1]])
        return self._trial.train_rows[np.unique(chosen)].tolist()

    @cached_property
    def _average(self) -> Floats:
        return self._trial.X_train.mean(axis=0)
