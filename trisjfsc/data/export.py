"""Tables and data sets as files."""

import csv
import io
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from trisjfsc.data.dataset import Dataset, with_columns
from trisjfsc.data.spelling import FORMULA, as_text, distinct_names
from trisjfsc.data.tables.roles import CATEGORY, LABEL

MULAN_NAMESPACE = "http://mulan.sourceforge.net/labels"
_ARFF_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """A table as CSV, without its index, that is safe to open in a spreadsheet.

    Text that a spreadsheet would run as a formula gets an apostrophe in front, which ``load`` takes off.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_inert(str(name)) for name in frame.columns)
    writer.writerows(zip(*(as_text(column, quote=_inert) for _, column in frame.items()), strict=True))
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def zip_bytes(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_atomically(path: Path, content: bytes) -> None:
    """Write the whole file or none of it, even if the process is killed."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def dataset_csv(data: Dataset) -> bytes:
    """Every column as read. An unknown label is written as ?, since a blank one could mean absent."""
    unknown = [name for name, role in data.roles.items() if role == LABEL and data.frame[name].hasnans]
    marked = pd.DataFrame({name: as_text(data.frame[name], missing="?") for name in unknown}, data.frame.index)
    return csv_bytes(with_columns(data.frame, marked))


def dataset_arff(data: Dataset) -> dict[str, str]:
    """data.arff, with the labels last, and data.xml, which names them for Mulan."""
    roles, inputs = data.roles, data.input_columns
    names = distinct_names([*inputs, *data.label_names])
    kinds = [_arff_type(data.frame[name], roles[name]) for name in inputs] + ["{0,1}"] * len(data.label_names)
    columns = [*(data.frame[name] for name in inputs), *map(pd.Series, data.Y.T)]
    lines = [
        f"@relation 'data: -C -{len(data.label_names)}'",
        *(f"@attribute {_quoted(name)} {kind}" for name, kind in zip(names, kinds, strict=True)),
        "@data",
        *map(",".join, zip(*(as_text(column, missing="?", quote=_quoted) for column in columns), strict=True)),
    ]
    labels = "".join(f"<label name={quoteattr(name)}/>\n" for name in names[len(inputs) :])
    return {
        "data.arff": "\n".join(lines) + "\n",
        "data.xml": f'<?xml version="1.0" encoding="utf-8"?>\n<labels xmlns="{MULAN_NAMESPACE}">\n{labels}</labels>\n',
    }


def _arff_type(column: pd.Series, role: str) -> str:
    if pd.api.types.is_numeric_dtype(column):
        return "numeric"
    return f"{{{','.join(map(_quoted, column.dropna().unique()))}}}" if role == CATEGORY else "string"


def _quoted(text: str) -> str:
    return f"'{text.translate(_ARFF_ESCAPES)}'"
