from io import BytesIO

import pandas as pd
import pytest

from tests.pages.visit import download, run, table_csv, text, upload, visit
from trisjfsc import AutoTriSJFSC, TriSJFSC, load_model


def test_suspects_are_counted_also_when_there_are_none():
    assert "None of the 600 rows" in text(visit("suspects"))
    assert "Of the 60 rows with injected noise, **60 were found**" in text(
        visit("suspects", noise="label", share="0.1")
    )


@pytest.mark.parametrize(
    ("model", "kind"), [("AutoTriSJFSC", AutoTriSJFSC), ("TriS-JFSC at the sidebar's settings", TriSJFSC)]
)
def test_the_downloaded_model_scores_as_the_page_does(model, kind):
    app = upload(visit("suspects", check="Use the model", model=model), {"own.csv": table_csv()})
    new = table_csv(5, seed=1)
    app.file_uploader(key="new_rows").set_value([("new.csv", new, "text/csv")])
    shown = run(app).dataframe[0].value
    loaded = load_model(BytesIO(download(app, "model.trisjfsc")))
    assert type(loaded.estimator) is kind
    pd.testing.assert_frame_equal(shown, loaded.predictions(pd.read_csv(BytesIO(new))))
