import io
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from trisjfsc import AutoTriSJFSC, Model, Preparation, TriSJFSC, audit_labels, load, load_model, planted_demo
from trisjfsc.data import Question, from_arrays
from trisjfsc.data.features.scaling import dense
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
    X[5], new[0, 3] = -9999, 9999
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
    assert any(isinstance(note, Question) and "'-9999', in 'feature 1'" in note for note in data.notes)
    model = Model.fit(data, AutoTriSJFSC(), card=False)
    loaded = load_model(io.BytesIO(model_bytes(model)))
    assert loaded.predictions(data.features).equals(model.predictions(data.features))
    assert np.abs(loaded.decision_function(data.features)).max() < 3
    assert "-9999" in loaded.preparation.doubts(data.features)[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["birds", "cal500", "emotions"])
def test_the_papers_heavy_tails_are_measurements(shared_data, name):
    X = load(*(shared_data / "paper").glob(f"{name}*")).X
    prepared, scaled = Preparation().fit(X[::2]).transform(X), MinMaxScaler().fit(X[::2]).transform(X)
    near = np.abs(scaled - 0.5) <= 2.5
    assert near[::2].all()
    np.testing.assert_allclose(prepared[near], scaled[near], atol=1e-9)


def orders(n_rows, seed):
    """8% of the amounts are large, and the first label marks those."""
    rng = np.random.default_rng(seed)
    large, others = rng.random(n_rows) < 0.08, rng.normal(size=(n_rows, 3))
    amounts = np.where(large, rng.uniform(30_000, 90_000, n_rows), rng.uniform(1, 80, n_rows))
    return np.column_stack([amounts, others]), np.column_stack([large, others[:, 0] > 0, amounts > 40]).astype(int)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [TriSJFSC(), make_pipeline(Preparation(), AutoTriSJFSC())])
def test_true_large_values_are_learned_and_so_are_the_small(model):
    X, Y = orders(400, seed=1)
    model.fit(*orders(400, seed=0))
    np.testing.assert_array_equal(model.predict(X)[:, 0], Y[:, 0])
    assert roc_auc_score(Y[:, 2], model.decision_function(X)[:, 2]) > 0.97


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("far", [[], [1e9], [-1e6, 3.4e38], [0], orders(300, seed=0)[0][:30, 0] + 5000])
def test_far_values_keep_their_order_and_squeeze_nothing(far, form):
    years = np.linspace(1990, 2020, 200)
    new = np.array([-1e300, -1e6, 0, 202, 1900, 1990, 2020, 2100, 3400, 3600, 20_200, 1e7, 1e12, 1e300])
    prepared = dense(Preparation().fit(form(np.r_[years, far][:, None])).transform(form(new[:, None]))).ravel()
    assert (np.diff(prepared) > 0).all()
    assert prepared[6] - prepared[5] > 0.2
    assert np.abs(prepared).max() < 5


def test_tamed_values_are_shown_in_their_own_units():
    X, _ = orders(300, seed=0)
    preparation = Preparation().fit(X)
    np.testing.assert_allclose(preparation.in_own_units(preparation.transform(X)), X, rtol=1e-9, atol=1e-9)


def test_a_code_among_many_large_values_is_a_measurement():
    amounts = orders(300, seed=0)[0][:, 0]
    assert wild_rows([-999, 1e12, 32767, 65535, *amounts], np.array) == [0, 1]


def test_a_model_file_of_version_2_still_fills_far_values():
    model = load_model(Path(__file__).parents[2] / "prediction" / "stored" / "model-2.trisjfsc")
    fill, far = model.preparation.fill_[None], np.full((1, len(model.preparation.fill_)), 1e12)
    varies = model.preparation.wild_values_.limits[1] < 1e12
    assert varies.any()
    np.testing.assert_array_equal(model.preparation.wild_values_.replace(far)[:, varies], fill[:, varies])


def test_their_rows_are_still_suspects():
    X = DEMO.X[:100].copy()
    X[5, 2] = -9999
    first = audit_labels(from_arrays(X, DEMO.Y[:100])).feature_table().iloc[0]
    assert (first["row"], first["oddest_feature"]) == (6, "feature 3")
