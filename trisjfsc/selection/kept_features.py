"""Keeping only the features that beat the decoys: what it costs, and the data that is left."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.baselines import LabelFrequency, MLkNN, Ridge
from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.export import dataset_csv
from trisjfsc.data.schema.roles import GROUP, ID, LABEL, TAGS
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.accuracy import Accuracy
from trisjfsc.evaluation.measurement import named
from trisjfsc.evaluation.trial import Subset, Trial
from trisjfsc.metrics import AUC, per_label, rankable_rows
from trisjfsc.selection.evidence import Evidence

CLASSIFIERS: dict[str, type[MLkNN | Ridge]] = {"ML-kNN": MLkNN, "Ridge": Ridge}
ALL, NONE = "All", "No features"  # pandas would read "None" in the download as a missing value


def kept_accuracy(trial: Trial, evidence: Evidence, share: float, subset: Subset) -> pd.DataFrame:
    """Held-out accuracy of each classifier with all, the kept, the linked and no features, chosen on the training rows.

    ``change`` is against all features, and ``margin`` is twice its standard error over the held-out groups of rows.
    """
    everything = np.ones(len(evidence.feature_q), dtype=bool)
    choices = {
        ALL: everything,
        "Linked and related": evidence.kept(share),
        "Linked": evidence.linked(share),
        NONE: ~everything,
    }
    X, Y = trial.held_out(subset)
    groups = trial.test_rows if trial.groups is None else trial.groups[trial.test_rows]
    cases = ((Y == 1) & (Y == 0).any(axis=0)).nonzero()[0] if trial.headline == AUC else rankable_rows(Y)
    groups = (groups if subset == "all" else groups[trial.half(subset)])[cases]

    def scores(classifier: type[MLkNN | Ridge], kept: Bools) -> Floats:
        method, columns = (classifier, kept) if kept.any() else (LabelFrequency, everything)
        fitted = method(scale=False).fit(trial.X_train[:, columns], np.nan_to_num(trial.Y_train))
        return fitted.decision_function(X[:, columns])

    rows = []
    for name, classifier in CLASSIFIERS.items():
        outputs = {title: scores(classifier, kept) for title, kept in choices.items()}
        accuracies = {title: Accuracy.of(Y, output, trial.headline) for title, output in outputs.items()}
        for title, kept in choices.items():
            change = pd.Series(accuracies[title].by_case - accuracies[ALL].by_case, groups, dtype=float)
            rows.append(
                {
                    "method": name,
                    "features": title,
                    "count": int(kept.sum()),
                    "metric": accuracies[title].title,
                    "accuracy": accuracies[title].mean,
                    "change": change.mean(),
                    "margin": 2 * _standard_error(change),
                    "auc": per_label(Y, outputs[title])["auc"].mean(),
                    "names": named([trial.feature_names[place] for place in np.flatnonzero(kept)], len(kept)),
                }
            )
    return pd.DataFrame(rows)


def _standard_error(values: pd.Series) -> float:
    """Of the mean, if only values with different indices are independent."""
    sums = (values - values.mean()).groupby(level=0).sum()
    return float(sums.std() * math.sqrt(len(sums)) / max(len(values), 1))


def loss_sentences(table: pd.DataFrame) -> list[str]:
    """For each choice of features in a `kept_accuracy` table, what the first classifier loses."""
    first = table[(table["method"] == table["method"].iloc[0]) & ~table["features"].isin([ALL, NONE])]
    sentences = []
    for row in first.to_dict("records"):
        opening = f"{row['features']}, {counted(row['count'], 'feature')}:"
        if math.isnan(row["margin"]):
            sentences.append(f"{opening} there are too few held-out rows to compare.")
            continue
        verdict = "a real loss" if row["change"] < 0 else "a real gain"
        verdict = verdict if abs(row["change"]) > row["margin"] else "within chance"
        sentences.append(
            f"{opening} {row['method']} reaches {row['accuracy']:.3f} ({row['metric']}). Against all features "
            f"that is {row['change']:+.3f} ± {row['margin']:.3f}, {verdict}."
        )
    return sentences


def reduced_csv(data: Dataset, evidence: Evidence, kept: Bools) -> bytes:
    """Every row, with its IDs, its labels, and the columns that give the kept features (d,)."""
    chosen = {column for column, is_kept in zip(evidence.columns, kept, strict=True) if is_kept}
    columns = [name for name, role in data.roles.items() if name in chosen or role in (ID, GROUP, LABEL, TAGS)]
    return dataset_csv(replace(data, frame=data.frame[columns]))
