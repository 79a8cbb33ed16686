"""What a correction means for the rest of a workbook: its formulas, tables and filters."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from tests.review.corrected.samples import saved
from trisjfsc.data import Source, load
from trisjfsc.data.formats.zips import with_zip_members
from trisjfsc.review.corrected import corrected_file

ROWS = [[1.5, 1, 0], [4, 0, 1], [2, 1, 1], [7, 0, 0]]
STORED = 77  # as the result of every formula


def book_of(header, rows):
    book = openpyxl.Workbook()
    book.active.title = "Ann's data"
    for row in (header, *rows):
        book.active.append(row)
    book.active.add_table(Table(displayName="Items", ref=book.active.dimensions))
    return book


def as_computed(book):
    """The file as a spreadsheet saves it, with results and without a request to recalculate."""

    def member(_, xml):
        return re.sub(rb"<calcPr[^>]*>", b"", re.sub(rb"<v\s*/>|<v></v>", b"<v>%d</v>" % STORED, xml))

    return Source("d.xlsx", with_zip_members(saved(book.save), member))


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def with_first_label_removed(book, **choices):
    data = load(as_computed(book), labels=["a", "b"], **choices)
    Y = data.Y.copy()
    Y[0, 0] = 0
    return corrected_file(data, Y), Y


DEPENDENT = [
    *("=SUM('Ann''s data'!B2:B5)", "=COUNTIF('ann''s data'!$B:$B,1)", "=SUM('Ann''s data'!2:2)", "=SUM(Items[a])"),
    *("=SUM(Items[[x]:[b]])", "=SUM(Items)", "=SUM(marks)", '=INDIRECT("B"&2)', "=A20+1", "=A1*2"),
]
INDEPENDENT = ["=SUM('Ann''s data'!A2:A5)", "='Ann''s data'!B3", "=SUM(Items[x])", "=B2", '="B2"', "=tax*2"]


def test_only_results_that_depend_on_a_correction_are_removed():
    book = book_of(["x", "a", "b"], ROWS)
    book.defined_names["marks"] = DefinedName("marks", attr_text="'Ann''s data'!$B$2:$B$5")
    book.defined_names["tax"] = DefinedName("tax", attr_text="0.2")
    summary = book.create_sheet("Summary")
    for formula in [*DEPENDENT, *INDEPENDENT]:
        summary.append([formula])
    summary["A20"] = "=A1"
    summary["C1"], summary["C2"] = ArrayFormula("C1:C2", "='Ann''s data'!B2:B3"), STORED
    content = with_first_label_removed(book, sheet="Ann's data")[0].content
    results, formulas = opened(content, data_only=True)["Summary"], opened(content)
    found = {cell.value: results[cell.coordinate].value for cell in formulas["Summary"]["A"][:16]}
    assert found == dict.fromkeys(DEPENDENT) | dict.fromkeys(INDEPENDENT, STORED)
    assert (results["C1"].value, results["C2"].value) == (None, None)
    assert b'fullCalcOnLoad="1"' in zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")


@pytest.mark.parametrize(
    ("count", "double"),
    [("=B{0}+C{0}", "=2*A{0}"), ("=SUM(Items[[#This Row],[a]:[b]])", "=2*Items[[#This Row],[x]]")],
)
def test_a_column_computed_from_the_labels_still_loads(count, double):
    rows = [[*row, count.format(line), double.format(line)] for line, row in enumerate(ROWS, start=2)]
    result, Y = with_first_label_removed(book_of(["x", "a", "b", "count", "double"], rows))
    again = load(*result.files, labels=["a", "b"])
    np.testing.assert_array_equal(again.Y, Y)
    np.testing.assert_array_equal(again.frame[["count", "double"]].T, [[np.nan, *[STORED] * 3], [STORED] * 4])
    assert any("cell D2" in note for note in again.notes)


def test_two_sheets_that_refer_to_each_other():
    book = book_of(["x", "a", "b", "other"], [[*row, "=test!B2"] for row in ROWS])
    book.active.title = "train"
    test = book.create_sheet("test")
    for row in (["x", "a", "b", "other"], *([*row, "=train!B2"] for row in ROWS[::-1])):
        test.append(row)
    data = load(as_computed(book), labels=["a", "b"])
    results = opened(corrected_file(data, 1 - data.Y).content, data_only=True)
    assert [cell.value for sheet in results for cell in sheet["D"][1:]] == [None] * 8


def test_ranges_over_the_table_take_in_added_rows():
    rows = [["h", 3, "@home"], ["h", 3, "work"], ["j", 4, "work"], ["k", 2, "@home"]]
    rows = [[*row, f"=LEN(C{line})", f"=SUM(B$2:B{line})"] for line, row in enumerate(rows, start=2)]
    book = book_of(["id", "x", "tag", "letters", "so far"], rows)
    sheet = book.active
    sheet.auto_filter.ref = "A1:E5"
    sheet.conditional_formatting.add("C2:C5", CellIsRule("equal", ['"work"']))
    book.create_sheet("Summary").append(["=COUNTA('Ann''s data'!$C$2:$C$5)", "=SUM(D2:D5)"])
    data = load(as_computed(book), labels="tag", key="id")
    content = corrected_file(data, [[0, 1], [1, 1], [1, 1]]).content
    sheet, summary = opened(content).worksheets
    assert list(sheet.values)[5:] == [("j", 4, "@home", None, STORED), ("k", 2, "work", None, STORED)]
    table, dimension = sheet.tables["Items"], opened(content, read_only=True).active.calculate_dimension()
    assert table.ref == table.autoFilter.ref == sheet.auto_filter.ref == dimension == "A1:E7"
    assert [str(each.sqref) for each in sheet.conditional_formatting] == ["C2:C7"]
    assert sheet["E5"].value == "=SUM(B$2:B5)"
    assert list(summary.values) == [("=COUNTA('Ann''s data'!$C$2:$C$7)", "=SUM(D2:D5)")]
    assert list(opened(content, data_only=True)["Summary"].values) == [(None, STORED)]
    assert b"$A$1:$E$7" in zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")
