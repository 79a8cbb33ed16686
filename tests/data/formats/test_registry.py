"""A new format is one module and one line."""

import gzip

import pytest

from trisjfsc import DataError
from trisjfsc.data import Source, load
from trisjfsc.data.formats import read_tables
from trisjfsc.data.formats.base import Format, Wanted
from trisjfsc.data.formats.grid import TextGrid
from trisjfsc.data.formats.registry import FORMATS
from trisjfsc.data.formats.sheet import read_sheet
from trisjfsc.review.corrected import corrected_file

TOY = b"TOY\nx~cat~dog\n1.5~1~0\n4~0~1\n2~1~1\n"


def read_toy(file):
    rows = [(number, line.split("~")) for number, line in enumerate(file.text.splitlines(), start=1)]
    return [read_sheet(file.name, rows[1:], file.wanted)]


class ToyGrid(TextGrid):
    def get(self, line, column):
        return self.row(line).split("~")[self.positions[column]]

    def written(self, line, cells):
        return "~".join(cells.get(column, self.get(line, column)) for column in self.part.columns)


@pytest.fixture
def registered():
    FORMATS.insert(0, Format("toy", lambda file: file.content.startswith(b"TOY\n"), read_toy, ToyGrid))
    yield
    del FORMATS[0]


@pytest.mark.parametrize(("pack", "unpack"), [(bytes, bytes), (gzip.compress, gzip.decompress)])
def test_a_registered_format_is_loaded_and_corrected(registered, pack, unpack):
    data = load(Source("pets.toy", pack(TOY)), labels=["cat", "dog"])
    assert (data.X.tolist(), data.Y.tolist()) == ([[1.5], [4], [2]], [[1, 0], [0, 1], [1, 1]])
    assert unpack(corrected_file(data, [[1, 0], [0, 1], [0, 1]]).content) == TOY.replace(b"2~1", b"2~0")


def test_it_is_not_read_otherwise():
    with pytest.raises(DataError, match="cat"):
        load(Source("pets.toy", TOY), labels=["cat", "dog"])


@pytest.mark.parametrize(
    ("text", "columns", "header_line", "n_rows"),
    [
        ("2024,2025\n1,0\n3,1\n", (), None, 3),
        ("2024,2025\n1,0\n3,1\n", ("2024", "2025", "label"), 1, 2),
        ("made by,Ann Lee,in May\nx,2025,z\n1,0,2\n", ("X", "2025", "z"), 2, 1),
        ("red,cat\nblue,dog\n", (), 1, 1),
        ("red,cat\nblue,dog\n", ("column 1", "column 2"), None, 2),
        ("column 1,column 2\nblue,dog\n", ("column 1", "column 2"), 1, 1),
    ],
)
def test_expected_names_settle_the_header(text, columns, header_line, n_rows):
    [table], _ = read_tables([Source("d.csv", text.encode())], Wanted(columns=columns))
    assert (table.parts[0].header_line, len(table.frame)) == (header_line, n_rows)
