"""Labels that are fields of an object in a cell, such as "tags" in the column "meta"."""

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.grid import GridView, Span, spliced
from trisjfsc.data.spelling import quoted
from trisjfsc.review.corrected.cell_layout import bracketed, value_span


class NestedGrid(GridView):
    def get(self, line: int, column: str) -> str:
        name, path = self._split(column)
        return field_text(self.outer.get(line, name), path, lacking="")

    def applied_to(self, content: bytes) -> bytes:
        self.outer.deleted = self.deleted
        self.outer.cells.update({line: self._whole(line, cells) for line, cells in self.cells.items()})
        self.outer.copies.update(
            {line: [self._whole(line, each) for each in rows] for line, rows in self.copies.items()}
        )
        return self.outer.applied_to(content)

    def _split(self, column: str) -> tuple[str, str]:
        name = max((name for name in self.positions if f"{column}.".startswith(f"{name}.")), key=len, default="")
        if not name:
            raise DataError(f"{self.part.name}: {quoted(column)} is no column of the file, and cannot be rewritten.")
        return name, column[len(name) + 1 :]

    def _whole(self, line: int, cells: dict[str, str]) -> dict[str, str]:
        whole: dict[str, str] = {}
        for column, text in cells.items():
            name, path = self._split(column)
            old = whole.get(name, self.outer.get(line, name))
            if (span := field_span(old, path)) is None:
                raise DataError(f"{self.place(line)}: the object has no field {quoted(path)} to correct. Add it.")
            is_bare = path and old[span[0] - 1] not in "'\""
            whole[name] = spliced(old, [(span, "null" if is_bare and text in ("", "?") else text)])
        return whole


def field_text(text: str, path: str, lacking: str) -> str:
    value = text[slice(*span)] if (span := field_span(text, path)) else lacking
    return "" if value in ("null", "None") else value


def field_span(text: str, path: str) -> Span | None:
    """The value under keys joined by periods, without its quotes."""
    if not path:
        return (1, len(text) - 1) if text[:1] in ("'", '"') else (0, len(text))
    for start, end in next((each.spans for each in bracketed(text) if each.depth == 1), []):
        at = start + value_span(text[start:end])[0]
        key = text[start:at].strip("'\":=> \t\r\n")
        if f"{path}.".startswith(f"{key}.") and (span := field_span(text[at:end], path[len(key) + 1 :])):
            return at + span[0], at + span[1]
    return None
