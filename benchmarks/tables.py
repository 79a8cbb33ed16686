"""People's own tables: words as features, and values that are not measurements."""

import json
import resource
import time
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.common import DATA, dataset, print_table, run_sections
from benchmarks.generated_data import many_texts
from trisjfsc import AutoTriSJFSC, Preparation, TriSJFSC, load
from trisjfsc.data import PAPER_SETS, Source
from trisjfsc.data.arrays import Floats
from trisjfsc.data.features.wild_values import WildValues, WildValuesWarning
from trisjfsc.data.inspection.measures import measures
from trisjfsc.data.schema.marks import mark, typed_schema
from trisjfsc.data.schema.roles import WORDS
from trisjfsc.metrics import average_precision
from trisjfsc.tuning.splits import random_split

SENTINEL, SENTINEL_SHARE = -999, 0.02


def words() -> None:
    """Target: within .01 average precision of TF-IDF with tuned logistic regression."""
    header = ["Data", "Preparation + AutoTriSJFSC", "TF-IDF + logistic regression", "Difference", "Processor s a fit"]
    print_table("Words", header, (_word_row(*each) for each in _texts()))


def sentinels() -> None:
    """Target: with 2% of Yeast's cells at −999, in training and test rows, lose at most .015."""
    data = dataset("yeast")
    spoiled = np.where(np.random.default_rng(0).random(data.X.shape) < SENTINEL_SHARE, SENTINEL, data.X)
    methods = {
        "TriSJFSC": TriSJFSC(),
        "Preparation + TriSJFSC": make_pipeline(Preparation(), TriSJFSC(scale=False)),
        "AutoTriSJFSC": AutoTriSJFSC(),
    }

    def rows() -> Iterator[list[str]]:
        train, test = random_split(len(data.Y), 0)
        for name, method in methods.items():
            clean, coded = (method.fit(X[train], data.Y[train]).score(X[test], data.Y[test]) for X in (data.X, spoiled))
            yield [name, f"{clean:.3f}", f"{coded:.3f}", f"{clean - coded:.3f}"]

    with warnings.catch_warnings(action="ignore", category=WildValuesWarning):
        print_table("Yeast", ["Method", "Clean", f"{SENTINEL_SHARE:.0%} at {SENTINEL}", "Loss"], rows())


def clean() -> None:
    """Target: no cell of the paper's sets counts as wild, whichever rows the rule is learned on."""

    def row(name: str) -> list[object]:
        X = dataset(name).X
        samples = [slice(None), *(random_split(len(X), seed)[0] for seed in range(20))]
        return [name, sum(len(WildValues.of(X[rows]).cells(X)[0]) for rows in samples)]

    print_table("Clean data", ["Data", "Wild cells, over all rows and 20 splits"], map(row, PAPER_SETS))


def large() -> None:
    """Target: the largest public sets have their known figures, and 100,000 tagged texts stay sparse."""
    expected = json.loads((DATA / "expected.json").read_text())["datasets"]

    def rows() -> Iterator[list[object]]:
        content, start = many_texts(100_000), time.process_time()
        data = load(Source("texts.csv", content))
        seconds = time.process_time() - start
        stored = Preparation().fit_transform(data.features).nnz
        yield [data, f"{seconds:.0f}", f"prepared in {time.process_time() - start - seconds:.0f} s, {stored:,} cells"]
        yield ["Peak memory so far", "", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB"]
        for name in ("bibtex", "delicious", "tmc2007-500"):
            start, entry = time.process_time(), expected[name]
            data = load(*(DATA / file for file in entry["files"]))
            seconds, found = time.process_time() - start, measures(data)
            is_right = all(abs(found[key] - entry[key]) < 1e-3 for key in ("rows", "features", "labels", "cardinality"))
            yield [data, f"{seconds:.0f}", "as expected" if is_right else "WRONG"]

    print_table("Large files", ["Data", "Processor s to read", "Result"], rows())


def _texts() -> Iterator[tuple[str, pd.Series, Floats]]:
    cooking = pd.read_json(DATA / "wild" / "cooking-train.jsonl", lines=True)
    yield "Cooking", cooking["text"], pd.DataFrame(cooking["cats"].tolist()).to_numpy(float)
    comments = pd.read_csv(DATA / "wild" / "goemotions-dev.tsv", sep="\t", names=["text", "emotions", "id"], dtype=str)
    yield "GoEmotions", comments["text"], comments["emotions"].str.get_dummies(",").to_numpy(float)


def _word_row(name: str, texts: pd.Series, Y: Floats) -> list[str]:
    features, (train, test) = texts.to_frame(), random_split(len(Y), 0)
    mark(features, typed_schema(features, {"text": WORDS}))
    start = time.process_time()
    pipeline = make_pipeline(Preparation(), AutoTriSJFSC()).fit(features.iloc[train], Y[train])
    seconds = time.process_time() - start
    ours = pipeline.score(features.iloc[test], Y[test])
    vectoriser = TfidfVectorizer(sublinear_tf=True, min_df=2)
    search = GridSearchCV(
        OneVsRestClassifier(LogisticRegression(solver="liblinear")),
        {"estimator__C": [1, 3, 10, 30, 100]},
        scoring=lambda fitted, X, truth: average_precision(truth, fitted.predict_proba(X)),
        cv=3,
    ).fit(vectoriser.fit_transform(texts.iloc[train]), Y[train].astype(int))
    reference = search.score(vectoriser.transform(texts.iloc[test]), Y[test])
    return [name, f"{ours:.3f}", f"{reference:.3f}", f"{ours - reference:+.3f}", f"{seconds:.0f}"]


if __name__ == "__main__":
    run_sections(large, sentinels, clean, words)
