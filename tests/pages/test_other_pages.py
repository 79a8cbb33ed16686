from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from tests.data.samples import read
from tests.pages.visit import charts, download, run, table_csv, text, upload, visit
from trisjfsc import load_model
from trisjfsc.ui.learn.lessons import LESSONS

VIEWS = {
    "explore": (
        "view",
        ["Each label", "Enhanced labels", "Replay", "Stability", "Pinned run", "Take it away"],
    ),
    "data": (
        "show",
        ["Measures", "Labels", "Co-occurrence", "A feature by label", "Map of rows", "Download"],
    ),
    "compare": ("comparison", ["One parameter", "Two parameters", "Features kept", "Methods"]),
    "suspects": ("check", ["Wrong labels", "Odd features", "Use the model"]),
    "robustness": ("view", [""]),
    "compression": ("view", [""]),
}
MARKUP = ("<b>x</b>", "**y**", "![z](z)", "=a", "<i>b")
AWKWARD = {
    "markup": table_csv(40, MARKUP),
    "one label, one feature": b"x,a\n" + b"".join(b"%.1f,%d\n" % (row**1.5, row > 6) for row in range(14)),
    "more features than rows": pd.DataFrame(np.random.default_rng(0).normal(size=(15, 40)))
    .add_prefix("x")
    .assign(a=lambda table: table["x0"] > 0, b=lambda table: table["x1"] > 0)
    .to_csv(index=False)
    .encode(),
    "few rows, unknown labels": b"x,y,a,b\n1.5,2,1,0\n2,1,?,1\n3,5,0,0\n4,4,1,?\n5,0,0,1\n6,3,1,1\n",
}


@pytest.mark.parametrize("page", VIEWS)
@pytest.mark.parametrize("file", AWKWARD)
def test_every_view_copes_with_awkward_data(page, file):
    key, views = VIEWS[page]
    app = upload(visit("data", splits="1", share="0.2"), {"own.csv": AWKWARD[file]})
    assert app.session_state["workspace"].data.name == "own.csv"
    app.switch_page(f"../../pages/{page}.py")
    for view in views:
        app.session_state[key] = view
        app.session_state["splits"] = 1
        drawn = str(charts(run(app)))
        assert "<b>x" not in drawn
        assert "<i>b" not in drawn
        assert not app.error, app.error[0].value


def test_the_data_page_gives_the_file_back():
    app = upload(visit("data", show="Download"), {"own.csv": table_csv()})
    original = read({"own.csv": table_csv()}, labels=-2)
    for name, labels in (("data.csv", -2), ("data.zip", None)):
        np.testing.assert_array_equal(read({name: download(app, name)}, labels=labels).X, original.X)


def test_robustness_curves_fall_with_the_noise():
    app = visit("robustness", splits="1", curves=["Ridge"])
    curves = [trace["y"] for trace in charts(app)["robustness"]["data"] if trace.get("name") == "Ridge"]
    assert [len(curve) for curve in curves] == [7, 7, 7]
    assert all(curve[-1] < curve[0] for curve in curves)


def test_the_table_of_methods_has_the_published_figures(shared_data, monkeypatch):
    monkeypatch.setenv("TRISJFSC_DATA", str(shared_data / "paper"))
    app = visit("compare", data="emotions", comparison="Methods", methods=["BR"], splits="2", tuned="true")
    assert list(app.dataframe[0].value["Published"]) == ["0.786 ± 0.014"]


def test_suspects_are_counted_also_when_there_are_none():
    assert "None of the 600 rows" in text(visit("suspects"))
    assert "Of the 60 rows with injected noise, **60 were found**" in text(
        visit("suspects", noise="label", share="0.1")
    )


@pytest.mark.parametrize("model", ["auto", "trisjfsc"])
def test_the_downloaded_model_scores_as_the_page_does(model):
    app = upload(visit("suspects", check="Use the model", model=model), {"own.csv": table_csv()})
    new = table_csv(5, seed=1)
    app.file_uploader(key="new_rows").set_value([("new.csv", new, "text/csv")])
    shown = run(app).dataframe[0].value
    loaded = load_model(BytesIO(download(app, "model.trisjfsc")))
    pd.testing.assert_frame_equal(shown, loaded.predictions(pd.read_csv(BytesIO(new))))


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_opens_explore_at_its_setting(lesson):
    app = visit("learn", lesson=LESSONS[lesson][0], data="digits", share="0.45")
    assert charts(app)
    app.session_state["lesson"] = LESSONS[lesson][0]
    app.button(key="open").click()
    assert "objective" in charts(run(app))
    assert app.session_state["data"] == {"enhancement": "regions", "compression": "digits"}.get(lesson, "demo")
    assert app.session_state["share"] < 0.45
