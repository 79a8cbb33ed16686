import numpy as np
import pandas as pd
import pytest

from tests.data.samples import IDS, X, Y, csv_of, read
from trisjfsc.data.formats import cells, sheet

COLUMNS = {
    "id": IDS,
    "x": X[:, 0] / 7,
    "gaps": ["", "NA", *X[2:, 1]],
    "late": [*X[:-1, 0], "TBD"],
    "either": ["1,234", "2,500"] * 12,
    "thousands": ["1.234", "2.500"] * 12,
    "version": ["1.10", "1.1", "1.25"] * 8,
    "area": ["02134", "10001"] * 12,
    "count": np.arange(24) % 5,
    "a": Y[:, 0],
    "b": Y[:, 1],
}


@pytest.mark.parametrize("separator", [",", ";"])
def test_numbers_that_are_parsed_at_once_are_read_as_any_others(monkeypatch, separator):
    files, choices = {"own.csv": csv_of(separator, **COLUMNS)}, {"labels": -2, "roles": {"Version": "category"}}
    slow = read(files, **choices)
    for name, value in {"MANY_CELLS": 0, "MANY_COLUMNS": 0, "BLOCK_CELLS": 100}.items():
        monkeypatch.setattr(cells, name, value)
    monkeypatch.setattr(sheet, "TOP_ROWS", 5)
    parsed, parse = [], cells._fractions
    monkeypatch.setattr(cells, "_fractions", lambda texts: parsed.append(texts[2].as_py()) or parse(texts))
    for quick in (read(files, **choices), read(files, schema=slow.schema)):
        pd.testing.assert_frame_equal(quick.frame, slow.frame)
        assert (quick.feature_names, quick.notes, quick.roles) == (slow.feature_names, slow.notes, slow.roles)
    assert str(X[2, 1]) in parsed


def test_a_header_that_comes_again_is_no_data_although_it_starts_like_a_value():
    rows = [f"{n}.5,{n % 2},{n // 2 % 2}" for n in range(150)]
    data = read({"own.csv": "\n".join(["x1,a,b", *rows[:120], "x1,a,b", *rows[120:]])}, labels=-2)
    assert data.X[:, 0].tolist() == [n + 0.5 for n in range(150)]
