import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from tests.baselines.problems import problem
from trisjfsc.compression import CPLST, PLST, RLC

X, Y = problem(n_labels=10)


@pytest.mark.parametrize(("asked", "codes"), [(1, 1), (1.0, 10), (0.5, 5), (0.01, 1), (np.int64(10), 10)])
def test_codes_are_a_count_or_a_share(asked, codes):
    assert PLST(asked).fit(X, Y).encode(Y).shape == (60, codes)


@pytest.mark.parametrize("asked", [0, 11, 1.5, 0.0, None])
def test_an_impossible_number_of_codes_is_refused(asked):
    with pytest.raises(ValueError, match="from 1 to the 10 labels"):
        PLST(asked).fit(X, Y)


@pytest.mark.parametrize("model", [PLST(1.0), CPLST(1.0), RLC(1.0, weighted=False)], ids=repr)
def test_as_many_codes_as_labels_lose_nothing(model):
    model.set_params(alpha=2, scale=False).fit(X, Y)
    np.testing.assert_allclose(model.decode(model.encode(Y)), Y, atol=1e-12)
    np.testing.assert_allclose(model.decision_function(X), Ridge(2).fit(X, Y).predict(X), atol=1e-10)


def test_tables_of_another_width_are_refused():
    model = PLST(3).fit(X, Y)
    with pytest.raises(ValueError, match="10 labels, but 1 columns"):
        model.encode(Y[:, :1])
    with pytest.raises(ValueError, match="3 codes, but 10 columns"):
        model.decode(Y)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_codes", [1, 3])
@pytest.mark.parametrize(
    "regressor",
    [
        SVR(),
        KNeighborsRegressor(),
        MultiOutputRegressor(KNeighborsRegressor()),
        RandomForestRegressor(5, random_state=0),
        make_pipeline(StandardScaler(), SVR()),
    ],
    ids=lambda regressor: type(regressor).__name__,
)
def test_any_regressor_learns_the_codes(regressor, n_codes):
    model = RLC(n_codes, regressor=regressor).fit(X, Y)
    assert r2_score(model.encode(Y), model.encode(model.decision_function(X))) > 0.5
    assert not hasattr(regressor, "n_features_in_"), "the caller's regressor was fitted"
