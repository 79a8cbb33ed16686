"""Bytes to a raw table, and the same file back with changed cells. The content tells the format, as names mislead.

| Format | What names the labels |
|---|---|
| CSV and its kin, xlsx, JSON, JSON Lines, Parquet, a DataFrame | You do, or a column called `tags` or `labels`. |
| ARFF, dense or sparse | Mulan's XML, or else MEKA's `-C` in the relation's name. A stale `-C` gets a warning. |
| MATLAB up to v7.2, .npz, .npy | The matrix of 0/1 or ±1 that fits the features; also transposed, sparse or split. |
| Multi-label LIBSVM | The numbers that start each line |
| fastText | The words that start with `__label__`. The rest of the line is the text. |
| Orange's .tab and .csv | The columns that the header marks as `class` |

Any file may be packed with gzip, bzip2, xz, zip or tar. Nothing is unpickled, and XML entities are never expanded.
Words such as train, valid and test in the name of a file, sheet or matrix give the order of the parts.

**Text tables** may have commas, semicolons, tabs, bars or spaces between cells; decimal commas, grouped digits, a unit
after the numbers, empty rows, and a title above the header. Comments, and totals and footnotes at the end, are left out
and named in the notes. Where `1,234` could be read in two ways, the other columns decide; if they cannot, a warning
says which reading was taken. `1.234` is one and a fraction, unless other columns have decimal commas.

**Text** may be UTF-8 or UTF-16, or in the Windows code pages 1250, 1251, 1252, 1253, 1255, 1256, 932, 936, 949 or 950,
which chardet tells apart. A few accented words may fit two of them, as `ï` in 1252 is `ď` in 1250, so a note names the
one that was taken. UTF-8 leaves no doubt, and is needed for others, such as Turkish and Baltic.

**In a workbook**, a merged cell counts for each of its rows. A formula that was never computed sets its column aside,
or is refused if that holds labels. A pandas index that has a name is the first column, in a Parquet file too.
"""

from collections.abc import Sequence

from trisjfsc.data.errors import DataError, Note, Remedy
from trisjfsc.data.formats.base import Input, Wanted
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.formats.mulan import looks_like_xml, read_label_names
from trisjfsc.data.formats.registry import FORMATS
from trisjfsc.data.formats.unread import refuse_unread
from trisjfsc.data.source import CODE_PAGES, Source
from trisjfsc.data.table import Part, Table


def read_tables(sources: Sequence[Source], wanted: Wanted) -> tuple[list[Table], dict[str, list[str]]]:
    """The raw tables of unpacked files, and the label names in each XML file. `Table.parts` tell the layout used."""
    tables: list[Table] = []
    label_lists = {}
    for source in sources:
        refuse_unread(source)
        file = Input(source, wanted, tuple(sources))
        found = next(each for each in FORMATS if each.recognises(file))
        if found.is_text and looks_like_xml(file.text):
            label_lists[source.name] = read_label_names(source.name, file.text)
        else:
            notes = _code_page_notes(source) if found.is_text else []
            tables += [table.read_from(source, found.name).described(notes) for table in found.read(file)]
    if wanted.sheet is not None and not any(part.sheet for table in tables for part in table.parts):
        raise DataError(
            f"The sheet {wanted.sheet!r} is chosen, but no file is a workbook.",
            remedies=[Remedy("Choose no sheet", "sheet")],
        )
    return tables, label_lists


def _code_page_notes(source: Source) -> list[str]:
    """A file does not say which code page it is in, and a few letters may fit several."""
    if source.encoding not in CODE_PAGES:
        return []
    guess = f"{source.name} is not in Unicode, and was read as {CODE_PAGES[source.encoding]} text."
    return [Note(f"{guess} If its letters look wrong, save it as UTF-8.")]


def grid_of(part: Part) -> Grid:
    """The cells of a part that `read_tables` gave, to be changed."""
    return next(each for each in FORMATS if each.name == part.format).grid(part)
