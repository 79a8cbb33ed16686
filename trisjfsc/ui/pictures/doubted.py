"""The picture on a card of Suspect rows, with the map of its doubted tag."""

from collections.abc import Mapping
from typing import Any

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.spelling import quoted
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.frames.pictures import map_json
from trisjfsc.review.tag_map import tag_map
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.pictures.viewer import Viewer, answered

MOST_ROWS = 12


class DoubtedPictures:
    """Has a channel of its own, so that no key press waits for the encoder. ``Y`` is what was audited."""

    def __init__(self, data: Dataset, Y: Floats) -> None:
        self._data, self._Y, self._viewer = data, Y, Viewer(data)

    def __call__(self, request: Mapping[str, Any]) -> Json:
        """The request's "rows" are the card's own, and then its similar ones."""
        rows, label = request.get("rows"), request.get("label")
        if not (isinstance(rows, list) and 0 < len(rows) <= MOST_ROWS and _are_places(rows, len(self._Y))):
            raise BadRequestError("The request has no possible rows.")
        if label is not None and not _are_places([label], self._Y.shape[1]):
            raise BadRequestError("The request has no possible label.")

        def steps(answer: Json) -> None:
            answer["urls"] = self._viewer.urls(rows)
            if label is not None:
                values = tag_map(self._data, self._Y[:, label], rows[0], self._viewer.patches(rows[:1]))
                name = quoted(self._data.label_names[label])
                text = f"Where a linear model of the other pictures sees {name}. The audit weighs more than this."
                answer |= {"map": map_json(values), "text": text}

        return answered(steps)


def _are_places(values: list[object], count: int) -> bool:
    return all(type(value) is int and 0 <= value < count for value in values)
