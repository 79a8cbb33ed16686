"""What a format is: a way to recognise a file, to read it, and to write changed cells back into it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part, Table


@dataclass(frozen=True)
class Wanted:
    """What the user's choices, or a given schema, ask of the readers."""

    sheet: str | None = None
    usual_sheet: str | None = None  # to take if the workbook has it, and none is chosen
    matrix: str | None = None  # of labels, in a MATLAB or NumPy file
    any_label_values: bool = False  # that matrix may hold other numbers than 0, 1 and -1
    columns: tuple[str, ...] = ()  # the header is the row with most of these; "column 1" and so on may mean none
    shapes: bool = True  # a header may take several rows
    may_be_numbers: Callable[[str], bool] = lambda _: False  # whether a column's text is not needed, by its name


@dataclass(frozen=True)
class Input:
    """An unpacked file that is being read."""

    source: Source
    wanted: Wanted = field(default_factory=Wanted)
    companions: tuple[Source, ...] = ()  # all that are read together, with this one

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def content(self) -> bytes:
        return self.source.content

    @cached_property
    def text(self) -> str:
        text = self.source.text().rstrip("\0\x1a")
        if not text or text.isspace():
            raise DataError(f"{self.name} is empty. Give a file with rows of data.")
        if places := [place for code in range(9) if (place := text.find(chr(code))) >= 0]:
            line = text.count("\n", 0, min(places)) + 1
            raise DataError(
                f"{self.name}, line {line}: there is a control character, so the file is damaged or is not text. "
                "Remove it, or save the table again."
            )
        return text

    def is_named(self, *endings: str) -> bool:
        return self.name.lower().endswith(endings)


@dataclass(frozen=True)
class Format:
    name: str  # as ``Part.format`` has it
    recognises: Callable[[Input], bool]
    read: Callable[[Input], list[Table]]  # a table for each part
    grid: Callable[[Part], Grid]
    is_text: bool = False


@contextmanager
def refused_if_damaged(message: str) -> Iterator[None]:
    """The libraries' parsers raise a dozen kinds of errors on damaged files, and warn of parts that are not read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except DataError:
        raise
    except Exception as error:
        raise DataError(message) from error
