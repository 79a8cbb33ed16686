"""What a benchmark says of the selections under noise."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from trisjfsc import Noise, TriSJFSC, benchmark, make_trial, planted_demo
from trisjfsc.evaluation.engine.store import FORMAT, Store

NOISE, QUICK = Noise("hybrid", 0.3), {"splits": 2, "jobs": 1, "progress": False}
STORED = Path(__file__).with_name("stored") / "job-2.json"


def model():
    return TriSJFSC(6.3, 4, 1, 0.02, scale=False)


def test_survival_and_the_planted_are_scikit_learns_kappa_though_no_clean_run_was_asked_for(tmp_path):
    data = planted_demo()
    result = benchmark({"own": model(), "Ridge": "Ridge", "RFS": "RFS"}, data, noise=NOISE, **QUICK)
    clean, noisy = (make_trial(data, noise).fit(model()) for noise in (Noise(), NOISE))
    best = [
        np.isin(range(40), np.argsort(-fit.feature_importances_)[:21]) & fit.get_support() for fit in (clean, noisy)
    ]
    shared, specific = noisy.shared_coef_.any(axis=1), noisy.specific_coef_.ravel() != 0
    expected = {
        "survival": cohen_kappa_score(*best),
        "survival_shared": cohen_kappa_score(clean.shared_coef_.any(axis=1), shared),
        "survival_specific": cohen_kappa_score(clean.specific_coef_.ravel() != 0, specific),
        "planted_shared": cohen_kappa_score(data.planted.shared, shared),
        "planted_specific": cohen_kappa_score(data.planted.specific.ravel(), specific),
    }
    assert result.runs.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert 0 < expected["survival_specific"] < 1
    assert set(result.runs["share"]) == {0.3}
    assert result.having("survival").names == ["own", "RFS"]
    assert result.having("survival_shared").names == ["own"]

    result.save(tmp_path, reference="Ridge", figures="survival")
    assert {"survival.tex", "planted_specific.tex", "survival-means.svg"} <= {path.name for path in tmp_path.iterdir()}
    assert "Ridge" not in (tmp_path / "survival.tex").read_text().partition(r"\begin{table}")[2]
    assert "survival_specific" in set(pd.read_csv(tmp_path / "summary.csv")["metric"])


def test_a_selection_that_the_noise_draws_anew_survives_by_chance_alone():
    def fickle(X, Y):
        return np.random.default_rng(int(1000 * X.sum())).random(X.shape[1])

    def blind(X, Y):
        return np.zeros(X.shape[1])

    methods = {"fickle": fickle, "blind": blind, "steady": lambda X, Y: np.arange(X.shape[1])}
    options = QUICK | {"splits": 12, "classifier": "Ridge"}
    runs = benchmark(methods, planted_demo(), top=20, noise=NOISE, **options).runs.groupby("method")
    assert runs["survival"].mean()["fickle"] == pytest.approx(0, abs=0.12)
    assert runs["survival"].count()["blind"] == 0  # its ties fall alike with and without noise, which is no survival
    assert runs["survival"].min()["steady"] == 1
    assert runs["kept_features"].first()["steady"].split("; ") == planted_demo().feature_names[:-21:-1]


def test_downloads_hold_no_value_that_a_search_replaced(tmp_path):
    grids = {"own": {"mu1": [2.0, 5.0]}}
    result = benchmark({"own": TriSJFSC(mu1=77.0, mu2=3.5)}, planted_demo(), grids=grids, **QUICK)
    result.save(tmp_path, figures=[])
    for name in ("runs.csv", "summary.csv", "tables.md", "coverage.tex", "report.html"):
        text = (tmp_path / name).read_text()
        assert "mu1=77" not in text
        assert all(each in text for each in ("mu2=3.5", *result.runs["tuned"])), name


def test_a_stored_job_opens_and_has_todays_form(tmp_path):
    stored, store = json.loads(STORED.read_text()), Store(tmp_path / "old")
    store._path(stored["inputs"]).write_text(STORED.read_text())
    assert store.load(stored["inputs"]) == stored["result"]
    benchmark({"own": model()}, planted_demo(), folder=tmp_path, **QUICK | {"splits": 1})
    (today,) = (json.loads(path.read_text()) for path in tmp_path.glob("cells/*.json"))
    (old,), (new,) = (job["result"]["records"] for job in (stored, today))
    assert (stored["format"], old.keys(), old["choice"].keys()) == (FORMAT, new.keys(), new["choice"].keys())
