import gzip
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from trisjfsc import Model, load, reasons, tagged_file
from trisjfsc.data import Source

RNG = np.random.default_rng(0)
ROWS = pd.DataFrame({"x": RNG.normal(size=80).round(2), "y": RNG.normal(size=80).round(2)})
ROWS = ROWS.assign(**{"=hot": (ROWS["x"] > 0) * 1, "wet, cold": (ROWS["y"] > 0) * 1})
MODEL = Model.fit(load(ROWS, labels=-2), card=False)
NEW = pd.DataFrame({"who": ["Zoë", "Al"], "y": [-1.5, 1.5], "x": [1.5, 1.25]})
ADDED = ["predicted tags", "=hot chance", "wet, cold chance"]


def written(write, **options):
    write(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [
        ("a.xlsx", written(NEW.to_excel, index=False), pd.read_excel),
        ("a.parquet", written(NEW.to_parquet), pd.read_parquet),
        ("a.json", written(NEW.to_json, orient="records", indent=2), pd.read_json),
        ("a.jsonl", written(NEW.to_json, orient="records", lines=True), lambda file: pd.read_json(file, lines=True)),
    ],
    ids=["xlsx", "parquet", "json", "jsonl"],
)
def test_a_file_comes_back_in_its_format(name, content, read):
    tagged = tagged_file(MODEL, Source(name, content))
    table = read(io.BytesIO(tagged.content))
    assert (tagged.name, list(table), tagged.notes) == (name.replace(".", "-tagged."), [*NEW, *ADDED], [])
    assert table[list(NEW)].equals(NEW)
    assert table[ADDED[0]].tolist() == ["=hot", "=hot; wet, cold"]
    np.testing.assert_allclose(table[ADDED[1:]], MODEL.predict_proba(NEW), atol=0.001)


def test_a_workbook_gets_no_formula():
    content = tagged_file(MODEL, Source("a.xlsx", written(NEW.to_excel, index=False))).content
    assert openpyxl.load_workbook(io.BytesIO(content)).active["D2"].data_type == "s"


def test_an_untidy_file_keeps_every_byte():
    lines = ["Orders of May", "", "who;y;x", '"Zoë\r\nMay";-2;2', "", "Al;2;2"]
    tagged = tagged_file(MODEL, Source("a.csv.gz", gzip.compress("\r\n".join(lines).encode("cp1252"))))
    first, second = (
        [f"{chance:.3f}".replace(".", ",") for chance in row] for row in tagged.added[ADDED[1:]].to_numpy()
    )
    lines[2] += ";predicted tags;'=hot chance;wet, cold chance"
    lines[3] += ";".join(["", "'=hot", *first])
    lines[5] += ";".join(["", '"\'=hot; wet, cold"', *second])
    assert (tagged.name, gzip.decompress(tagged.content).decode("cp1252")) == ("a-tagged.csv.gz", "\r\n".join(lines))


def test_a_tagged_file_can_be_scored_again():
    once = tagged_file(MODEL, Source("a.csv", written(NEW.to_csv, index=False)))
    assert tagged_file(MODEL, Source("a.csv", once.content)).added.columns[0] == "predicted tags (2)"


def test_a_file_that_takes_no_columns_comes_back_as_csv():
    tagged = tagged_file(MODEL, Source("a.json", json.dumps(NEW.to_dict("list")).encode()))
    assert (tagged.name, pd.read_csv(io.BytesIO(tagged.content)).shape) == ("a-tagged.csv", (2, 6))
    assert "CSV" in tagged.notes[0]


def test_the_reason_is_the_value_that_decides_the_label():
    found = reasons(MODEL, NEW[:1])
    assert (found["=hot"].idxmax(), found["wet, cold"].idxmin()) == ("x = 1.5", "y = -1.5")
    without = MODEL.predict_proba(NEW[:1].assign(x=np.nan))
    np.testing.assert_allclose(found.loc["x = 1.5"], (MODEL.predict_proba(NEW[:1]) - without)[0], atol=1e-4)


def test_far_dates_of_a_parquet_file_stay():
    until = pd.to_datetime(["9999-12-31", "2024-05-01"]).as_unit("us")
    content = written(NEW.assign(until=until).to_parquet, use_deprecated_int96_timestamps=True, store_schema=False)
    tagged = tagged_file(MODEL, Source("a.parquet", content))
    assert pd.read_parquet(io.BytesIO(tagged.content))["until"].tolist() == until.tolist()
