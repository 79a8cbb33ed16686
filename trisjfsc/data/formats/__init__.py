"""Bytes to a raw table, and the same file back with changed cells. The content tells the format, as names mislead."""

from collections.abc import Callable, Iterable, Sequence

from trisjfsc.data.errors import DataError, Note, Remedy
from trisjfsc.data.formats.base import Input
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.formats.mulan import looks_like_xml, read_label_names
from trisjfsc.data.formats.registry import FORMATS
from trisjfsc.data.formats.unread import refuse_unread
from trisjfsc.data.source import CODE_PAGES, Source
from trisjfsc.data.table import Part, Table


def read_tables(
    sources: Sequence[Source],
    sheet: str | None = None,
    matrix: str | None = None,
    any_label_values: bool = False,
    columns: Iterable[str] = (),
    usual_sheet: str | None = None,
    shapes: bool = True,
    may_be_numbers: Callable[[str], bool] = lambda _: False,
) -> tuple[list[Table], dict[str, list[str]]]:
    """The raw tables of unpacked files, and the label names in each XML file. ``Table.parts`` tell the layout used.

    Parameters
    ----------
    sources : sequence of Source
    sheet : str, optional
        The sheet of a workbook.
    matrix : str, optional
        The matrix of labels in a MATLAB or NumPy file.
    any_label_values : bool
        Whether that matrix may hold other numbers than 0, 1 and -1.
    columns : iterable of str
        The names that are expected. The header is the row, and the sheet the one, that holds most of them.
        "column 1" and so on, if no row holds them, mean that there is no header.
    usual_sheet : str, optional
        The sheet to take if the workbook has it, and none is chosen.
    shapes : bool
        Whether a header may take several rows.
    may_be_numbers : callable
        From a column's name, whether its text is not needed if it holds nothing but plain numbers.
    """
    tables: list[Table] = []
    label_lists, expected = {}, tuple(columns)
    for source in sources:
        refuse_unread(source)
        file = Input(
            source, sheet, matrix, any_label_values, expected, usual_sheet, tuple(sources), shapes, may_be_numbers
        )
        found = next(each for each in FORMATS if each.recognises(file))
        if found.is_text and looks_like_xml(file.text):
            label_lists[source.name] = read_label_names(source.name, file.text)
        else:
            notes = _code_page_notes(source) if found.is_text else []
            tables += [table.read_from(source, found.name).described(notes) for table in found.read(file)]
    if sheet is not None and not any(part.sheet for table in tables for part in table.parts):
        raise DataError(
            f"The sheet {sheet!r} is chosen, but no file is a workbook.", remedies=[Remedy("Choose no sheet", "sheet")]
        )
    return tables, label_lists


def _code_page_notes(source: Source) -> list[str]:
    """A file does not say which code page it is in, and a few letters may fit several."""
    if source.encoding not in CODE_PAGES or source.content.isascii():
        return []
    guess = f"{source.name} is not in Unicode, and was read as {CODE_PAGES[source.encoding]} text."
    return [Note(f"{guess} If its letters look wrong, save it as UTF-8.")]


def grid_of(part: Part) -> Grid:
    """The cells of a part that `read_tables` gave, to be changed."""
    return next(each for each in FORMATS if each.name == part.format).grid(part)
