"""How well wrong labels are ranked, beside cleanlab and beside counting a row's labels.

python -m benchmarks.suspects
"""

from itertools import product

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from benchmarks.common import print_table
from trisjfsc import AutoTriSJFSC, Noise, make_trial
from trisjfsc.evaluation.trial import Trial
from trisjfsc.reproduction.protocol import paper_set, set_title

SETS = ("emotions", "birds", "yeast", "scene")
SEEDS = range(3)
NOISES = {
    "20% inverted": Noise("label", 0.2),
    "20% half-flipped": Noise("flip", 0.2, 0.5),
    "20% swapped": Noise("swap", 0.2),
    "30% hybrid": Noise("hybrid", 0.3),
}


def aucs(trial: Trial) -> list[float]:
    X, Y = trial.X_train, trial.Y_train.astype(int)
    folds = KFold(5, shuffle=True, random_state=trial.seed)
    classifier = OneVsRestClassifier(LogisticRegression(max_iter=1000))
    chances = cross_val_predict(classifier, X, Y, cv=folds, method="predict_proba")
    quality = get_label_quality_scores([np.flatnonzero(row).tolist() for row in Y], chances)
    suspicions = AutoTriSJFSC(scale=False).fit(X, Y).label_suspicion_, -quality, Y.sum(axis=1)
    return [roc_auc_score(trial.label_noised, suspicion) for suspicion in suspicions]


def row(key: str, noise: str) -> list[str]:
    data = paper_set(key)
    means = np.mean([aucs(make_trial(data, NOISES[noise], seed)) for seed in SEEDS], axis=0)
    return [set_title(key), noise, *(f"{mean:.3f}" for mean in means)]


if __name__ == "__main__":
    header = ["Set", "Noise", "AutoTriSJFSC", "cleanlab", "Label count"]
    print_table(f"AUC over {len(SEEDS)} splits", header, (row(*case) for case in product(SETS, NOISES)))
