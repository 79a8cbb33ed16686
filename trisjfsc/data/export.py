"""Tables and data sets as files."""

import csv
import io

import pandas as pd

from trisjfsc.data.spelling import FORMULA, as_text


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
