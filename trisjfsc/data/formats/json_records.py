"""JSON and JSON Lines: a record a row, or a table in one of the layouts that pandas writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from trisjfsc.data.spelling import without_half_letters
from trisjfsc.data.steps import ROWS_READ, counting
from trisjfsc.data.table import Part, Table

BETWEEN_RECORDS = re.compile(r"(?:[\s,]+|(?://|#|```)[^\r\n]*)*+")  # comments too
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
_BLOCK = 1 << 22


def looks_like_json(name: str, text: str) -> bool:
    """A table whose first cell prints a list starts in the same way, so the name has a say."""
    if name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return bool(re.match(rf"{BETWEEN_RECORDS.pattern}[\[{{]", text))
    return bool(re.match(r'\s*(\[\s*[\[{]|\{\s*")', text))


def read_json(name: str, text: str) -> Table:
    _check_size(name, text)
    values, lines = [], []
    for line, value in counting(_values(name, without_half_letters(text)), ROWS_READ):
        values.append(value)
        lines.append(line)
        check_shape(name, len(values), 0)
    if len(values) == 1:
        frame = _document_frame(name, values[0])
        return read_data_frame(frame, Part(name, np.arange(1, len(frame) + 1), "record", format="json"))
    return read_data_frame(_frame(name, values), Part(name, np.array(lines), format="jsonl"))


def _check_size(name: str, text: str) -> None:
    """From the brackets and commas alone, as the parsed values would take twenty times the memory."""
    if text.count(",") + text.count("\n") < MAX_ROWS:
        return
    text = text.replace("\\\\", "").replace('\\"', "") if '\\"' in text else text
    blocks = (text[start : start + _BLOCK].encode() for start in range(0, len(text), _BLOCK))
    marks = b"".join(block.translate(None, _NOT_STRUCTURE).replace(b'""', b"") for block in blocks)
    marks = re.sub(rb'"[^"]*"', b"", marks)
    if (n_cells := marks.count(b",") + 1) > MAX_CELLS:
        raise DataError(
            f"{name} is too large: it has {n_cells:,} values, and the limit is {MAX_CELLS:,} cells. Give a part of it."
        )
    steps = np.frombuffer(marks.translate(bytes.maketrans(b"[{,]}", b"\1\1\0\xff\xff")), dtype=np.int8)
    depths = np.cumsum(steps, dtype=np.int8)
    check_shape(name, n_records := int(np.count_nonzero(depths == 0)), 0)
    if n_records == 1:  # a list of rows, or else a document with lists or objects of them
        check_shape(name, int(np.count_nonzero((depths == 1) & (steps == 0))) + 1, 0)
        if commas := re.search(rb"(?<!\0)\0{%d,}" % MAX_ROWS, steps[depths == 2].tobytes()):
            check_shape(name, commas.end() - commas.start() + 1, 0)


def _values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each value at the top of the file, with the line on which it starts."""
    decoder, start, end, line = json.JSONDecoder(strict=False), 0, 0, 1
    while (gap := BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            at = line if start else getattr(error, "lineno", line)
            raise DataError(
                f"{name}, line {at}: this is not valid JSON; it may be cut short, or nested too deeply. Close every "
                "bracket and quotation mark, and put names and text in double quotes."
            ) from None
        yield line, value


def _document_frame(name: str, document: Any) -> pd.DataFrame:
    if isinstance(document, list):
        return _frame(name, document)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _frame(name, document["data"], document["columns"])
    values = list(document.values())
    if len(values) > 1 and all(isinstance(value, list) and len(value) == len(values[0]) > 1 for value in values):
        return _frame(name, [list(row) for row in zip(*values, strict=True)], list(document))
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(tables) > 1:
        raise DataError(f"{name} holds {len(tables)} lists of records. Save each as a file of its own.")
    if tables:
        return _frame(name, tables[0])
    if not values or not all(isinstance(value, dict) for value in values):
        return _frame(name, [document])
    frame = _frame(name, values).set_axis(list(document))
    # An object of objects is by row or by column. The cells of a column are of one type.
    n_types = [frame.iloc[:50, :50].map(type).nunique(axis=axis).mean() for axis in (0, 1)]
    by_column = (n_types[1], frame.shape[0]) < (n_types[0], frame.shape[1])
    frame = frame.T if by_column else frame
    return frame.reset_index(drop=True) if list(frame.index) == [str(n) for n in range(len(frame))] else frame


def _frame(name: str, records: list[Any], titles: list[Any] | None = None) -> pd.DataFrame:
    """A field that a record lacks is blank."""
    if records and all(isinstance(record, list) and len(record) == len(titles or records[0]) for record in records):
        check_shape(name, len(records), len(records[0]))
        titles = titles or [f"column {place + 1}" for place in range(len(records[0]))]
        return pd.DataFrame(records, columns=list(map(str, titles)), dtype=object)
    fields: dict[str, None] = {}
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise DataError(
                f'{name}, record {number}: this is not an object. Write each row as {{"x": 1.5, "tags": ["a"]}}.'
            )
        fields |= dict.fromkeys(record)
        check_shape(name, len(records), len(fields))
    return pd.DataFrame({field: pd.Series([each.get(field) for each in records], dtype=object) for field in fields})
