"""A link holds the schema of its upload, and a pin of the release without schemas still holds."""

import json
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from tests.data.samples import read
from tests.data.test_migrations import RELEASED, STORED
from tests.pages.visit import table_csv, text, upload, visit
from trisjfsc import Schema
from trisjfsc.data import Edits

FILES = {"own.csv": table_csv()}
CHOICES = f"1:{json.dumps({'labels': -2})}"


def data_of(app):
    return app.session_state["workspace"].data


def linked(app, key):
    return np.ravel(app.query_params[key])[0]


def test_the_address_holds_the_schema():
    app = upload(visit("data"), FILES)
    assert Schema.unpacked(linked(app, "schema")) == data_of(app).schema.outline()


def test_a_links_schema_wins_over_another_proposal():
    schema = read(FILES, labels=-2).schema.edited(Edits.of(roles={"z": "ignore"}))
    app = upload(visit("data", data="upload", file="own.csv", choices=CHOICES, schema=schema.packed), FILES)
    assert data_of(app).feature_names == ["x", "y"]
    assert Schema.unpacked(linked(app, "schema")) == schema.outline()


def test_a_damaged_schema_is_named_and_the_choices_still_hold():
    app = visit("data", data="upload", file="own.csv", choices='1:{"labels":"b"}', schema="eNo")
    assert "schema was left out" in text(upload(app, FILES))
    assert data_of(app).label_names == ["b"]


def test_a_wide_table_keeps_its_link_short():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((30, 400)).round(2), columns=[rng.bytes(6).hex() for _ in range(400)])
    app = upload(visit("data"), {"wide.csv": table.assign(tags=["a;b", "b", "a"] * 10).to_csv(index=False).encode()})
    assert data_of(app).X.shape == (30, 400)
    assert len(urlencode(app.query_params, doseq=True)) < 500


def test_a_released_pin_is_still_on_its_data():
    pin = urlencode({"mu1": 0.5, "on": RELEASED["readings"][0]["fingerprint"][:8]})
    app = visit("explore", data="upload", file="orders.csv", choices=CHOICES, pin=pin)
    upload(app, {"orders.csv": (STORED / "orders.csv").read_bytes()})
    assert app.button(key="pin_button").label == "Unpin"
