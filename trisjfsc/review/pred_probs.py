"""Out-of-sample probabilities from the user's own model: checking them, and reading them from a file."""

import io
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trisjfsc.data import DataError, Dataset, Source, read_frame
from trisjfsc.data.arrays import Floats
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.schema.roles import naming_column
from trisjfsc.data.spelling import as_text, counted, listing, number_text, quoted, spelling_key

ROUNDING = 1e-6  # single precision may pass 0 or 1 by this much


def checked_probabilities(
    values: pd.DataFrame | ArrayLike, shape: tuple[int, ...], names: Sequence[str] | None, what: str = "pred_probs"
) -> Floats:
    """The probabilities (n, c) in the labels' order. A frame's columns are matched to the labels' ``names``, if any."""
    if isinstance(values, pd.DataFrame) and names and not isinstance(values.columns, pd.RangeIndex):
        values = values.iloc[:, _places(list(map(str, values.columns)), names, what)]
    try:
        table = np.asarray(dense(values), dtype=float)
    except (TypeError, ValueError):
        raise DataError(f"{what} must be a table of numbers from 0 to 1, with a column for each label.") from None
    if table.shape == (*shape[::-1], 2):  # as scikit-learn's multi-output classifiers give them
        table = table[..., 1].T
    table = table[:, None] if table.ndim == 1 else table
    if table.shape != shape:
        raise DataError(
            f"{what} has the shape {table.shape}, but the labels have {counted(shape[0], 'row')} and "
            f"{counted(shape[1], 'column')}. Give one probability for each, in the same order."
        )
    if not (fits := (table >= -ROUNDING) & (table <= 1 + ROUNDING)).all():
        row, label = np.argwhere(~fits)[0]
        held = "no number" if np.isnan(table[row, label]) else number_text(table[row, label])
        raise DataError(
            f"{what} holds {held} for {quoted(names[label]) if names else f'label {label + 1}'} in its row {row + 1}. "
            "Give probabilities from 0 to 1, not scores, log-odds or percentages."
        )
    return table.clip(0, 1)


def read_probabilities(source: Source, data: Dataset) -> Floats:
    """From a table with a column named for each label, or a NumPy array. The data's ID column, if there, joins them."""
    if source.name.lower().endswith(".npy"):
        try:
            array = np.load(io.BytesIO(source.content), allow_pickle=False)
        except (EOFError, MemoryError, ValueError):
            raise DataError(f"{source.name} is not an array of numbers. Save it with numpy.save, or as CSV.") from None
        if data.tail and array.shape[1:] == data.tail.in_use.shape:
            array = array[:, data.tail.in_use]
        return checked_probabilities(array, data.Y.shape, data.label_names, source.name)
    frame, key = read_frame(source), naming_column(data.roles)
    if data.ids is not None and key in frame and len(set(data.ids)) == len(data.ids):
        rows = {name: row for row, name in enumerate(as_text(frame[key]))}
        if absent := [name for name in data.ids if name not in rows]:
            raise DataError(f"{source.name} has no row for {listing(absent)} of {quoted(key)}. Give one for each row.")
        frame = frame.iloc[[rows[name] for name in data.ids]]
    return checked_probabilities(frame, data.Y.shape, data.label_names, source.name)


def _places(columns: list[str], names: Sequence[str], what: str) -> list[int]:
    """Each label's column, perhaps in another letter case."""
    exact, alike = ({key(name): place for place, name in enumerate(columns)} for key in (str, spelling_key))
    places = {name: exact.get(name, alike.get(spelling_key(name), -1)) for name in names}
    if absent := [name for name, place in places.items() if place < 0]:
        raise DataError(f"{what} has no column for {listing(absent)}. Its columns are {listing(columns)}.")
    return list(places.values())
