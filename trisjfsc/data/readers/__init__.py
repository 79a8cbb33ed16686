"""One reader a format. The content decides which, as file names often mislead."""

import re

from trisjfsc.data.errors import DataError
from trisjfsc.data.readers.arff import read_arff
from trisjfsc.data.readers.delimited import read_delimited
from trisjfsc.data.readers.libsvm import looks_like_libsvm, read_libsvm
from trisjfsc.data.readers.matlab import read_matlab
from trisjfsc.data.readers.mulan import read_label_names
from trisjfsc.data.readers.sources import Source, is_workbook
from trisjfsc.data.readers.xlsx import read_xlsx
from trisjfsc.data.table import Table

FORMATS = "ARFF, CSV, TSV, xlsx, MATLAB .mat or LIBSVM"
UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or password-locked Excel file. Save it as plain xlsx, or as CSV",
    b"Rar!": "a RAR archive. Unpack it first",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"\x93NUMPY": "a NumPy file. Save it as CSV, or with scipy.io.savemat",
    b"\x89HDF": "an HDF5 file. Save it as CSV",
    b"%PDF": f"a PDF. Give {FORMATS}",
    b"\x80\x04": "a pickle, which is never opened, as it could run code. Save the table as CSV",
    b"\x80\x05": "a pickle, which is never opened, as it could run code. Save the table as CSV",
}


def read_sources(sources: list[Source], variable: str | None = None) -> tuple[list[Table], dict[str, list[str]]]:
    """The tables, and the label names in each XML file. ``variable`` picks the labels of a MATLAB file."""
    tables, label_lists = [], {}
    for source in sources:
        _refuse_unread(source)
        if is_workbook(source.content):
            tables += read_xlsx(source)
        elif source.content[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM") or _is_old_matlab(source):
            tables += read_matlab(source, variable)
        elif (text := _text(source)).lstrip().startswith(("<?xml", "<!", "<labels", "<html")):
            label_lists[source.name] = read_label_names(source.name, text)
        else:
            tables.append(_read_text(source.name, text))
    if not tables:
        raise DataError(f"{sources[0].name} only names the labels. Give the ARFF file together with it.")
    return tables, label_lists


def _is_old_matlab(source: Source) -> bool:
    return source.name.lower().endswith(".mat") and b"\0" in source.content[:4]


def _refuse_unread(source: Source) -> None:
    for start, what in UNREAD.items():
        if source.content.startswith(start):
            raise DataError(f"{source.name} is {what}.")


def _text(source: Source) -> str:
    text = source.text().rstrip("\0\x1a")
    if not text.strip():
        raise DataError(f"{source.name} is empty. Give a file with rows of data.")
    if control := re.search(r"[\0-\x08]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise DataError(
            f"{source.name}, line {line}: there is a control character, so the file is damaged or is not text. "
            f"Give {FORMATS}."
        )
    return text


def _read_text(name: str, text: str) -> Table:
    if re.search(r"^[ \t]*@(relation|attribute)[ \t]", text[:1_000_000], re.IGNORECASE | re.MULTILINE):
        return read_arff(name, text)
    if re.match(r'\s*(\[\s*[\[{]|\{\s*")', text):
        raise DataError(f"{name} is JSON. Give {FORMATS}.")
    if name.lower().endswith(".arff"):
        raise DataError(f"{name} has no @relation or @attribute line. Add the header, or name it .csv.")
    return read_libsvm(name, text) if looks_like_libsvm(name, text) else read_delimited(name, text)
