import io

import numpy as np
import pandas as pd

from tests.data.samples import read
from tests.pages.visit import address, arrive, download, run, table_csv, text, upload, visit


def test_the_data_page_gives_the_file_back():
    app = upload(visit("data", show="Download"), {"own.csv": table_csv()})
    original = read({"own.csv": table_csv()}, labels=-2)
    for name, labels in (("data.csv", -2), ("data.zip", None)):
        np.testing.assert_array_equal(read({name: download(app, name)}, labels=labels).X, original.X)


def shop():
    table = pd.read_csv(io.BytesIO(table_csv(200)))
    table.insert(0, "refund", (table["a"] * (5 + table["z"])).round(2))
    table.insert(0, "town", ["Oslo", "Bergen", None, "<b>Bodø</b>"] * 50)
    return {"shop.csv": table.drop(columns="x").to_csv(index=False).encode()}


def listed(app):
    return pd.read_csv(io.BytesIO(download(app, "columns.csv")))["column"].tolist()


def test_the_columns_are_searched_and_sorted_through_the_address():
    app = upload(visit("data", order="difference", label="a"), shop())
    assert listed(app)[0] == "refund"
    app.selectbox(key="order").set_value("missing")
    assert listed(run(app))[0] == "town"
    app.text_input(key="find").set_value("BERGEN")
    assert (listed(run(app)), address(app)["find"]) == (["town"], "BERGEN")
    assert listed(arrive(app, "data", address(app) | {"find": "leak"})) == ["refund"]


def test_a_leak_shows_its_rows_and_goes_at_a_click():
    app = upload(visit("data"), shop())
    assert "1 thing needs a look" in text(app)
    app.button(key="finding_0_rows").click()
    rows = run(app).dataframe[0].value
    assert (rows.columns[:2].tolist(), rows["a"].min(), address(app)["rows_shown"]) == (["refund", "a"], 1, "leak-1")
    app.button(key="finding_0_0").click()
    assert "gives away" not in text(run(app))
    assert app.session_state["workspace"].data.roles["refund"] == "ignore"
