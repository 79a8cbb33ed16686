import re
from io import BytesIO

import pandas as pd
import pytest

from tests.pages.visit import address, arrive, download, run, table_csv, text, upload, visit
from trisjfsc import AutoTriSJFSC, Noise, TriSJFSC, load_model
from trisjfsc.evaluation.noise import noisy_labels


def test_clean_data_has_no_suspects():
    view = visit("suspects").session_state["channel_queue"].answer({"task": "show"})
    assert "gives only the order" in view["progress"]["outlook"]
    assert not view["canSample"]
    assert "None of the 600 rows" in text(visit("suspects", check="features"))


@pytest.mark.parametrize("kind", ["missing", "extra", "swap"])
def test_injected_wrong_tags_are_counted(kind):
    app = visit("suspects", noise=kind, share="0.2")
    data, noise = app.session_state["workspace"].data, Noise(kind, 0.2)
    found, injected = map(int, re.search(r"Found (\d+) of (\d+) injected", text(app)).groups())
    assert 0 < found <= injected == (noisy_labels(data.Y, noise, 0)[0] != data.Y).sum()


@pytest.mark.parametrize(
    ("model", "kind"), [("AutoTriSJFSC", AutoTriSJFSC), ("TriS-JFSC at the sidebar's settings", TriSJFSC)]
)
def test_the_downloaded_model_scores_as_the_page_does(model, kind):
    app = upload(visit("suspects", check="Use the model", model=model), {"own.csv": table_csv()})
    new = table_csv(5, seed=1)
    app.main.file_uploader[-1].set_value([("new.csv", new, "text/csv")])
    shown = run(app).dataframe[0].value
    loaded = load_model(BytesIO(download(app, "model.trisjfsc")))
    assert type(loaded.estimator) is kind
    pd.testing.assert_frame_equal(shown, loaded.predictions(pd.read_csv(BytesIO(new))))


def test_the_visitors_probabilities_order_the_queue_or_are_refused():
    app = upload(visit("suspects", labels_are="outcome"), {"own.csv": table_csv()})
    data = app.session_state["workspace"].data
    own = pd.DataFrame(0.01 + 0.98 * data.Y, columns=data.label_names)
    own.iloc[7, 0] = 1 - own.iloc[7, 0]
    without = app.session_state["channel_queue"].answer._queue.audit.chance_wrong[7, 0]
    for table, message in [(own[1:], "has the shape"), (own, "uses your model's probabilities")]:
        box = next(each for each in app.main.file_uploader if each.key.startswith("probabilities"))
        box.set_value(("own.csv", table.to_csv(index=False).encode(), "text/csv"))
        assert message in text(run(app))
    desk = app.session_state["channel_queue"].answer
    assert desk._queue.audit.chance_wrong[7, 0] > 1.5 * without
    assert "surprising" in desk({"task": "show"})["progress"]["outlook"]


def test_an_uploaded_model_outlasts_a_change_of_tab_and_page_and_doubts_a_file_in_other_units():
    app = upload(visit("suspects", check="model", model="trisjfsc"), {"own.csv": table_csv()})
    saved = download(app, "model.trisjfsc")
    app.radio(key="model").set_value("file")
    run(app).main.file_uploader[0].set_value(("own.trisjfsc", saved, "application/zip"))
    new = (pd.read_csv(BytesIO(table_csv(20, seed=1))) * [1000, 1, 1, 1, 1]).to_csv(index=False).encode()
    run(app).main.file_uploader[-1].set_value([("new.csv", new, "text/csv")])
    shown = run(app).dataframe[0].value
    assert "'x'" in app.warning[0].value
    for page, tab in [("suspects", "Odd features"), ("data", "Odd features"), ("suspects", "Use the model")]:
        arrive(app, page, address(app) | {"check": tab})
    pd.testing.assert_frame_equal(app.dataframe[0].value, shown)


def test_a_link_names_the_odd_row_to_show():
    ranking, beside = (table.value for table in visit("suspects", check="features", rank="3").dataframe)
    assert beside["Row"].iloc[0] == ranking["Row"].iloc[2]
