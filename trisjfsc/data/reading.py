"""How each feature column was read, so that new rows are read in the same way and never guessed anew."""

import json
from dataclasses import astuple, dataclass, field
from typing import Self

import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import quoted

NUMBERS, TEXTS, VECTORS = "numbers", "texts", "vectors"
_MARKS = {".": "a decimal point", ",": "a decimal comma"}


@dataclass(frozen=True)
class ColumnReading:
    kind: str = NUMBERS
    decimal_mark: str = "."
    unit: str = ""
    is_guess: bool = False  # the cells, such as 3.200, would give other numbers under the other mark
    size: int = 1  # of a vector


@dataclass(frozen=True)
class Reading:
    """The reading of each feature column of a file, by name; and the key, if rows were merged by one."""

    columns: dict[str, ColumnReading] = field(default_factory=dict)
    key: str | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self | None:
        """The reading that `load` or `read_frame` left in a frame. None for any other frame."""
        return cls.from_json(frame.attrs["reading"]) if "reading" in frame.attrs else None

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The reading that `to_json` wrote. Raises DataError for any other text."""
        damaged = DataError("The record of how the training file was read is damaged. Save the model again.")
        try:
            state = json.loads(text)
            columns = {
                name: ColumnReading(str(kind), str(mark), str(unit), bool(is_guess), *map(int, size))
                for name, (kind, mark, unit, is_guess, *size) in state["columns"].items()
            }
            key = None if state["key"] is None else str(state["key"])
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise damaged from error
        if any(how.kind not in (NUMBERS, TEXTS, VECTORS) or how.decimal_mark not in _MARKS for how in columns.values()):
            raise damaged
        return cls(columns, key)

    def to_json(self) -> str:
        states = {how: astuple(how) for how in set(self.columns.values())}
        return json.dumps({"columns": {name: states[how] for name, how in self.columns.items()}, "key": self.key})

    def mark(self, frame: pd.DataFrame) -> None:
        frame.attrs["reading"] = self.to_json()  # as one string, because pandas copies attrs deeply at every step

    def check(self, frame: pd.DataFrame) -> None:
        """Refuse new rows whose numbers were read with another unit, or under a guess at another decimal mark."""
        if (other := self.of(frame)) is None:
            return
        for name, new in other.columns.items():
            old = self.columns.get(name)
            if old is None or (old.kind, new.kind) != (NUMBERS, NUMBERS):
                continue
            if new.unit and new.unit != old.unit:
                raise unit_error(f"Column {quoted(name)}", new.unit, old.unit)
            if new.is_guess and new.decimal_mark != old.decimal_mark:
                raise DataError(
                    f"Column {quoted(name)} had {_MARKS[old.decimal_mark]} in training, but these rows were read "
                    f"with {_MARKS[new.decimal_mark]}. Read them with read_frame(file, like=...), giving the "
                    "model's or the data set's reading."
                )


def unit_error(column: str, unit: str, trained_unit: str) -> DataError:
    trained = f"in {quoted(trained_unit)}" if trained_unit else "without a unit"
    return DataError(f"{column} is in {quoted(unit)}, but it was {trained} in training. Write it {trained}.")
