"""The calls whose results are in stored/. Released code made those: a later commit would merely agree with itself."""

import json
from functools import cache
from pathlib import Path

import numpy as np

import trisjfsc
from trisjfsc import baselines, model
from trisjfsc.data import from_arrays
from trisjfsc.metrics import per_label

STORED = Path(__file__).with_name("stored")
TABLE, NEW_ROWS = STORED / "table.csv", STORED / "new-rows.csv"
LABELS = ["a", "b", "c"]
EVALUATED = ("average_precision", "hamming_loss", "ranking_loss", "one_error", "coverage", "micro_f1", "macro_f1")

ESTIMATORS = {
    "TriSJFSC": trisjfsc.TriSJFSC,
    "TriSJFSC, paper": lambda: trisjfsc.TriSJFSC(solver="paper"),
    "TriSJFSC, unscaled": lambda: trisjfsc.TriSJFSC(8, 5, 0.8, 0.05, 3, scale=False),
    "TriSJFSCnF": trisjfsc.TriSJFSCnF,
    "TriSJFSCnG": trisjfsc.TriSJFSCnG,
    "AutoTriSJFSC": trisjfsc.AutoTriSJFSC,
    "BR": trisjfsc.BR,
    "HNOML": trisjfsc.HNOML,
    "JFSC": trisjfsc.JFSC,
    "LabelFrequency": baselines.LabelFrequency,
    "MLkNN": trisjfsc.MLkNN,
    "RFS": trisjfsc.RFS,
    "Ridge": trisjfsc.Ridge,
    "SFUS": trisjfsc.SFUS,
    "CPLST": trisjfsc.CPLST,
    "CompressedSensing": trisjfsc.CompressedSensing,
    "PLST": trisjfsc.PLST,
}


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def generated(n_rows, seed):
    """Seven features and four labels: no two of the sizes are alike, so a transposed array shows."""
    weights = np.random.default_rng(0).normal(size=(7, 4)) * (np.arange(7) < 5)[:, None]
    rng = np.random.default_rng([1, seed])
    X = rng.normal(size=(n_rows, 7))
    return X, (X @ weights + 0.3 * rng.normal(size=(n_rows, 4)) > 0).astype(int)


X, Y = generated(90, seed=0)
X_NEW, Y_NEW = generated(6, seed=1)


@cache
def fitted(name):
    return ESTIMATORS[name]().fit(X, Y)


def numbers():
    """Results of the public functions, by name."""
    scores = fitted("Ridge").decision_function(X)
    data, problem = trisjfsc.load(TABLE, labels=LABELS), model.Problem(trisjfsc.Preparation().fit_transform(X), Y)
    tuned = trisjfsc.tune(trisjfsc.Ridge(), X, Y)
    found = {
        "evaluate": [trisjfsc.evaluate(Y, scores)[name] for name in (*EVALUATED, "skipped_rows")],
        "per_label": per_label(Y, scores)[["positives", "precision", "recall", "f1", "error_rate", "auc"]],
        "load": np.nan_to_num(data.X[:8], nan=-1),
        "Preparation": trisjfsc.Preparation().fit(data.frame).transform(trisjfsc.read_frame(NEW_ROWS)),
        "sample_rows": trisjfsc.sample_rows(100, 8, seed=2),
        "rescale": _four(model.rescale(model.Parameters(), 100, 250)),
        "provably_collapsed": [model.provably_collapsed(problem, model.Parameters(mu, mu)) for mu in (1, 100)],
        "tune": [tuned.score, *tuned.best.values()],
    }
    for make in (trisjfsc.planted_demo, trisjfsc.wavy_regions, trisjfsc.digit_segments):
        found[make.__name__] = [*make().X.shape, *make().X[5, :4], *make().Y.sum(axis=0)]
    for split in ("random", "stratified"):
        found[f"{split} split"] = trisjfsc.make_trial(data, seed=3, split=split).test_rows
    for kind in ("hybrid", "feature", "label", "flip", "swap", "hide"):
        trial = trisjfsc.make_trial(from_arrays(X, Y), trisjfsc.Noise(kind, 0.2, 0.4), seed=1)
        found[f"{kind} noise"] = [*trial.X_train.sum(axis=0), *np.nansum(trial.Y_train, axis=0)]
    return {name: np.asarray(values, dtype=float) for name, values in found.items()}


def _four(parameters):
    return [parameters.mu1, parameters.mu2, parameters.lambda1, parameters.lambda2]


def auto_precisions():
    """AutoTriSJFSC's average precision on clean rows, after it learned from clean and from noisy ones."""
    found = {}
    for data in (trisjfsc.planted_demo(), trisjfsc.wavy_regions()):
        for share in (0.0, 0.2):
            trial = trisjfsc.make_trial(data, trisjfsc.Noise("hybrid", share))
            auto = trisjfsc.AutoTriSJFSC(scale=False).fit(trial.X_train, trial.Y_train)
            found[f"{data.name}, {share:.0%} noise"] = trial.score(auto)["average_precision"]
    return found
