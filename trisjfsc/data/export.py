"""Tables and data sets as files.

`load` reads the downloads of a data set back with no choices, to the same labels, roles and features. Training and test
parts become one table, and raters' votes their majority.

- **CSV.** The header marks each column that is not a number, as in `store [category]`, `code [ID]`, `late [label]` or
  `topics [tags]`. The other marks are `words`, `embeddings`, `picture`, `feature tags`, `group`, `free text`, `date`,
  `constant` and `ignore`. Marks count only if one of them is `label` or `tags`, and you can write them in your own CSV
  file or workbook. An unknown label is `?`, since a blank could mean absent. If a column of tags cannot hold the labels
  exactly, as when some are hidden, or if there are several such columns, each label gets a column.
- **ARFF with XML.** The labels come last, a column each. The first line, such as `% roles: {"code": "ID"}`, is a
  comment to other programs.

In every CSV file, text that a spreadsheet would run as a formula has an apostrophe in front. `load` takes it off.
"""

import csv
import io
import json
from collections.abc import Mapping
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.arff_header import arff_quoted
from trisjfsc.data.formats.declared import ARFF_COMMENT, marked_name
from trisjfsc.data.schema.columns import with_columns
from trisjfsc.data.schema.definition import NAMES, Labels
from trisjfsc.data.schema.proposal.label_forms import proposed_form
from trisjfsc.data.schema.roles import CATEGORY, IGNORED, LABEL, NUMBER, RATER
from trisjfsc.data.spelling import NOT_IN_XML, as_text, distinct_names, guarded
from trisjfsc.data.table import Part, Table

MULAN_NAMESPACE = "http://mulan.sourceforge.net/labels"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A table as CSV, without its index, that is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(guarded(str(name)) for name in frame.columns)
    writer.writerows(zip(*(as_text(column, quote=guarded) for _, column in frame.items()), strict=True))
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8


def zip_bytes(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def dataset_csv(data: Dataset) -> bytes:
    """Every column as read, under a header that marks its role."""
    data = data.with_all_labels()
    frame, roles, tag_columns = data.frame, _stated_roles(data), data.tag_columns
    if len(tag_columns) != 1 or not _tags_read_back(data, tag_columns[0]):
        names = data.label_names
        if tag_columns:
            inputs = distinct_names([*names, *data.input_columns])[len(names) :]
            roles = {new: roles[old] for new, old in zip(inputs, data.input_columns, strict=True)}
            roles |= dict.fromkeys(names, LABEL)
            frame = data.features.set_axis(inputs, axis="columns").reindex(columns=list(roles))
        labels = pd.DataFrame(data.Y, frame.index, names)
    else:
        labels = frame[tag_columns]
    texts = pd.DataFrame({name: as_text(cells, missing="?") for name, cells in labels.items()}, frame.index)
    header = [marked_name(name, role) for name, role in roles.items()]
    return csv_bytes(with_columns(frame, texts).set_axis(header, axis="columns"))


def _stated_roles(data: Dataset) -> dict[str, str]:
    """A download has the majority, and not the votes."""
    return {name: IGNORED if role == RATER else role for name, role in data.roles.items()}


def _tags_read_back(data: Dataset, column: str) -> bool:
    table = Table(data.frame[[column]], (Part(data.name, data.row_numbers),))
    try:
        labels, Y, _ = proposed_form(table, Labels((column,), NAMES))
    except DataError:
        return False
    return list(labels.tags) == data.label_names and np.array_equal(Y, data.Y, equal_nan=True)


def dataset_arff(data: Dataset) -> dict[str, str]:
    """data.arff, with the labels last, and data.xml, which names them for Mulan."""
    data = data.with_all_labels()
    roles, inputs = _stated_roles(data), data.input_columns
    label_names = distinct_names(NOT_IN_XML.sub("\ufffd", name) for name in data.label_names)
    names = [*distinct_names([*label_names, *inputs])[len(label_names) :], *label_names]
    marks = {new: roles[old] for new, old in zip(names, inputs, strict=False) if roles[old] != NUMBER}
    kinds = [_arff_type(data.frame[name], roles[name]) for name in inputs] + ["{0,1}"] * len(data.label_names)
    columns = [*(data.frame[name] for name in inputs), *map(pd.Series, data.Y.T)]
    lines = [
        ARFF_COMMENT + json.dumps(marks, ensure_ascii=False),
        f"@relation 'data: -C -{len(data.label_names)}'",
        *(f"@attribute {arff_quoted(name)} {kind}" for name, kind in zip(names, kinds, strict=True)),
        "@data",
        *map(",".join, zip(*(as_text(column, missing="?", quote=arff_quoted) for column in columns), strict=True)),
    ]
    labels = "".join(f"<label name={quoteattr(name)}/>\n" for name in names[len(inputs) :])
    return {
        "data.arff": "\n".join(lines) + "\n",
        "data.xml": f'<?xml version="1.0" encoding="utf-8"?>\n<labels xmlns="{MULAN_NAMESPACE}">\n{labels}</labels>\n',
    }


def _arff_type(column: pd.Series, role: str) -> str:
    if pd.api.types.is_numeric_dtype(column):
        return "numeric"
    return f"{{{','.join(map(arff_quoted, column.dropna().unique()))}}}" if role == CATEGORY else "string"
