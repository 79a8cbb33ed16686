"""ARFF files with dense or sparse rows."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Question
from trisjfsc.data.formats.arff_header import QUOTED, Attribute, arff_quoted, read_header, split_values
from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.declared import with_commented_roles
from trisjfsc.data.formats.grid import TextGrid, spliced
from trisjfsc.data.formats.text import check_lines, numbered_lines
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.roles import DATE
from trisjfsc.data.spelling import UNKNOWN, column_names, counted, listing, plain, quoted, truth
from trisjfsc.data.steps import ROWS_READ, counting
from trisjfsc.data.table import Part, Table

_HEADER = re.compile(r"^[ \t]*@(relation|attribute)[ \t]", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(rf"""({QUOTED})|(?<=[\s}}'"])%.*""")
_LAST_COMMENT = re.compile(r"(?<=[\d?])%\s*[^\W\d][^'\"]*$")  # right after a number, where it is no percent sign
_WORD = re.compile(rf"(?:{QUOTED})(?![^\s,])|[^\s,]+")
_WEIGHT = re.compile(r"(?<=[,\s}])\{\s*[\d.eE+-]+\s*\}$")
_VALUE = re.compile(rf"(?:{QUOTED})(?![^\s,}}%])|[^\s,{{}}%]+")
_BETWEEN_COMMAS = re.compile(rf"(?:{QUOTED})(?![^\s,%])|[^\s,](?:[^,]*[^\s,])?")
_ENTRY = re.compile(rf"(\d+)(\s+)({QUOTED}|[^\s,}}]+)")
# A row up to its comment, its weight or its closing brace.
_BODY = re.compile(rf"\s*\{{?(?:{QUOTED}|(?!\s%|(?<=[\d?])%\s*[^\W\d]|[,\s]*\{{[\d.eE+\s-]+\}})[^}}])*")


class _Codes(dict[str, float]):
    """Numbers the values of an attribute that is not numeric."""

    def __init__(self, attribute: Attribute) -> None:
        super().__init__((value, code) for code, value in enumerate(attribute.values))
        self.is_open = attribute.kind != "nominal"
        self.similar = {plain(value): code for value, code in self.items()}

    def __missing__(self, value: str) -> float:
        self[value] = len(self) if self.is_open else self.similar[plain(value)]
        return self[value]


def _recognises(file: Input) -> bool:
    return file.is_named(".arff") or _has_header(file.text)


def _has_header(text: str) -> bool:
    return "@" in text and bool(_HEADER.search(text, 0, 1_000_000))


def _read(file: Input) -> list[Table]:
    name, text = file.name, file.text
    if not _has_header(text):
        raise DataError(f"{name} has no @relation or @attribute line. Add the header, or name it .csv.")
    check_lines(name, text, ",\t")
    lines = numbered_lines(text, comment="%")
    header = read_header(name, lines)
    attributes = header.attributes
    rows = []
    for row in lines:
        rows.append(row)
        check_shape(name, len(rows), 0)
    check_shape(name, len(rows), len(attributes))
    if not rows:
        raise DataError(f"{name} has no rows after @data. Check that the file is complete.")
    names, notes = column_names([attribute.name for attribute in attributes])
    codes = {place: _Codes(each) for place, each in enumerate(attributes) if each.kind != "numeric"}
    matrix, row_notes = _matrix(name, rows, attributes, codes)
    texts = {}
    for place, known in codes.items():
        values = list(known) if known.is_open else attributes[place].values
        column = np.nan_to_num(matrix[:, place], nan=-1).astype(int)
        if not known.is_open and _are_bits(values):
            matrix[:, place] = np.array([*values, "nan"], dtype=float)[column]
        else:
            texts[names[place]] = pd.Categorical.from_codes(column, values).remove_unused_categories()
    frame = pd.DataFrame(matrix, columns=names, copy=False)
    named = dict(zip(names, attributes, strict=True))
    table = Table(
        pd.concat([frame.drop(columns=list(texts)), pd.DataFrame(texts)], axis=1)[names] if texts else frame,
        (Part(name, np.array([number for number, _ in rows])),),
        notes=[*notes, *row_notes],
        labels=header.labels,
        relation=header.relation,
        nominal={column: attribute.values for column, attribute in named.items() if attribute.values},
        roles={column: DATE for column, attribute in named.items() if attribute.kind == "date"},
    )
    return [with_commented_roles(table, text)]


def _are_bits(values: list[str]) -> bool:
    spelled = set(map(plain, values))
    return spelled <= {"0", "1"} or spelled == {"-1", "1"}


def _matrix(
    name: str, rows: list[tuple[int, str]], attributes: list[Attribute], codes: dict[int, _Codes]
) -> tuple[Floats, list[str]]:
    """Numbers and codes. A cell that a sparse row omits is 0, which is the code of the first declared value."""
    converters: list[Callable[[str], float]] = [
        codes[place].__getitem__ if place in codes else float for place in range(len(attributes))
    ]
    matrix = np.zeros((len(rows), len(attributes)))
    matrix[:, [place for place in codes if codes[place].is_open]] = np.nan
    n_weighted = n_sparse = 0
    for row, (number, line) in counting(zip(matrix, rows, strict=True), ROWS_READ):
        line = _LAST_COMMENT.sub("", _COMMENT.sub(r"\1", line)).rstrip() if "%" in line else line
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line, n_weighted = line[: weight.start()], n_weighted + 1
        values = _values(f"{name}, line {number}", line.rstrip(", \t"), len(attributes))
        is_sparse = isinstance(values, dict)
        cells = values if isinstance(values, dict) else dict(enumerate(values))
        try:
            numbers = [np.nan if value is None else converters[at](value) for at, value in cells.items()]
        except (KeyError, ValueError):
            place = f"{name}, line {number}"
            numbers = [_cell(place, attributes[at], converters[at], value) for at, value in cells.items()]
        row[list(cells) if is_sparse else slice(None)] = numbers
        n_sparse += is_sparse
    notes = [f"The weights of {counted(n_weighted, 'row')} are ignored."] if n_weighted else []
    if n_sparse and (reversed_ := [each.name for each in attributes if each.values and truth(each.values[0])]):
        notes.append(
            Question(
                "A cell that a sparse row omits takes the first declared value, as in Weka, and that value "
                f"means yes in {listing(reversed_)}. If omitted cells mean no, declare the values as {{0,1}}."
            )
        )
    return matrix, notes


def _values(place: str, line: str, n_attributes: int) -> list[str | None] | dict[int, str | None]:
    if line.startswith("{"):
        line = re.sub(r",\s*\}$", "}", line)
        if "," not in line and len(words := _WORD.findall(line[1:-1])) % 2 == 0 and line.endswith("}"):
            line = f"{{{','.join(map(' '.join, zip(words[::2], words[1::2], strict=True)))}}}"
    elif line.count(",") < n_attributes - 1 or "'" in line or '"' in line:  # Weka also separates at tabs and spaces
        words = _WORD.findall(line)
        line = ",".join(words) if len(words) == n_attributes or "," not in line else line
    try:
        values = split_values(line)
    except ValueError:
        raise DataError(
            f"{place}: the row {quoted(line)} cannot be split into the {n_attributes:,} declared values. Close "
            "every quote and brace, quote values that hold spaces, and write a sparse row as {index value, …}."
        ) from None
    if isinstance(values, list):
        if len(values) != n_attributes:
            raise DataError(
                f"{place}: the row has {counted(len(values), 'value')}, but the header declares "
                f"{counted(n_attributes, 'attribute')}. Complete or remove the row; write ? for a missing value."
            )
    elif values and max(values) >= n_attributes:
        raise DataError(
            f"{place}: the sparse row has the index {max(values)}, but the {n_attributes:,} attributes are "
            f"numbered from 0 to {n_attributes - 1}. Correct the index."
        )
    elif len(values) <= line.count(",") and len(values) <= re.sub(QUOTED, "", line).count(",") > 0:
        raise DataError(f"{place}: the sparse row gives one index twice. Remove one of them.")
    return values


def _cell(place: str, attribute: Attribute, convert: Callable[[str], float], value: str | None) -> float:
    try:
        return np.nan if value is None else convert(value)
    except (KeyError, ValueError):
        if plain(value or "") in UNKNOWN:
            return np.nan
        wanted = f"one of its declared values ({listing(attribute.values)})" if attribute.values else "a number"
        raise DataError(
            f"{place}: attribute {quoted(attribute.name)} holds {quoted(value)}, which is not {wanted}. "
            "Correct it, or write ? for a missing value."
        ) from None


class ArffGrid(TextGrid):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        attributes = read_header(part.name, numbered_lines(self.source.text(), comment="%")).attributes
        self.omitted = [
            each.values[0] if each.values else "0" if each.kind == "numeric" else "?" for each in attributes
        ]

    def get(self, line: int, column: str) -> str:
        cell = self._raw(line, column)
        if cell is None:
            return self.omitted[self.positions[column]]
        return (split_values(cell)[0] or "") if cell[0] in "'\"" else cell

    def written(self, line: int, cells: dict[str, str]) -> str:
        row = self.row(line)
        if not row.lstrip().startswith("{"):
            values = self._values(row)
            return spliced(
                row, [(values[self.positions[name]].span(), self._cell(name, cells[name])) for name in cells]
            )
        found = list(_ENTRY.finditer(_body(row)))
        entries = {int(match[1]): match[0] for match in found}
        for column, text in cells.items():
            place = self.positions[column]
            entries[place] = "" if text == self.omitted[place] else f"{place} {self._cell(column, text)}"
        start, end = (found[0].start(), found[-1].end()) if found else (row.index("{") + 1,) * 2
        first = self.starts[self.part.lines[0] - 1]
        gap = ", " if re.search(r", \d+ ", self.text[first : first + 2000]) else ","
        gap = row[found[0].end() : found[1].start()] if len(found) > 1 else gap
        return row[:start] + gap.join(entry for _, entry in sorted(entries.items()) if entry) + row[end:]

    def _values(self, row: str) -> list[re.Match[str]]:
        values = list(_VALUE.finditer(_body(row)))
        return values if len(values) == len(self.omitted) else list(_BETWEEN_COMMAS.finditer(_body(row)))

    def _raw(self, line: int, column: str) -> str | None:
        row, place = self.row(line), self.positions[column]
        if row.lstrip().startswith("{"):
            return next((match[3] for match in _ENTRY.finditer(_body(row)) if int(match[1]) == place), None)
        return self._values(row)[place][0]

    def _cell(self, column: str, text: str) -> str:
        quote = (self._raw(int(self.part.lines[0]), column) or " ")[0]
        if text == "?" or (quote not in "'\"" and re.fullmatch(r"[^\s,{}%'\"\\]+", text)):
            return text
        return f'"{arff_quoted(text)[1:-1]}"' if quote == '"' else arff_quoted(text)


def _body(row: str) -> str:
    return match[0] if (match := _BODY.match(row)) else row


FORMAT = Format("arff", _recognises, _read, ArffGrid, is_text=True)
