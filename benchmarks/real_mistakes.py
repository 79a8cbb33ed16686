"""audit_labels beside cleanlab, on labels with real mistakes. docs/methods/audit.md has the results.

python -m benchmarks.real_mistakes [words] [embeddings] [outcomes]
"""

import warnings
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from cleanlab.multilabel_classification.rank import get_label_quality_scores_per_class
from scipy.stats import gmean
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from benchmarks.common import DATA, print_table, run_sections, seconds
from trisjfsc import Dataset, LabelAudit, audit_labels, load
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.features.words import split_words

TEXTS = ("algerian", "hindi", "romanian", "docred")
TABLES = (*TEXTS, "chexpert-radiologist", "ecg-students")
CHECKS, FIRST_CHECKS, NEXT_CELLS = 200, 50, 50
OUTCOMES = ["churned", "returned", "late", "complaint", "fraud", "stockout"]


@dataclass(frozen=True, eq=False)
class Table:
    data: Dataset
    reference: Floats  # (n, c) other judges' labels, and NaN where they tie

    @property
    def scored(self) -> Bools:
        return ~np.isnan(self.reference)

    @property
    def wrong(self) -> Bools:
        return np.asarray(self.reference == 1 - self.data.Y)

    def precision(self, suspicion: Floats) -> float:
        return float(average_precision_score(self.wrong[self.scored], suspicion[self.scored]))

    def checked(self, audit: LabelAudit, n_checks: int) -> LabelAudit:
        """After so many more checks, each of the cell that the audit then ranks first. Ties are passed over."""
        for _ in range(n_checks):
            decisions, cell = audit.decisions.copy(), audit.first_cells(1, audit.listed & self.scored)
            decisions[cell] = self.reference[cell]
            audit = audit.after(decisions)
        return audit


def words() -> None:
    """Targets: 1.15 times cleanlab's precision, at worst .05 behind; 1.2 times its errors; chances within .15."""
    _compare("words")


def embeddings() -> None:
    """Target: 1.3 times cleanlab's average precision. Needs trisjfsc[pretrained]."""
    _compare("embeddings")


def outcomes() -> None:
    """Targets, where no label is wrong: at most 2% of the rows flagged after 20 rejections, and no fraud ever."""
    data = load(DATA / "exports" / "orders.csv", labels=OUTCOMES)
    table, audit = Table(data, data.Y), audit_labels(data)
    audits = {n_checks: table.checked(audit, n_checks) for n_checks in (0, 5, 20)}
    fraud = data.label_names.index("fraud")
    rows = ([n, f"{each.flagged.any(axis=1).mean():.1%}", each.flagged[:, fraud].sum()] for n, each in audits.items())
    print_table("orders.csv", ["Rejections", "Flagged rows", "Flagged cells of fraud"], rows)


def _compare(role: str) -> None:
    rankings, reviews, figures = [], [], []
    for name in TABLES:
        table, peer = _table(name, role), _cleanlab(name)
        audit = audit_labels(table.data)
        early = table.checked(audit, FIRST_CHECKS)
        late = table.checked(early, CHECKS - FIRST_CHECKS)
        ours, theirs = table.precision(audit.chance_wrong), table.precision(peer)
        found = (late.decisions == 1 - table.data.Y).sum()
        unlearned = table.wrong[audit.first_cells(CHECKS, audit.listed & table.scored)].sum()
        by_peer = table.wrong[table.scored][np.argsort(-peer[table.scored])[:CHECKS]].sum()
        flags, following = early.flagged & table.scored, early.first_cells(NEXT_CELLS, early.listed & table.scored)
        pairs = [(early.chance_wrong[cells].mean(), table.wrong[cells].mean()) for cells in (flags, following)]
        left = (table.wrong & np.isnan(late.decisions))[:, late.can_tell].sum()
        step = _seconds_a_check(late)
        figures.append([ours, theirs, found, by_peer, *(abs(stated - right) for stated, right in pairs)])
        rankings.append([name, table.wrong.sum(), f"{ours:.3f}", f"{theirs:.3f}", found, unlearned, by_peer])
        shares = (f"{stated:.2f} / {right:.2f}" for stated, right in pairs)
        reviews.append([name, flags.sum(), *shares, "{} ({} to {})".format(*late.errors_left), left, f"{step:.2f}"])
    header = ["Table", "Wrong cells", "AP", "cleanlab's AP", f"Found by {CHECKS} checks", "Unlearned", "cleanlab's"]
    print_table(f"The ranking, with {role}", header, rankings)
    header = ["Table", "Flags", "Stated / right", f"The next {NEXT_CELLS}", "Errors left", "Truly", "Seconds a check"]
    print_table(f"After {FIRST_CHECKS} checks; errors left after {CHECKS}", header, reviews)
    ours, theirs, found, by_peer, of_flags, of_following = np.transpose(figures)
    summary = [
        ["AP over cleanlab's, geometric mean", f"{gmean(ours / theirs):.3f}"],
        ["Least lead over cleanlab", f"{(ours - theirs).min():+.3f}"],
        ["Errors found over cleanlab's, all tables together", f"{found.sum() / by_peer.sum():.2f}"],
        ["Stated against right, widest gap: flags", f"{np.nanmax(of_flags):.2f}"],
        [f"The same of the next {NEXT_CELLS} cells", f"{of_following.max():.2f}"],
    ]
    print_table("In all", ["Measure", "Measured"], summary)


def _seconds_a_check(audit: LabelAudit) -> float:
    return seconds(lambda: audit.after(audit.decisions).outlook(), 3)


@cache
def _table(name: str, role: str) -> Table:
    reference = pd.read_csv(DATA / "real-noise" / f"{name}-reference.csv", skip_blank_lines=False)
    roles = {"text": role} if name in TEXTS else {}
    data = load(DATA / "real-noise" / f"{name}.csv", labels=list(reference), roles=roles)
    return Table(data, reference[data.label_names].to_numpy(float))


@cache
def _cleanlab(name: str) -> Floats:
    """Its suspicion of each cell (n, c), from logistic regression on standardised numbers, or on TF-IDF words."""
    data = _table(name, "words").data
    if name in TEXTS:
        X = TfidfVectorizer(analyzer=split_words, sublinear_tf=True).fit_transform(data.frame["text"].astype(str))
    else:
        X = StandardScaler().fit_transform(data.X)
    strengths = (1, 3, 10, 30) if name in TEXTS else (0.01, 0.1, 1, 10, 100)
    chances = np.column_stack([_tuned_chances(X, label, strengths) for label in data.Y.T])
    return np.asarray(-get_label_quality_scores_per_class([np.flatnonzero(row).tolist() for row in data.Y], chances))


def _tuned_chances(X: Matrix, y: Floats, strengths: tuple[float, ...]) -> Floats:
    """(n,) from five folds, at the C with the least log loss."""
    if y.sum() < 3:
        return np.full(len(y), y.mean())
    folds = KFold(5, shuffle=True, random_state=0)
    models = (LogisticRegression(C=C, solver="liblinear", intercept_scaling=10) for C in strengths)
    tried = (cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1] for model in models)
    return np.asarray(min(tried, key=lambda chances: log_loss(y, chances)))


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)  # of a table without flags
    run_sections(words, embeddings, outcomes)
