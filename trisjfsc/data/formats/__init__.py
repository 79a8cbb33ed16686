"""One reader a format. The content decides which, as file names often mislead."""

import re

from trisjfsc.data.choices import Choices
from trisjfsc.data.errors import DataError, Remedy
from trisjfsc.data.formats.arff import read_arff
from trisjfsc.data.formats.declared import with_commented_roles, with_marked_roles
from trisjfsc.data.formats.delimited import read_delimited
from trisjfsc.data.formats.json_records import looks_like_json, read_json
from trisjfsc.data.formats.libsvm import looks_like_libsvm, read_libsvm
from trisjfsc.data.formats.matlab import is_matlab, read_matlab
from trisjfsc.data.formats.mulan import read_label_names
from trisjfsc.data.formats.numpy_arrays import read_numpy
from trisjfsc.data.formats.parquet import read_parquet
from trisjfsc.data.formats.sources import is_numpy, is_workbook
from trisjfsc.data.formats.unread import refuse_unread
from trisjfsc.data.formats.xlsx import read_xlsx
from trisjfsc.data.source import FORMATS, Source
from trisjfsc.data.table import Table


def read_sources(sources: list[Source], choices: Choices) -> tuple[list[Table], dict[str, list[str]]]:
    """The tables, and the label names in each XML file."""
    if choices.sheet is not None and not any(is_workbook(source.content) for source in sources):
        raise DataError(
            f"The sheet {choices.sheet!r} is chosen, but no file is a workbook. Leave out sheet=.",
            remedies=[Remedy("Choose no sheet", "sheet")],
        )
    tables: list[Table] = []
    label_lists, arrays = {}, []
    for source in sources:
        refuse_unread(source)
        if is_workbook(source.content):
            tables += map(with_marked_roles, read_xlsx(source, choices.sheet))
        elif is_numpy(source.content):
            arrays.append(source)
        elif source.content.startswith(b"PAR1\x15"):  # the letters alone may be a column's name
            tables.append(read_parquet(source).described(source=source))
        elif is_matlab(source):
            tables += [table.described(source=source, format="matlab") for table in read_matlab(source, choices)]
        else:
            text, encoding = _text(source)
            if text.lstrip().startswith(("<?xml", "<!", "<labels", "<html")):
                label_lists[source.name] = read_label_names(source.name, text)
            else:
                tables.append(_read_text(source.name, text).described(source=source, encoding=encoding))
    return [*tables, *read_numpy(arrays, choices)], label_lists


def _text(source: Source) -> tuple[str, str]:
    text, encoding = source.decoded()
    text = text.rstrip("\0\x1a")
    if not text or text.isspace():
        raise DataError(f"{source.name} is empty. Give a file with rows of data.")
    if places := [place for code in range(9) if (place := text.find(chr(code))) >= 0]:
        line = text.count("\n", 0, min(places)) + 1
        raise DataError(
            f"{source.name}, line {line}: there is a control character, so the file is damaged or is not text. "
            f"Give {FORMATS}."
        )
    return text, encoding


def _read_text(name: str, text: str) -> Table:
    if re.search(r"^[ \t]*@(relation|attribute)[ \t]", text[:1_000_000], re.IGNORECASE | re.MULTILINE):
        return with_commented_roles(read_arff(name, text).described(format="arff"), text)
    if looks_like_json(name, text):
        return read_json(name, text)
    if name.lower().endswith(".arff"):
        raise DataError(f"{name} has no @relation or @attribute line. Add the header, or name it .csv.")
    if looks_like_libsvm(name, text):
        return read_libsvm(name, text).described(format="libsvm")
    return with_marked_roles(read_delimited(name, text))
