"""Every result of the public functions reads as one line, and keeps users' names as text in a notebook."""

import numpy as np
import pytest

import trisjfsc
from trisjfsc.data.dataset import from_arrays

NAME = "<img src=x>"


@pytest.fixture(scope="module")
def results():
    X = np.random.default_rng(0).random((120, 2))
    Y = X > 0.5
    Y[X[:, 0].argmax(), 0] = False
    data = from_arrays(X, Y, name=NAME, feature_names=[NAME, "b"], label_names=[f"{NAME}!", "B"])
    model = trisjfsc.Model.fit(data, trisjfsc.TriSJFSC())
    methods = {NAME: trisjfsc.Ridge(), "kNN": trisjfsc.MLkNN()}
    benchmark = trisjfsc.benchmark(methods, {"set": data}, splits=1, jobs=1, progress=False)
    return {
        "Dataset": data,
        "Planted": trisjfsc.planted_demo().planted,
        "Trial": trisjfsc.make_trial(data, trisjfsc.Noise("label", 0.25)),
        "Iterate": next(trisjfsc.TriSJFSC().iter_fit(X, Y)),
        "Tuning": trisjfsc.tune(trisjfsc.Ridge(), X, Y, grid={"alpha": [1e4, 0.1]}),
        "Model": model,
        "Explanation": trisjfsc.explain(model, data.features),
        "LabelAudit": trisjfsc.audit_labels(data),
        "Benchmark": benchmark,
        "Friedman": benchmark.friedman("average_precision"),
    }


def test_a_result_is_one_line(results):
    for kind, result in results.items():
        assert repr(result).startswith(f"<{kind}")
        assert len(repr(result)) <= 130
        assert "\n" not in repr(result)
    assert "80 training rows, 20 of them noised, 40 held out" in repr(results["Trial"])
    assert "2 methods, 1 data set, 2 runs" in repr(results["Benchmark"])


@pytest.mark.parametrize("kind", ["Dataset", "Explanation", "LabelAudit", "Benchmark", "Friedman"])
def test_names_in_a_table_stay_text(results, kind):
    page = results[kind]._repr_html_()
    assert "&lt;img src=x&gt;" in page.partition("<table")[2]
    assert "<img" not in page


def test_a_table_is_cut_after_its_best_rows(results):
    assert "and 110 more rows" in results["Dataset"]._repr_html_()
    assert results["Tuning"]._repr_html_().partition("<td>")[2].startswith("0.1<")
