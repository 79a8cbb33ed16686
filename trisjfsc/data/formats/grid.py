"""A format's writer: the cells of a file as text, by line and column, and the file with some of them changed."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from itertools import islice
from typing import TypeAlias

from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import quoted
from trisjfsc.data.table import Part

Span: TypeAlias = tuple[int, int]

_LINE_END = re.compile(r"\r+\n|\r|\n")  # as the readers count lines
_MARKED_ENCODINGS = ("utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be")  # plain "utf_16" would lose the byte order


class Grid(ABC):
    """Collects changes to a part. Lines are numbered as in ``Part.lines``, and `get` sees none of the changes."""

    def __init__(self, part: Part) -> None:
        if part.source is None:
            raise DataError(f"{part.name} came from no file, so none can be corrected.")
        self.part, self.source = part, part.source
        self.positions = {name: place for place, name in enumerate(part.columns)}
        self.cells = defaultdict[int, dict[str, str]](dict)
        self.copies = defaultdict[int, list[dict[str, str]]](list)
        self.deleted: set[int] = set()

    @abstractmethod
    def get(self, line: int, column: str) -> str:
        """A cell as it is read, without its quotes."""

    @abstractmethod
    def applied_to(self, content: bytes) -> bytes:
        """The file with the changes. It may already have those of another part."""

    def has_column(self, column: str) -> bool:
        return column in self.positions

    def set(self, line: int, column: str, text: str) -> None:
        if text != self.get(line, column):
            self.cells[line][column] = text

    def copy_row(self, line: int, column: str, text: str) -> None:
        """Add a row like this one, with another text in one column."""
        self.copies[line].append({column: text})

    def delete_row(self, line: int, column: str, blank: str) -> None:
        """Remove a row. A format whose rows cannot move writes ``blank`` in the column instead."""
        self.deleted.add(line)

    @property
    def is_changed(self) -> bool:
        return bool(self.changed_lines)

    @property
    def changed_lines(self) -> list[int]:
        return sorted({*self.cells, *self.copies, *self.deleted})

    def versions(self, line: int) -> list[dict[str, str]]:
        """The changed cells of each row that takes the place of this one."""
        own = [] if line in self.deleted else [self.cells.get(line, {})]
        return own + self.copies.get(line, [])

    def filled_lines(self, column: str) -> list[int]:
        """The first lines that have something in a column."""
        return list(islice((line for line in map(int, self.part.lines) if self.get(line, column)), 100))

    def place(self, line: int) -> str:
        return f"{self.part.name}, {self.part.unit} {line}"


class GridView(Grid):
    """Another grid's cells in another arrangement. Changes end up in that one."""

    def __init__(self, outer: Grid) -> None:
        super().__init__(outer.part)
        self.outer = outer

    def applied_to(self, content: bytes) -> bytes:
        return self.outer.applied_to(content)


class TextGrid(Grid):
    """A text file, decoded so that it encodes to the same bytes, with its byte order mark and its line ends."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        content = self.source.content
        marked = next((name for name in _MARKED_ENCODINGS if content.startswith("\ufeff".encode(name))), None)
        self.text, self.encoding = (content.decode(marked), marked) if marked else self.source.decoded()
        ends = [match.span() for match in _LINE_END.finditer(self.text)]
        self.starts = [int(self.text.startswith("\ufeff")), *(end for _, end in ends)]
        self.ends = [*(start for start, _ in ends), len(self.text.rstrip("\0\x1a"))]
        self.line_end = self.text[slice(*ends[0])] if ends else "\n"

    def span(self, line: int) -> Span:
        """Where a row stands, without its line end."""
        return self.starts[line - 1], self.ends[line - 1]

    def row(self, line: int) -> str:
        return self.text[slice(*self.span(line))]

    @abstractmethod
    def written(self, line: int, cells: dict[str, str]) -> str:
        """A row with some other cells."""

    def gap(self, line: int) -> Span:
        """What parts a row from the one before it, or else from the next."""
        start, end = self.span(line)
        return (self.ends[line - 2], start) if line > 1 else (end, self.starts[min(line, len(self.starts) - 1)])

    def edits(self) -> list[tuple[Span, str]]:
        edits = []
        for line in self.changed_lines:
            rows = [self.written(line, cells) for cells in self.versions(line)]
            span, gap = self.span(line), self.gap(line)
            whole = span if rows else (min(*span, *gap), max(*span, *gap))
            edits.append((whole, (self.text[slice(*gap)] or self.line_end).join(rows)))
        return edits

    def applied_to(self, content: bytes) -> bytes:
        try:
            return spliced(self.text, self.edits()).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise DataError(
                f"{self.part.name}: its encoding has no {quoted(error.object[error.start : error.end])}, which a "
                "correction needs. Save it as UTF-8."
            ) from None


def spliced(text: str, edits: list[tuple[Span, str]]) -> str:
    """The text with some spans replaced."""
    pieces, at = [], 0
    for (start, end), new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[at:start], new]
        at = max(at, end)
    return "".join([*pieces, text[at:]])
