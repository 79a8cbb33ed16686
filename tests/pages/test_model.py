import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import address, arrive, charts, download, run, table_csv, text, upload, visit
from tests.prediction.test_blend import notes
from tests.release.examples import NEW_ROWS, STORED
from trisjfsc import AutoTriSJFSC, TriSJFSC, load_model

OWN = {"own.csv": table_csv()}


def score(app, content):
    app.main.file_uploader[-1].set_value([("new.csv", content, "text/csv")])
    return run(app)


def test_the_old_address_leads_to_the_card():
    app = upload(visit("suspects", data="upload", check="Use the model"), OWN)
    assert app.page == "model"
    assert "predicts 2 of 2 labels" in text(app)
    assert app.dataframe[0].value["cases"].tolist() == pd.read_csv(BytesIO(table_csv()))[["a", "b"]].sum().tolist()


@pytest.mark.parametrize(("model", "kind"), [("auto", AutoTriSJFSC), ("trisjfsc", TriSJFSC)])
def test_the_downloaded_model_scores_as_the_page_does(model, kind):
    app = score(upload(visit("model", data="upload", use="file", model=model), OWN), new := table_csv(5, seed=1))
    loaded, tagged = load_model(BytesIO(download(app, "model.trisjfsc"))), download(app, "new-tagged.csv")
    assert type(loaded.estimator) is kind
    chances = loaded.predict_proba(pd.read_csv(BytesIO(new)))
    for table in (app.dataframe[0].value, pd.read_csv(BytesIO(tagged))):
        np.testing.assert_allclose(table[["a chance", "b chance"]], chances, atol=0.001)


def test_a_wanted_precision_moves_the_cut_of_this_data_alone():
    app = upload(visit("model", data="upload", use="cuts", right="0.99"), OWN)
    app.main.select_slider[0].set_value(0.02)
    assert load_model(BytesIO(download(run(app), "model.trisjfsc"))).cuts[0] == 0.02
    needed = int(re.search(r"takes a cut of (\d+)%", text(app))[1]) / 100
    app.button(key="use_cut").click()
    assert "At this cut, **100%**" in text(run(app))
    arrive(app, "model", address(app) | {"use": "card"})
    assert load_model(BytesIO(download(app, "model.trisjfsc"))).cuts[0] == needed
    other = upload(
        visit("model", data="upload", **{key: cut for key, cut in address(app).items() if "cut_" in key}),
        {"b.csv": table_csv(seed=2)},
    )
    assert "You have moved" not in text(other)


def test_a_typed_text_gets_its_tags_and_reasons():
    rows = notes(80).assign(note=lambda rows: rows["note"] + " prosze o szybka odpowiedz")
    app = upload(
        visit("model", use="row"), {"notes.csv": rows[["note", "late", "broken"]].to_csv(index=False).encode()}
    )
    app.text_area[0].set_value("moja paczka jest uszkodzona")
    assert re.search(r"Tags:\*\* ` broken ` \(\d+%\)$", text(run(app)), re.MULTILINE)
    assert charts(app)["reasons"]["layout"]["yaxis"]["ticktext"][0] == "“uszkodzona”"


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"x,y\n1,2\n", "lack a column.*'z'"), (b"x,y,z\n", "no rows"), (b"x,y,z\n1 kg,2,3\n2 kg,1,1\n", "is in 'kg'")],
)
def test_a_bad_file_is_refused_and_the_model_stays(content, message):
    app = score(upload(visit("model", data="upload", use="file"), OWN), content)
    assert re.search(message, app.error[0].value)
    assert load_model(BytesIO(download(app, "model.trisjfsc"))).card is not None


def test_an_uploaded_model_outlasts_a_change_of_page_and_doubts_a_file_in_other_units():
    app = upload(visit("model", data="upload", use="file", model="trisjfsc"), OWN)
    saved = download(app, "model.trisjfsc")
    app.radio(key="model").set_value("file")
    run(app).main.file_uploader[0].set_value(("own.trisjfsc", saved, "application/zip"))
    new = (pd.read_csv(BytesIO(table_csv(20, seed=1))) * [1000, 1, 1, 1, 1]).to_csv(index=False).encode()
    shown = score(run(app), new).dataframe[0].value
    assert "'x'" in app.warning[0].value
    for page in ("data", "model"):
        arrive(app, page, address(app))
    pd.testing.assert_frame_equal(app.dataframe[0].value, shown)


def test_a_released_file_scores_without_chances():
    app = visit("model", model="file")
    app.main.file_uploader[0].set_value(("old.trisjfsc", (STORED / "auto-linear.trisjfsc").read_bytes(), "text/plain"))
    shown = score(run(app), NEW_ROWS.read_bytes()).dataframe[0].value
    assert "no card and no chances" in text(app)
    np.testing.assert_allclose(shown["a score"], pd.read_csv(STORED / "auto-linear.csv")["a score"], atol=0.001)
