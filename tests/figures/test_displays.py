import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import trisjfsc
from trisjfsc import ConvergenceDisplay, TriSJFSC, WeightsDisplay

DATA = trisjfsc.planted_demo().take(slice(150))


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def model():
    return TriSJFSC(mu1=1, mu2=0.5, lambda2=0.02).fit(DATA.X, DATA.Y)


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_convergence_ends_at_the_models_own_bounds(model):
    recorded, history = ConvergenceDisplay.from_estimator(model, terms=True), model.history_
    watched = ConvergenceDisplay.from_estimator(model, DATA.X, DATA.Y, c="red")
    for display in (recorded, watched):
        assert display.lines_["objective"].get_ydata()[-1] == pytest.approx(model.objective_)
        assert display.lines_["lower_bound"].get_ydata()[-1] == pytest.approx(model.lower_bound_)
    assert len(watched.history) > len(history) + 3
    assert model.history_ is history
    terms = [line.get_ydata() for name, line in recorded.lines_.items() if name not in ("objective", "lower_bound")]
    np.testing.assert_allclose(np.sum(terms, axis=0), history["objective"])


def test_runs_share_axes_and_only_a_proven_bound_is_drawn(model):
    first = ConvergenceDisplay.from_estimator(model)
    for other in (TriSJFSC(solver="paper", max_iter=5), trisjfsc.HNOML(max_iter=3)):
        display = ConvergenceDisplay.from_estimator(other.fit(DATA.X, DATA.Y), ax=first.ax_)
        assert list(display.lines_) == ["objective"]
    assert len({line.get_color() for line in first.ax_.lines}) == 3
    assert first.ax_.get_legend().get_texts()[-1].get_text() == "HNOML (reconstructed)"


def test_each_cell_holds_the_weight_that_its_names_say(model):
    names = {"feature_names": DATA.feature_names, "label_names": DATA.label_names}
    display = WeightsDisplay.from_estimator(model, **names, max_features=12, max_labels=5)
    matrices = model.shared_coef_, model.specific_coef_
    for ax, image, matrix in zip(display.axes_, display.images_, matrices, strict=True):
        table = pd.DataFrame(matrix, DATA.feature_names, DATA.label_names)[ticks(ax.xaxis)]
        shown = table.loc[ticks(ax.yaxis)]
        np.testing.assert_array_equal(image.get_array().filled(np.nan), shown.where(shown != 0))
        assert np.linalg.norm(shown, axis=1).min() >= np.linalg.norm(table.drop(shown.index), axis=1).max()
        assert image.get_clim() == (-np.abs(matrices).max(), np.abs(matrices).max())
        assert ax.get_ylabel() == "Feature (the strongest 12 of 40)"


def test_names_follow_a_pipeline_and_stay_text():
    rng, name = np.random.default_rng(0), r"$\cost$ <b>"
    X = pd.DataFrame({"rare": np.arange(60) == 0, "noise": rng.random(60), name: rng.random(60)}).astype(float)
    pipeline = make_pipeline(trisjfsc.Preparation(), VarianceThreshold(0.03), trisjfsc.Ridge())
    search = GridSearchCV(pipeline, {"ridge__alpha": [1]}, cv=2).fit(X, X[name] > 0.5)
    display = WeightsDisplay.from_estimator(search)
    assert ticks(display.axes_[0].yaxis) == [name, "noise"]
    display.figure_.savefig(io.BytesIO(), format="svg")  # read as mathematics, the name would fail here


def test_a_model_file_has_its_names_and_needs_the_rows_for_a_history(tmp_path):
    fitted = trisjfsc.Model.fit(DATA, TriSJFSC())
    trisjfsc.save_model(fitted, tmp_path / "model")
    loaded = trisjfsc.load_model(tmp_path / "model")
    assert ticks(WeightsDisplay.from_estimator(loaded).axes_[1].xaxis) == DATA.label_names
    with pytest.raises(TypeError, match="came from a model file"):
        ConvergenceDisplay.from_estimator(loaded)
    history = ConvergenceDisplay.from_estimator(loaded, DATA.features, DATA.Y).history
    assert history["objective"].iloc[-1] == pytest.approx(fitted.estimator.objective_)


def test_auto_says_which_fit_is_drawn():
    auto = trisjfsc.AutoTriSJFSC().fit(DATA.X[:60, :6], DATA.Y[:60, :2])
    assert WeightsDisplay.from_estimator(auto).figure_.get_suptitle() == "The TriSJFSC inside AutoTriSJFSC"
    assert ConvergenceDisplay.from_estimator(auto).history is auto.linear_model_.history_


def test_refusals_name_their_cause(model):
    with pytest.raises(NotFittedError):
        WeightsDisplay.from_estimator(TriSJFSC())
    with pytest.raises(TypeError, match="MLkNN is not one of trisjfsc's linear methods"):
        WeightsDisplay.from_estimator(trisjfsc.MLkNN().fit(DATA.X, DATA.Y))
    with pytest.raises(ValueError, match="8 labels, but label_names has 1"):
        WeightsDisplay.from_estimator(model, label_names=["A"])
    with pytest.raises(ValueError, match="2 heatmaps"):
        WeightsDisplay.from_estimator(model, ax=plt.gca())
    with pytest.raises(ValueError, match="both X and y"):
        ConvergenceDisplay.from_estimator(model, DATA.X)
