"""Rows as a person knows them: by their number in the file, their ID, and their own text and values."""

import csv
import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.schema.roles import CONSTANT, TEXT, WORD_ROLES, naming_column
from trisjfsc.data.spelling import as_text, number_text, shortened, without_midnight
from trisjfsc.data.table import Part
from trisjfsc.review.label_audit import LabelAudit, row_names

MOST_NAMED = 12  # labels in one cell of a table
GLIMPSE_LETTERS, NUMBER_LETTERS = 160, 11


class Rows:
    """The rows of a data set, by their places."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.names = data, row_names(data)
        parts, roles = data.provenance.parts if data.provenance else (), data.roles
        self._names = self.names.to_dict("list")
        self._units = {part.name: part.unit for part in parts}
        self._sheet_rows = {part.name: _sheet_rows(part) for part in parts}
        self._only_part = parts[0].name if parts else ""
        id_column = naming_column(roles)
        self._text_columns = [name for name, role in roles.items() if role in (*WORD_ROLES, TEXT)]
        others = [name for name in data.input_columns if name not in (id_column, *self._text_columns)]
        values = data.frame[[name for name in others if roles[name] != CONSTANT]]
        self._columns = values.columns
        is_number = np.array([kind.kind == "f" for kind in values.dtypes], dtype=bool)
        self._numbers = np.full(values.shape, np.nan)
        self._numbers[:, is_number] = values.loc[:, is_number].to_numpy(float)
        self._others = {int(at): as_text(values.iloc[:, at]) for at in np.flatnonzero(~is_number)}

    def title(self, row: int) -> str:
        """As in "Line 64", "Row 64" or "Record 64": what an editor or a spreadsheet shows."""
        return f"{self._units.get(self._part(row), 'row').capitalize()} {self._names['row'][row]}"

    def origin(self, row: int) -> str:
        """What else tells the row: its ID, its part, and its number in a spreadsheet where that is another."""
        line = self._names["row"][row]
        sheet_row = self._sheet_rows.get(self._part(row), {}).get(line, line)
        known = [str(self._names[key][row]) for key in ("id", "part") if key in self._names]
        if sheet_row != line:
            known.append(f"row {sheet_row} in a spreadsheet")
        return " · ".join(filter(None, known))

    def texts(self, row: int) -> dict[str, str]:
        """Its cells of free text, by column."""
        cells = {name: self.data.frame[name].iat[row] for name in self._text_columns}
        return {name: str(cell) for name, cell in cells.items() if pd.notna(cell) and cell != ""}

    def values(self, row: int, most: int, first: Sequence[str | None] = ()) -> tuple[dict[str, str], int]:
        """Its other cells that are not blank, and how many are left out. Where some are, zeros go first."""
        numbers, is_filled = self._numbers[row], ~np.isnan(self._numbers[row])
        is_filled[[at for at, texts in self._others.items() if texts[row]]] = True
        filled = np.flatnonzero(is_filled)
        is_zero = (numbers[filled] == 0) & (len(filled) > most)
        chosen = filled[np.lexsort((is_zero, ~self._columns[filled].isin(first)))][:most]
        cells = [self._others[at][row] if at in self._others else number_text(rounded(numbers[at])) for at in chosen]
        return dict(zip(self._columns[chosen], map(without_midnight, cells), strict=True)), len(filled) - len(chosen)

    def excerpt(self, row: int, first: Sequence[str | None] = ()) -> str:
        """The start of its text, or else a few values."""
        text = " ".join(self.texts(row).values())[: 2 * GLIMPSE_LETTERS]
        text = text or ", ".join(f"{name} {value}" for name, value in self.values(row, 6, first)[0].items())
        return shortened(" ".join(text.split()), GLIMPSE_LETTERS)

    def feature_table(self, audit: LabelAudit, injected: Bools) -> pd.DataFrame:
        """All rows, those with the oddest features first. The index holds their places."""
        table = self._headed(np.arange(len(audit.given))).assign(
            **{
                "Looks wrong": audit.odd_features,
                **({"Injected": injected} if injected.any() else {}),
                "Remoteness": audit.feature_suspicion.round(2),
                "Oddest feature": audit.oddest_feature,
                "Given labels": self._tags(audit.given),
            }
        )
        table = table.iloc[np.argsort(-audit.feature_suspicion, kind="stable")]
        table.insert(0, "Rank", np.arange(len(table)) + 1)
        return table

    def beside_similar(self, audit: LabelAudit, row: int) -> pd.DataFrame:
        """One row and then its similar rows, with their values of its oddest feature."""
        places = np.array([row, *(near for near in audit.similar_rows[row] if near >= 0)])
        first = [
            dict(zip(self.data.feature_names, self.data.feature_columns, strict=True)).get(audit.oddest_feature[row])
        ]
        shown = {"Values": [self.excerpt(place, first) for place in places], "Labels": self._tags(audit.given[places])}
        return self._headed(places).assign(**shown)

    def _headed(self, places: Ints) -> pd.DataFrame:
        return self.names.iloc[places].rename(columns=headings(self.data))

    def _tags(self, Y: Floats) -> list[str]:
        names = np.array(self.data.label_names)

        def listed(row: Floats) -> str:
            present, n_unknown = names[row == 1], np.isnan(row).sum()
            more = f" and {len(present) - MOST_NAMED} more" if len(present) > MOST_NAMED else ""
            unknown = f" ({n_unknown} unknown)" if n_unknown else ""
            return f"{', '.join(present[:MOST_NAMED]) or '(none)'}{more}{unknown}"

        return [listed(row) for row in Y]

    def _part(self, row: int) -> str:
        return self._names["part"][row] if "part" in self._names else self._only_part


def headings(data: Dataset) -> dict[str, str]:
    """The titles for the columns of `row_names`."""
    parts = data.provenance.parts if data.provenance else ()
    return {"part": "Part", "row": parts[0].unit.capitalize() if parts else "Row", "id": "ID"}


def rounded(number: float) -> float:
    """A number that a person may have typed stays. A longer one keeps its whole part, and at least four digits."""
    if len(number_text(number)) <= NUMBER_LETTERS:
        return number
    return round(number, 0) if abs(number) >= 1000 else float(f"{number:.4g}")


def _sheet_rows(part: Part) -> dict[int, int]:
    """A spreadsheet's number for the row that starts on each line, if cells of a CSV file span several lines."""
    if part.format != "csv" or not part.has_quotes or part.source is None or (np.diff(part.lines) == 1).all():
        return {}
    reader = csv.reader(io.StringIO(part.source.text()), delimiter=part.separator, skipinitialspace=True)
    starts = [1, *(reader.line_num + 1 for _ in reader)]
    return {line: number for number, line in enumerate(starts, start=1)}
