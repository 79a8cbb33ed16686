import io

import numpy as np
import pytest
from scipy import sparse

from trisjfsc import AutoTriSJFSC, Model, Preparation, TriSJFSC, audit_labels, load, load_model, planted_demo
from trisjfsc.data import from_arrays
from trisjfsc.data.features.wild_values import WildValues, WildValuesWarning
from trisjfsc.prediction.model_file import model_bytes

DEMO = planted_demo()
RNG = np.random.default_rng(0)
COLUMNS = {
    "normal": RNG.standard_normal(200),
    "age": RNG.integers(18, 100, 200),
    "income": RNG.uniform(20_000, 90_000, 200),
    "rating": RNG.integers(1, 6, 200),
    "flag": RNG.random(200) < 0.1,
    "constant": np.ones(200),
    "price": RNG.choice([9.99, 49, 99, 99.99, 250, 999], 200),
    "heavy tail": RNG.lognormal(0, 2, 200),
    "mostly zero": np.r_[np.zeros(197), 0.001, 0.002, 5],
    "two groups": np.r_[RNG.random(120), 1000 + RNG.random(80)],
}


def wild_rows(column, form):
    X = form(np.array(column, dtype=float)[:, None])
    return sorted(WildValues.of(X).cells(X)[0])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("name", COLUMNS)
def test_clean_columns_have_none(name, form):
    assert wild_rows(COLUMNS[name], form) == []


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("normal", [-9999]),
        ("normal", [-999] * 500),
        ("normal", [1e6, -3.4e38, 4321, -999.9]),
        ("age", [999, 999]),
        ("income", [-999] * 5),
        ("rating", [99, -99]),
        ("flag", [-9999]),
        ("flag", [12345]),
        ("constant", [-9999]),
        ("price", [-1e9, 999999]),
    ],
)
def test_planted_values_are_found_and_no_others(name, values, form):
    assert wild_rows([*values, np.nan, *COLUMNS[name]], form) == list(range(len(values)))


def test_they_are_prepared_as_if_missing():
    X = np.where(RNG.random(DEMO.X.shape) < 0.02, -999, DEMO.X)
    with pytest.warns(WildValuesWarning, match="-999"):
        prepared = Preparation().fit_transform(X)
    np.testing.assert_allclose(prepared, Preparation().fit_transform(np.where(X == -999, np.nan, X)))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_estimator_scales_without_them_in_training_and_after(form):
    X, new = DEMO.X.copy(), DEMO.X[:2].copy()
    X[5], new[0, 3] = -9999, 1e7
    with pytest.warns(WildValuesWarning):
        model = TriSJFSC().fit(form(X), DEMO.Y)
    assert model.score(DEMO.X, DEMO.Y) == pytest.approx(TriSJFSC().fit(DEMO.X, DEMO.Y).score(DEMO.X, DEMO.Y), abs=0.01)
    with pytest.warns(WildValuesWarning, match="x3"):
        scores = model.decision_function(form(new))
    new[0, 3] = np.delete(DEMO.X[:, 3], 5).mean()
    np.testing.assert_allclose(scores, model.decision_function(new))
    assert X[5, 0] == -9999


def test_a_saved_model_knows_them():
    X = DEMO.X[:100].copy()
    X[5, 0] = -9999
    data = from_arrays(X, DEMO.Y[:100])
    assert any(note.startswith("Warning") and "'-9999', in 'feature 1'" in note for note in data.notes)
    model = Model.fit(data, AutoTriSJFSC())
    loaded = load_model(io.BytesIO(model_bytes(model)))
    assert loaded.predictions(data.features).equals(model.predictions(data.features))
    assert np.abs(loaded.decision_function(data.features)).max() < 3
    assert "-9999" in loaded.preparation.doubts(data.features)[0]


@pytest.mark.parametrize("name", ["birds", "cal500", "emotions"])
def test_the_papers_heavy_tails_are_measurements(shared_data, name):
    X = load(*(shared_data / "paper").glob(f"{name}*")).X
    prepared = Preparation().fit(X[::2]).transform(X)
    span = np.ptp(X[::2], axis=0)
    np.testing.assert_array_equal(prepared, (X - X[::2].min(axis=0)) / np.where(span > 0, span, 1))


def test_their_rows_are_still_suspects():
    X = DEMO.X[:100].copy()
    X[5, 2] = -9999
    first = audit_labels(from_arrays(X, DEMO.Y[:100])).feature_table().iloc[0]
    assert (first["row"], first["oddest_feature"]) == (6, "feature 3")
