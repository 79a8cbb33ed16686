from io import BytesIO

import pandas as pd

from tests.pages.visit import charts, download, run, text, visit


def test_robustness_curves_fall_with_the_noise():
    app = visit("robustness", splits="1", curves=["Ridge"])
    curves = [trace["y"] for trace in charts(app)["robustness"]["data"] if trace.get("name") == "Ridge"]
    assert [len(curve) for curve in curves] == [7, 7, 7]
    assert all(curve[-1] < curve[0] for curve in curves)
    assert "collapsed" not in text(app)
    app.session_state["test_rows"] = True
    runs = pd.read_csv(BytesIO(download(run(app), "robustness.csv")))
    held_out = len(app.session_state["workspace"].trial.Y_test)
    assert (set(runs["scored_on"]), set(runs["held_out_rows"])) == ({"test"}, {held_out // 2})


def test_a_collapsed_model_is_marked():
    app = visit("robustness", data="regions", splits="1", curves=["TriS-JFSC"], mu1="100", mu2="100")
    assert "TriS-JFSC collapsed" in text(app)
    assert any(trace.get("name", "").startswith("Collapsed") for trace in charts(app)["robustness"]["data"])


def test_selections_are_drawn_for_selectors_alone_and_idle_sliders_are_not_stated():
    app = visit("robustness", data="demo", splits="1", curves=["Mutual information", "Ridge"])
    figures = charts(app)
    for name in ("robustness_survival", "robustness_planted"):
        assert {trace.get("name") for trace in figures[name]["data"]} == {None, "Mutual information"}
    survival = [trace["y"] for trace in figures["robustness_survival"]["data"] if trace.get("name")]
    assert [(curve[0], curve[-1] < 1) for curve in survival] == [(1, True)] * 3
    assert "for its best 21 features" in text(app)
    assert "μ₁" not in figures["robustness"]["layout"]["meta"]["settings"]
