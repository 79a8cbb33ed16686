import re
import threading
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

import trisjfsc
from tests.figures.paper.test_latex import compiled
from tests.pages.visit import table_csv
from trisjfsc import DataError, MLkNN, Noise, make_trial
from trisjfsc.cli import main
from trisjfsc.data import Source, from_arrays
from trisjfsc.evaluation.benchmark import MethodFailedWarning
from trisjfsc.figures.paper.files import PAPER_FILES


def planted(seed=0, n_rows=90):
    """Eight features, of which the last two decide the labels."""
    X = np.random.default_rng(seed).random((n_rows, 8))
    return from_arrays(X, np.c_[X[:, 6] > 0.5, X[:, 7] > 0.5, X[:, 6] > X[:, 7]], name=f"set {seed}")


def correlation(X, Y, sign=1):
    return sign * np.abs((X - X.mean(axis=0)).T @ Y).sum(axis=1)


def run(methods, data=None, **options):
    return trisjfsc.benchmark(methods, data or planted(), **{"splits": 2, "jobs": 1, "progress": False} | options)


def test_a_run_is_the_protocol_done_by_hand():
    runs = run([correlation], top=[2, 99], noise={"feature": [0.2]}, seed=5).runs
    trial = make_trial(planted(), Noise("feature", 0.2), seed=6)
    model = MLkNN(scale=False).fit(trial.X_train[:, 6:], trial.Y_train)
    assert runs["average_precision"][2] == pytest.approx(model.score(trial.X_test[:, 6:], trial.Y_test))
    assert runs[["split", "top", "kept"]].to_numpy().tolist() == [[0, 2, 2], [0, 99, 8], [1, 2, 2], [1, 99, 8]]


def test_every_kind_of_selector_finds_the_planted_features():
    methods = {
        "function": correlation,
        "ours": trisjfsc.RFS(),
        "by name": "ReliefF",
        "forest": ExtraTreesClassifier(10),
        "regressor": Ridge(),
        "one for each label": OneVsRestClassifier(LogisticRegression()),
        "pipeline": make_pipeline(SelectKBest(correlation, k=4), Ridge()),
        "selector in a pipeline": make_pipeline(SelectKBest(correlation, k=4), MLkNN()),
        "ties": lambda X, Y: np.zeros(8),
    }
    result = run(methods, top=2)
    means = result.means().iloc[0]
    assert means.drop("ties").nunique() == 1
    assert means["ties"] < means["function"] - 0.05
    assert set(result.runs.query("collapsed")["method"]) == {"ties"}


def test_predictors_are_compared_without_top():
    data = planted()
    methods = [trisjfsc.TriSJFSC(mu1=1e3, mu2=1e3), ExtraTreesClassifier(10), make_pipeline(PCA(), Ridge())]
    result = run(methods, {"arrays": (data.X, data.Y)}, grids={"Pipeline": {"pca__n_components": [1, 8]}})
    assert list(result.runs["collapsed"]) == [True] * 2 + [False] * 4
    assert (result.ranks()["TriSJFSC"].item(), result.runs["tuned"].iloc[-1]) == (3, "pca__n_components=8")
    assert result.runs.drop(columns="seconds").equals(
        run(methods, {"arrays": data}, grids={"Pipeline": {"pca__n_components": [1, 8]}}).runs.drop(columns="seconds")
    )


def test_other_spellings_give_the_same_runs(tmp_path):
    data = planted()
    plain = run([correlation], {"data": data}, top=2, classifier=trisjfsc.Ridge(), noise={"label": 0.25})
    frames = pd.DataFrame(data.X), pd.DataFrame(data.Y)  # both have a column 0
    other = run(
        [correlation], frames, top=2, classifier="Ridge", noise=Noise("label", np.float32(0.25)), folder=tmp_path
    )
    apart = ["seconds", "kept_features"]  # the frames name their columns otherwise
    assert other.runs.drop(columns=apart).equals(plain.runs.drop(columns=apart))


def test_a_single_label_is_shown_by_a_metric_that_it_has():
    assert "AUC of the tags" in run(["Ridge"], (planted().X, planted().Y[:, 0]))._repr_html_()


class TwoColumns(BaseEstimator):
    """Scores the labels by a pair of features."""

    def __init__(self, first=0):
        self.first = first

    def fit(self, X, y):
        return self

    def decision_function(self, X):
        return X[:, self.first : self.first + 2]

    def predict(self, X):
        return self.decision_function(X) > 0.5


@pytest.mark.parametrize(
    ("share", "headline", "tuned"), [(0.5, "average_precision", "first=0"), (0.08, "auc", "first=2")]
)
def test_a_grid_is_searched_by_the_headline_metric(share, headline, tuned):
    # The first pair ranks each row's labels rightly, but hardly the rows. The second does the reverse.
    rng = np.random.default_rng(0)
    Y = rng.random((600, 2)) < share
    within_rows = rng.random((600, 1)) + 0.1 * Y
    within_labels = np.c_[Y[:, 0], 0.1 * Y[:, 1] + 0.9]
    within_labels[:20, 1] = 0  # so that scaling leaves the second label's scores high
    result = run([TwoColumns()], (np.c_[within_rows, within_labels], Y), grids={"TwoColumns": {"first": [0, 2]}})
    assert result.headlines == [headline]
    assert set(result.runs["tuned"]) == {tuned}


def test_a_grid_is_searched_on_training_rows_only():
    seen = []

    def watched(X, Y, sign=0):
        seen.append({tuple(row) for row in X})
        return correlation(X, Y, sign)

    result = run([watched], top=[1, 2], splits=1, grids={"watched": {"sign": [-1, 1]}})
    assert set(result.runs["tuned"]) == {"sign=1"}
    assert set.union(*seen) == {tuple(row) for row in make_trial(planted()).X_train}
    assert len(seen) == 2 * 9 + 1  # both numbers of features share each ranking


@pytest.mark.parametrize(("top", "in_pipeline"), [(None, False), (2, False), (None, True)])
def test_rows_of_one_key_stay_together_in_searches_and_reach_the_last_fit(top, in_pipeline):
    sizes, given = [], []

    class Watched(Ridge):
        def fit(self, X, y, groups=None):
            sizes.extend(np.unique(X[:, 0], return_counts=True)[1])
            given.append(groups)
            return super().fit(X, y)

    data, items = planted(), np.arange(90) // 3
    keyed = replace(from_arrays(np.c_[items, data.X], data.Y), groups=items.astype(object))
    method, argument = (make_pipeline(Watched()), "watched__alpha") if in_pipeline else (Watched(), "alpha")
    run({"Watched": method}, keyed, top=top, splits=1, grids={"Watched": {argument: [1, 2]}})
    assert set(sizes) == {3}
    np.testing.assert_array_equal(given[-1], make_trial(keyed).train_groups)


@pytest.mark.parametrize(
    ("method", "error"),
    [
        (lambda X, Y: 1 / 0, "ZeroDivisionError"),
        (lambda X, Y: np.full(8, np.nan), "NaN"),
        (lambda X, Y: X.T @ Y, r"shape \(8, 3\)"),
        (lambda X, Y, random_state=None: np.arange(8 + random_state), r"shape \(9,\)"),  # on the second split alone
        (make_pipeline(PCA(3), Ridge()), "mixes"),
        (MLkNN(), "scores no features"),
    ],
)
def test_a_failed_method_is_named_and_not_ranked(method, error):
    with pytest.warns(MethodFailedWarning, match=f"Bad failed.*{error}"):
        result = run({"Bad": method, "Good": correlation}, top=2)
    assert (list(result.runs["method"]), set(result.failures["method"])) == (["Good"] * 2, {"Bad"})


def test_the_same_function_resumes_and_a_changed_one_does_not(tmp_path):
    def mean_with(sign):
        return run({"Mine": lambda X, Y: correlation(X, Y, sign)}, top=2, folder=tmp_path).runs

    first = mean_with(1)
    assert mean_with(1).equals(first)  # down to the seconds
    assert mean_with(-1)["average_precision"].max() < first["average_precision"].min()


def test_workers_give_the_same_runs_and_name_what_cannot_reach_them():
    lock = threading.Lock()
    with pytest.warns(MethodFailedWarning, match="Locked.*another process"):
        result = run({"Mine": correlation, "Locked": lambda X, Y: lock}, top=2, jobs=2)
    assert result.means().equals(run({"Mine": correlation}, top=2).means())


def test_the_files_own_split_counts_once():
    data = trisjfsc.load(Source("train.csv", table_csv(40)), Source("test.csv", table_csv(20, seed=1)), labels=-2)
    result = run(["Ridge", "ML-kNN"], data, split="file", splits=10)
    assert (len(result.runs), list(result.paired()["verdict"])) == (2, [""])


@pytest.mark.parametrize(
    ("methods", "options", "cause"),
    [
        ([correlation], {}, "Give top"),
        (["ReliefF"], {}, "Give top"),
        (["Ridge"], {"grids": {"Ridge": {"alfa": [1, 2]}}}, "Invalid parameter 'alfa'"),
        (["Ridge"], {"grids": {"RFS": {"gamma": [1]}}}, "grid for 'RFS'"),
        (["Ridge"], {"grids": {"Ridge": {"alpha": 1}}}, "list of values"),
        ([Ridge(), Ridge(2)], {}, "Two methods"),
        (["Ridge"], {"split": "file"}, "no test part"),
        (["Ridge"], {"noise": {"label": "0.1"}}, "Give the noise as"),
        (["Ridge"], {"top": 1, "classifier": correlation}, "classifier predicts nothing"),
        (["Ridge"], {"data": (pd.DataFrame({"colour": ["red"] * 9}), np.eye(9))}, "must be numbers"),
    ],
)
def test_a_mistake_is_refused_before_the_work(methods, options, cause):
    with pytest.raises(DataError, match=cause):
        run(methods, **options)


NAME = r"[My_way] & 100% $μ₁$ #{x}~^\input <b>|ℓ≈∞√"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    methods = {NAME: correlation, "JFSC": "JFSC", "Some": lambda X, Y: np.arange(8 if len(X) == 60 else 0)}
    with pytest.warns(MethodFailedWarning):
        result = run(methods, {NAME: planted(), "_b": planted(1, 60)}, top=[1, 2], noise={"label": [0, 0.2]})
    return result, result.save(tmp_path_factory.mktemp("saved")).parent


def test_the_saved_files_hold_the_result(saved):
    result, folder = saved
    np.testing.assert_allclose(pd.read_csv(folder / "runs.csv")["coverage"], result.runs["coverage"])
    assert result.friedman().left_out == ("Some",)
    report, first = (folder / "report.html").read_text(), result.summary().iloc[0]
    for text in ("seeds 0, 1", np.__version__, "JFSC (reconstructed)", "gamma=", "shape (0,)", "&lt;b&gt;"):
        assert text in report
    assert not any(text in report for text in ("<b>", "<script", "http"))
    assert rf"{first['mean']:.3f} $\pm$ {first['std']:.3f}" in (folder / "average_precision.tex").read_text()
    assert r"\[My\_way\] \& 100% \$μ₁\$ \#{x}\~^\\input \<b\>\|" in (folder / "tables.md").read_text()
    for figure in ("critical-difference", "features-kept", "noise"):
        assert NAME in "".join(ElementTree.parse(folder / f"average_precision-{figure}.svg").getroot().itertext())


def test_the_tables_compile(saved, tmp_path):
    tables = "\\clearpage".join(path.read_text("utf-8") for path in saved[1].glob("*.tex"))
    assert "Missing character" not in compiled(tables, tmp_path)


def test_save_replaces_its_own_files_and_no_others(saved, tmp_path):
    result, folder = saved
    for file in folder.glob("[!.]*"):
        assert PAPER_FILES[file.name].recognises(file), file.name
    (tmp_path / "coverage.tex").write_text("My chapter on coverage")
    with pytest.raises(DataError, match=r"coverage\.tex"):
        result.only(top=1, noise="none").save(tmp_path, figures=[])
    assert len(list(tmp_path.glob("[!.]*"))) == 1


def test_the_command_imports_a_method_and_groups_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("own_selector.py").write_text("def rank(X, Y, power=1):\n    return X.var(axis=0) ** power\n")
    for seed, name in enumerate(["a-train.csv", "a-test.csv", "b.csv"]):
        Path(name).write_bytes(table_csv(30, seed=seed))
    words = "benchmark a-train.csv b.csv a-test.csv --labels -2 --top 1 --splits 1 --jobs 1 --method"
    assert main(f"{words} own_selector:rank ReliefF --grid rank:power=1,2 --noise swap:10%".split()) == 0
    runs = pd.read_csv("benchmark/runs.csv")
    assert runs[["data", "method", "training_rows"]].to_numpy().tolist() == [
        [data, method, rows] for data, rows in (("a", 40), ("b", 20)) for method in ("rank", "ReliefF")
    ]
    assert main(f"{words} own_selector:absent".split()) == 1
    assert "has no attribute 'absent'" in capsys.readouterr().err


def test_one_set_gives_a_row_a_method_and_marks_a_collapsed_one(tmp_path):
    run({"Flat": trisjfsc.TriSJFSC(mu1=1e3, mu2=1e3), "Ridge": "Ridge"}, splits=1).save(tmp_path, figures=[])
    table = (tmp_path / "tables.md").read_text()
    assert re.search(r"held-out rows.*\n\n\| Method \| set 0 .*\n.*\n\| Flat \| [.\d]+ † \|\n\| Ridge \| \*\*", table)
