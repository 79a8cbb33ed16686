import io

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import address, arrive, charts, download, table_csv, text, upload, visit
from trisjfsc.cli import main

OWN = {"own.csv": table_csv(120)}


def table(app, name):
    return pd.read_csv(io.BytesIO(download(app, name)))


def opened(view, files=OWN, **state):
    app = upload(visit("data"), files)
    return arrive(app, "features", address(app) | {"view": view, **state})


def test_the_page_and_the_command_give_one_table(tmp_path):
    app = opened("links", count_leaks="true")
    assert table(app, "drivers.csv")["sentence"][0].startswith("'a' goes with higher 'x': ")
    assert table(app, "features.csv").set_index("feature")["verdict"].to_dict() == {
        "x": "linked",
        "y": "linked",
        "z": "chance",
    }
    reduced, given = table(app, "linked-columns.csv"), pd.read_csv(io.BytesIO(OWN["own.csv"]))
    np.testing.assert_array_equal(reduced, given.drop(columns="z"))
    shape = table(app, "rates.csv").query("rank == 1")
    assert shape["rows"].sum() == 120
    assert shape["rate"].iloc[0] < 0.3 < 0.7 < shape["rate"].iloc[-1]

    (path := tmp_path / "own.csv").write_bytes(OWN["own.csv"])
    assert main(["select", str(path), "--labels", "a,b", "--count-leaks", "-o", str(tmp_path / "out.csv")]) == 0
    assert pd.read_csv(tmp_path / "out.csv").equals(table(app, "features.csv").drop(columns="made_with"))


@pytest.mark.parametrize(
    ("option", "message"), [("--false-share=10", "above 0 and below 1"), ("-o{}", "also an input")]
)
def test_the_command_refuses(tmp_path, capsys, option, message):
    (path := tmp_path / "own.csv").write_bytes(OWN["own.csv"])
    assert main(["select", str(path), option.format(path)]) == 1
    assert message in capsys.readouterr().err


def test_shuffled_labels_give_nothing():
    rows = pd.read_csv(io.BytesIO(OWN["own.csv"]))
    rows[["a", "b"]] = np.random.default_rng(0).permutation(rows[["a", "b"]])
    app = opened("links", {"shuffled.csv": rows.to_csv(index=False).encode()})
    assert "Nothing here is better than chance" in text(app)
    assert "No driver was found for any label." in text(app)


def test_the_linked_features_predict_as_well_as_all():
    auc = table(opened("accuracy"), "kept.csv").query("method == 'Ridge'").set_index("features")["auc"]
    assert auc["Linked"] > 0.95
    assert auc["No features"] == 0.5


def test_a_row_is_explained_by_its_own_values():
    app = opened("row", row="7")
    parts = table(app, "explanation.csv").query("feature == 'x'")
    assert parts["value"].iloc[0] == pytest.approx(pd.read_csv(io.BytesIO(OWN["own.csv"]))["x"][6])
    assert "Line 8 scores" in text(app)
    assert "Line 8 scores" in text(opened("row", line="8"))


def test_the_released_link_leads_to_stability_where_the_decoys_have_a_level():
    app = visit(view="Stability", mu1="8", mu2="5", lambda1="1", lambda2="0")
    shared = table(app, "stability.csv").query("kind == 'shared'")
    assert shared["selected_again"].iloc[0] == 1 > shared["decoy_level"].iloc[0]
    assert charts(app)["stability_shared"]["layout"]["shapes"][0]["x0"] == shared["decoy_level"].iloc[0]
