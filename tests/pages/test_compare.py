from tests.pages.visit import visit


def test_the_table_of_methods_has_the_published_figures(shared_data, monkeypatch):
    monkeypatch.setenv("TRISJFSC_DATA", str(shared_data / "paper"))
    app = visit("compare", data="emotions", comparison="Methods", methods=["BR"], splits="2", tuned="true")
    assert list(app.dataframe[0].value["Published"]) == ["0.786 ± 0.014"]
