"""The annotations of "CVAT for images 1.1": a row for each picture, and a column for each label that is a tag."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.grid import Grid, Span, spliced
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.roles import PICTURE
from trisjfsc.data.spelling import counted, distinct_names
from trisjfsc.data.table import Part, Table

_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<annotations>")
_ONE_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")


@dataclass
class _Picture:
    name: str
    opening: Span  # of its start tag, in bytes
    tags: list[tuple[str, Span]] = field(default_factory=list)


class _Annotations:
    """expat tells where each element stands, so that a correction leaves all other bytes as they are."""

    def __init__(self, name: str, content: bytes) -> None:
        self.pictures: list[_Picture] = []
        self.declared: list[dict[str, str]] = []  # the fields of each label
        self.n_shapes, self._content = 0, content
        self._open: list[tuple[str, dict[str, str], Span]] = []
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(content, True)  # _START leaves no room for a DTD, and so for entities
        except (expat.ExpatError, LookupError, ValueError):
            raise DataError(
                f"{name}, line {parser.CurrentLineNumber}: this is not well-formed XML. Export it again."
            ) from None

    @property
    def labels(self) -> list[str]:
        tags = [each["name"] for each in self.declared if each.get("type") == "tag" and each.get("name")]
        used = dict.fromkeys(label for picture in self.pictures for label, _ in picture.tags if label)
        known = [each.get("name", "") for each in self.declared]
        return [label for label in dict.fromkeys([*known, *used]) if label in used or label in tags]

    def _tag_here(self) -> Span:
        found = _ONE_TAG.match(self._content, self._parser.CurrentByteIndex)
        return found.span() if found else (0, 0)

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        self._open.append((element, attributes, span := self._tag_here()))
        if element == "image" and len(self._open) == 2:
            subset, name = attributes.get("subset"), attributes.get("name", "")
            self.pictures.append(_Picture(f"{subset}/{name}" if subset else name, span))
        elif element == "label":
            self.declared.append({})

    def _text(self, text: str) -> None:
        if len(self._open) > 1 and self._open[-2][0] == "label":
            self.declared[-1][self._open[-1][0]] = text

    def _end(self, element: str) -> None:
        _, attributes, (start, end) = self._open.pop()
        if len(self._open) != 2 or self._open[1][0] != "image":
            return
        if element == "tag":
            end = end if self._content[start:end].endswith(b"/>") else self._tag_here()[1]
            self.pictures[-1].tags.append((attributes.get("label", ""), (start, end)))
        else:
            self.n_shapes += 1


def _read(file: Input) -> list[Table]:
    found = _Annotations(file.name, file.content)
    if not any(picture.tags for picture in found.pictures):
        raise DataError(
            f"{file.name} has no picture with a tag; boxes and other shapes are not read. Tag the pictures, and export "
            'them as "CVAT for images 1.1".'
        )
    places = {label: place for place, label in enumerate(found.labels)}
    check_shape(file.name, len(found.pictures), len(places) + 1)
    Y = np.zeros((len(found.pictures), len(places)))
    for row, picture in zip(Y, found.pictures, strict=True):
        row[[places[label] for label, _ in picture.tags if label]] = 1
    *labels, column = distinct_names([*places, "picture"])
    frame = pd.DataFrame(Y, columns=labels)
    frame.insert(0, column, pd.Categorical([picture.name for picture in found.pictures]))
    notes = [f"Only tags are read, and not the {counted(found.n_shapes, 'shape')}."] if found.n_shapes else []
    part = Part(file.name, np.arange(1, len(Y) + 1), "record")
    return [Table(frame, (part,), notes, labels=labels, roles={column: PICTURE})]


class CvatGrid(Grid):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        found = _Annotations(part.name, self.source.content)
        self._pictures, self._labels = found.pictures, dict(zip(part.columns[1:], found.labels, strict=True))

    def get(self, line: int, column: str) -> str:
        picture = self._pictures[line - 1]
        return str(int(self._labels[column] in dict(picture.tags))) if column in self._labels else picture.name

    def applied_to(self, content: bytes) -> bytes:
        text, edits = content.decode("latin-1"), list[tuple[Span, str]]()  # a letter a byte, as the spans count
        indent = "\r\n    " if "\r\n" in text else "\n    "
        for line, cells in self.cells.items():
            if not set(cells.values()) <= {"0", "1"}:
                raise DataError(f"{self.place(line)}: CVAT cannot say that a tag is unknown. Decide it.")
            picture, wanted = self._pictures[line - 1], {self._labels[name]: cell for name, cell in cells.items()}
            for label, (start, end) in picture.tags:
                if wanted.get(label) == "0":
                    edits.append(((len(text[picture.opening[1] : start].rstrip()) + picture.opening[1], end), ""))
            added = (label for label, cell in wanted.items() if cell == "1")
            new = "".join(f'{indent}<tag label={quoteattr(label)} source="manual"></tag>' for label in added)
            new, end = new.encode("ascii", "xmlcharrefreplace").decode(), picture.opening[1]
            is_empty = text[end - 2] == "/"
            edits.append(((end - 2, end), f">{new}</image>") if is_empty else ((end - 1, end), f">{new}"))
        return spliced(text, edits).encode("latin-1")


FORMAT = Format("cvat", lambda file: bool(_START.match(file.content)), _read, CvatGrid)
