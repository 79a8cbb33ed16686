"""How well wrong labels are ranked, beside cleanlab and beside counting a row's labels.

python -m benchmarks.suspects [rows] [twins]
"""

from itertools import product

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from benchmarks.common import print_table, run_sections
from trisjfsc import AutoTriSJFSC, Noise, make_trial
from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.evaluation.paper.protocol import paper_set, set_title
from trisjfsc.evaluation.trial import Trial
from trisjfsc.label_noise.scorers.designs import SPARSE_SHARE

SETS = ("emotions", "birds", "yeast", "scene")
SEEDS = range(3)
NOISES = {
    "20% inverted": Noise("label", 0.2),
    "20% half-flipped": Noise("flip", 0.2, 0.5),
    "20% swapped": Noise("swap", 0.2),
    "30% hybrid": Noise("hybrid", 0.3),
}


def logistic_chances(X: Matrix, Y: Floats, seed: int) -> Floats:
    """What cleanlab is given: (n, c) probabilities from five-fold logistic regression."""
    classifier = OneVsRestClassifier(LogisticRegression(max_iter=1000))
    X = sparse.csr_array(X) if (X != 0).mean() < SPARSE_SHARE else X  # only for speed
    folds = KFold(5, shuffle=True, random_state=seed)
    return cross_val_predict(classifier, X, Y.astype(int), cv=folds, method="predict_proba")


def aucs(trial: Trial) -> list[float]:
    X, Y = trial.X_train, trial.Y_train
    chances = logistic_chances(X, Y, trial.seed)
    quality = get_label_quality_scores([np.flatnonzero(row).tolist() for row in Y], chances)
    suspicions = AutoTriSJFSC(scale=False).fit(X, Y).label_suspicion_, -quality, Y.sum(axis=1)
    return [roc_auc_score(trial.label_noised, suspicion) for suspicion in suspicions]


def row(key: str, noise: str) -> list[str]:
    data = paper_set(key)
    means = np.mean([aucs(make_trial(data, NOISES[noise], seed)) for seed in SEEDS], axis=0)
    return [set_title(key), noise, *(f"{mean:.3f}" for mean in means)]


def rows() -> None:
    header = ["Set", "Noise", "AutoTriSJFSC", "cleanlab", "Label count"]
    print_table(f"AUC over {len(SEEDS)} splits", header, (row(*case) for case in product(SETS, NOISES)))


def twins() -> None:
    """Target: a row's twin, or a near copy with its key, does not vouch for it."""

    def copies(trial: Trial) -> list[float]:
        X, Y, places = trial.X_train, trial.Y_train, np.arange(len(trial.Y_train))
        twice = np.tile(places, 2)
        nearly = X[twice] + np.random.default_rng(0).normal(0, 1e-3, X[twice].shape)
        cases = (X, places, None), (X[twice], twice, None), (nearly, twice, twice), (nearly, twice, None)
        return [
            roc_auc_score(trial.label_noised[at], AutoTriSJFSC().fit(features, Y[at], groups=keys).label_suspicion_)
            for features, at, keys in cases
        ]

    trials = {key: make_trial(paper_set(key), NOISES["20% swapped"]) for key in ("emotions", "scene")}
    header = ["Set", "Each row once", "Twice", "Near copies with a key", "Near copies without"]
    table = ([set_title(key), *(f"{auc:.3f}" for auc in copies(trial))] for key, trial in trials.items())
    print_table("AUC for 20% swapped labels, on one split", header, table)


if __name__ == "__main__":
    run_sections(rows, twins)
