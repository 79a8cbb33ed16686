"""Rows under the numbers that they have in the user's file."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.schema.roles import DATE
from trisjfsc.data.spelling import as_text, distinct_names, without_midnight

MOST_NAMED = 5


def row_places(data: Dataset) -> pd.DataFrame:
    """Each row's "Line", "Row" or "Record" in its file; and before it the "File", if there are several."""
    places = pd.DataFrame({data.row_unit.capitalize(): data.file_rows})
    if data.provenance and len(data.provenance.parts) > 1:
        places.insert(0, "File", data.provenance.first_places()[0])
    return places


def named_rows(data: Dataset, rows: Ints) -> str:
    """As in "lines 4, 9 of train.csv; line 2 of test.csv and 12 more"."""
    places = row_places(data).iloc[rows[:MOST_NAMED]]
    files = " of " + places["File"] if "File" in places else np.full(len(places), "")
    named = (
        f"{data.row_unit}{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}{file}"
        for file, numbers in places.iloc[:, -1].groupby(files, sort=False)
    )
    return "; ".join(named) + (f" and {len(rows) - MOST_NAMED:,} more" if len(rows) > MOST_NAMED else "")


def rows_table(
    data: Dataset, rows: Ints, columns: Sequence[str], details: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    """Some cells as they were read, indexed by `row_places`. ``details`` are further columns, which stand first."""
    frame = data.frame.iloc[rows][list(columns)]
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))  # without the other rows' categories
    for name in (name for name, role in data.roles.items() if role == DATE and name in frame):
        frame[name] = list(map(without_midnight, as_text(frame[name])))
    places, details = row_places(data).iloc[rows], details or {}
    titles = distinct_names([*columns, *details, *places])[len(columns) :]
    for place, cells in enumerate(details.values()):
        frame.insert(place, titles[place], cells)
    return frame.set_index(
        [places[name].rename(title) for name, title in zip(places, titles[len(details) :], strict=True)]
    )
