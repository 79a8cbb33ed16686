import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.baselines.problems import problem
from tests.baselines.test_every_method import METHODS
from trisjfsc import AutoTriSJFSC, DataError, DecoySelector, MLkNN, Model, Preparation, Ridge, TriSJFSC, explain, load


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"noise": rng.normal(size=90), "kelvin": rng.normal(300, 5, 90), "shop": rng.choice(list("pqr"), 90)}
    )
    labels = pd.DataFrame({"hot": table["kelvin"] > 300, "q": table["shop"] == "q"}) ^ (rng.random((90, 2)) < 0.1)
    return load(table.join(labels), labels=list(labels))


def total(parts):
    return parts.base + (parts.shared + parts.specific).sum(axis=1)


@pytest.mark.parametrize("method", [TriSJFSC, AutoTriSJFSC, *METHODS])
def test_the_parts_add_up_or_the_note_says_why_not(method):
    X, Y = problem()
    model = method().fit(3 * X + 7, Y)
    parts = explain(model, 3 * X + 7)
    scores = model.decision_function(3 * X + 7)
    if "remainder" in parts.note:
        np.testing.assert_allclose(total(parts) + parts.remainder, scores, atol=1e-10)
    else:
        np.testing.assert_allclose(total(parts), scores, atol=1e-10)


def test_a_model_is_explained_in_its_own_names_and_units(data):
    model = Model.fit(data, TriSJFSC(1, 0.8, lambda2=0))
    parts = explain(model, data.features[:5])
    np.testing.assert_allclose(total(parts), model.decision_function(data.features[:5]), atol=1e-12)
    first = parts.table(0, "hot").iloc[0]
    assert first["feature"] == "kelvin"
    assert (first["value"], first["reference"]) == pytest.approx((data.X[0, 1], data.X[:, 1].mean()))
    np.testing.assert_array_equal(parts.specific.any(axis=0), model.estimator.specific_coef_ != 0)
    np.testing.assert_array_equal(parts.shared.any(axis=0), model.estimator.shared_coef_ != 0)
    with pytest.raises(DataError, match="no label 'cold'"):
        parts.table(0, "cold")


@pytest.mark.parametrize("first", [True, False])
def test_a_pipelines_parts_are_least_squares_own(data, first):
    selector = DecoySelector(0.05, n_shuffles=10)
    steps = [selector, Preparation()] if first else [Preparation(), selector]
    pipeline = make_pipeline(*steps, StandardScaler(), Ridge(1e-7)).fit(data.features, data.Y)
    parts = explain(pipeline, data.features)
    assert parts.feature_names == ["kelvin", "shop=p", "shop=q", "shop=r"]
    slopes = LinearRegression().fit(data.X[:, 1:], data.Y).coef_[:, 0]
    np.testing.assert_allclose(parts.specific[:, 0], np.outer(data.X[:, 1] - data.X[:, 1].mean(), slopes), atol=1e-5)
    np.testing.assert_allclose(total(parts), pipeline.decision_function(data.features), atol=1e-9)


def test_a_model_that_is_not_linear_says_what_is_explained():
    X, Y = problem(200)
    parts = explain(MLkNN().fit(X, Y), X[:1])
    assert "linear fit to its scores on its training rows" in parts.note
    assert set(np.argsort(np.linalg.norm(parts.M, axis=1))[-3:]) == {0, 1, 2}
