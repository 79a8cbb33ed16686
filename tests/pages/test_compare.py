from dataclasses import asdict
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import streamlit as st

from tests.pages.visit import address, arrive, charts, download, move, run, text, upload, visit
from trisjfsc.evaluation.contender import spelled
from trisjfsc.metrics import average_precision
from trisjfsc.ui.solving import solved
from trisjfsc.ui.work import queue

SMALL = {"data": "regions", "splits": "1"}


def test_the_table_of_methods_has_the_published_figures(shared_data, monkeypatch):
    monkeypatch.setenv("TRISJFSC_DATA", str(shared_data / "paper"))
    app = visit("compare", data="emotions", comparison="Methods", methods=["BR"], splits="2", tuned="true")
    assert list(app.dataframe[0].value["Published"]) == ["0.786 ± 0.014"]
    assert app.dataframe[0].value["Settings"][0].startswith("tuned: C=")


def test_the_winner_meets_the_runner_up_and_the_downloads_say_what_was_run():
    app = visit("compare", comparison="Methods", methods=["ML-kNN", "Ridge"], noise="swap", share="0.1", seed="3")
    assert "**Ridge leads ML-kNN by" in text(app)
    assert list(app.dataframe[0].value["Settings"]) == ["alpha=10", "k=10"]
    row = pd.read_csv(BytesIO(download(app, "table.csv"))).iloc[0]
    assert list(row[["noise", "share", "seed", "scored_on", "splits"]]) == ["swap", 0.1, 3, "validation", 3]
    assert row["rows_used"] == len(app.session_state["workspace"].data.Y)
    with ZipFile(BytesIO(download(app, "trisjfsc-methods.zip"))) as archive:
        assert {"report.html", "runs.csv", "coverage.tex", "tables.md"} <= set(archive.namelist())
        assert b"validation rows" in archive.read("coverage.tex")


def test_the_table_has_the_score_of_the_sidebars_solver():
    app = visit("compare", comparison="Methods", methods=["TriS-JFSC"], solver="paper", **SMALL)
    space = app.session_state["workspace"]
    X, Y = space.trial.held_out("validation")
    expected = average_precision(Y, solved(space).latest.scores(X))
    assert pd.read_csv(BytesIO(download(app, "table.csv")))["mean"][0] == pytest.approx(expected)
    assert "solver=paper" in app.dataframe[0].value["Settings"][0]


def settings_by_seed(app):
    with ZipFile(BytesIO(download(app, "trisjfsc-methods.zip"))) as archive:
        return list(pd.read_csv(archive.open("runs.csv"))["tuned"])


def test_suggested_values_are_chosen_anew_on_each_split_and_the_visitors_stay():
    def suggested_for(seed):
        space = visit("learn", data="kiosk", seed=seed).session_state["workspace"]
        return spelled(dict(sorted(asdict(space.parameters).items())) | {"row_weights": "equal"})

    app = visit("compare", comparison="Methods", methods=["TriS-JFSC"], data="kiosk", splits="3")
    assert settings_by_seed(app) == [suggested_for(seed) for seed in "012"]
    assert len(set(settings_by_seed(app))) > 1
    assert "mu1 by split" in app.dataframe[0].value["Settings"][0]
    assert pd.isna(settings_by_seed(move(app, mu1=0.1))).all()
    assert "mu1=0.1," in app.dataframe[0].value["Settings"][0]


def test_values_from_a_search_are_not_carried_to_other_splits():
    app = visit("compare", comparison="Methods", methods=["TriS-JFSC"], data="regions", splits="2")
    search = f"mu1=1_0.1&mu2=1_0.1&lambda1=1_2&lambda2=0_0&on={app.session_state['workspace'].data_name}"
    arrive(
        app, "compare", address(app) | {"mu1": "0.1", "mu2": "0.1", "lambda1": "2", "lambda2": "0", "search": search}
    )
    assert [each.startswith("lambda1=2,") for each in settings_by_seed(app)] == [True, False]


def test_features_kept_names_features_and_a_collapsed_method():
    app = visit(
        "compare", comparison="Features kept", selectors=["TriS-JFSC", "ReliefF"], mu1="100", mu2="100", **SMALL
    )
    assert "TriS-JFSC collapsed" in text(app)
    assert "TriS-JFSC" in [trace["name"] for trace in charts(app)["kept"]["data"]]
    assert set(app.dataframe[0].value["ReliefF"]) <= set(app.session_state["workspace"].data.feature_names)
    runs = pd.read_csv(BytesIO(download(app, "kept.csv"))).set_index(["method", "top"])
    assert runs.loc[("ReliefF", 1), "kept_features"] == app.dataframe[0].value["ReliefF"][0]


def test_a_stopped_table_ranks_on_equal_splits_and_new_work_goes_on(monkeypatch):
    def all_but_the_last(requests):
        yield from in_turn((key, work) for key, work in requests if (key[1], work.args[0].seed) != ("ML-kNN", 78))
        st.stop()  # as Streamlit's own Stop does

    in_turn = queue.shared.in_turn
    monkeypatch.setattr(queue.shared, "in_turn", all_but_the_last)
    app = visit("compare", data="regions", comparison="Methods", methods=["Ridge", "ML-kNN"], splits="2", seed="77")
    assert app.button(key="continue_work_table")
    monkeypatch.undo()
    app.button(key="stop_work_table").click()
    assert list(run(app).dataframe[0].value["Method"]) == ["Ridge"]
    assert "Not ranked until it has all splits: ML-kNN" in text(app)
    app.session_state["seed"] = 80
    assert len(run(app).dataframe[0].value) == 2


def test_a_score_says_how_few_rows_it_rests_on():
    app = visit("compare", comparison="Methods", methods=["Ridge"], splits="1")
    table = pd.DataFrame({"x": np.sqrt(np.arange(40)), "a": np.arange(40) % 2, "b": np.arange(40) % 2})
    assert "rests on only 6 clean validation rows" in text(upload(app, {"own.csv": table.to_csv(index=False).encode()}))
    assert "nan" not in text(app)
    assert app.selectbox(key="metric").value == "auc"  # no row has labels to rank
    assert "Average precision" not in app.selectbox(key="metric").options


def test_the_star_needs_further_splits_and_each_row_of_the_download_has_its_own_values():
    app = visit("compare", comparison="Two parameters", data="regions", mu1="100", mu2="100")
    assert "beat the sidebar's setting**" in text(app)
    assert charts(app)["starred_0"]["layout"]["annotations"][0]["text"] == "★"
    cells = pd.read_csv(BytesIO(download(app, "map.csv")))
    assert len(cells.drop_duplicates(["mu1", "lambda2"])) == len(cells) > 100
    assert cells["collapsed"].mean() < 0.4
    assert "μ₂=100" in cells["made_with"][0]


def test_the_curves_open_with_the_parameter_that_matters_most():
    app = visit("compare", splits="1")
    points = pd.read_csv(BytesIO(download(app, "sensitivity.csv"))).groupby("parameter")["average_precision"]
    most = (points.max() - points.min()).idxmax()
    symbol = {"mu1": "μ₁", "mu2": "μ₂", "lambda1": "λ₁", "lambda2": "λ₂"}[most]
    assert f"moves most with {symbol}, from {points.min()[most]:.3f} to {points.max()[most]:.3f}" in text(app)
