import numpy as np
import pytest

from tests.data.samples import read
from tests.review.planted import audited, tickets
from trisjfsc import Noise
from trisjfsc.evaluation.noised import noised_dataset
from trisjfsc.review.rows import Rows, rounded

X = np.random.default_rng(0).normal(size=(150, 2)).round(3)
TRUE = np.column_stack([X[:, 0] > 0.5, X[:, 1] > 0.5, X.sum(axis=1) > 0.5, X[:, 0] > 1, X[:, 1] > 1]).astype(int)


def table(Y):
    rows = [f"k{row},same,{100 * x},{y},{','.join(map(str, Y[row]))}" for row, (x, y) in enumerate(X)]
    return read({"own.csv": "\n".join(["id,note,x,y,a,b,c,d,e", *rows])}, labels=-5)


def test_a_row_has_the_number_that_its_file_shows():
    rows = Rows(audited()[0])
    line = tickets().decode().splitlines()[64 - 1]
    assert (rows.title(60), rows.origin(60)) == ("Line 64", "T-060")
    assert line.startswith("T-060,")


def test_a_row_names_its_part_and_its_place_in_a_spreadsheet():
    def part(first):
        lines = [f'k{row},{row**1.5},"two\nlines",{row % 2},{int(row % 3 == 0)}' for row in range(first, first + 8)]
        return "\n".join(["id,x,note,a,b", *lines])

    rows = Rows(read({"train.csv": part(0), "test.csv": part(8)}, labels=["a", "b"], roles={"id": "id"}))
    assert (rows.title(10), rows.origin(10)) == ("Line 6", "k10 · test.csv · row 4 in a spreadsheet")


def test_only_long_numbers_are_rounded():
    numbers = [-1.72657064822339, 1234567.891234, 3.3333333333e-9, 123456.78, 50.937531, 1234567890123]
    assert list(map(rounded, numbers)) == [-1.727, 1234568, 3.333e-9, 123456.78, 50.937531, 1234567890123]


def test_the_noised_copy_is_in_the_files_units():
    data = table(TRUE)
    noised = noised_dataset(data, Noise("hybrid", 0.4, 0.5), 0)
    added = (noised.X - data.X) / np.ptp(data.X, axis=0)
    assert added.any(axis=1).sum() == (noised.Y != data.Y).any(axis=1).sum() == 60
    assert added[added.any(axis=1)].std(axis=0) == pytest.approx(0.5, abs=0.12)
    assert list(noised.frame) == list(data.frame)
