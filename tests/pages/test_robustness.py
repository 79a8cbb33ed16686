from tests.pages.visit import charts, visit


def test_robustness_curves_fall_with_the_noise():
    app = visit("robustness", splits="1", curves=["Ridge"])
    curves = [trace["y"] for trace in charts(app)["robustness"]["data"] if trace.get("name") == "Ridge"]
    assert [len(curve) for curve in curves] == [7, 7, 7]
    assert all(curve[-1] < curve[0] for curve in curves)
