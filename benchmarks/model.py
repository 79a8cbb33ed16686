"""Model beside TF-IDF with logistic regression, and its card on fresh rows.

python -m benchmarks.model [words] [embeddings] [intervals] [labelling]
"""

import warnings
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import sem, t
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, precision_recall_fscore_support

from benchmarks.common import DATA, dataset, print_table, run_sections
from trisjfsc import Dataset, Model, load
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.embedding import embedded
from trisjfsc.data.features.words import split_words, without_markup
from trisjfsc.prediction.card import TOO_FEW
from trisjfsc.tuning.splits import grouped_split, split_rows

# The method was chosen on the first two.
TEXTS = ("hindi", "cooking", "algerian", "romanian", "goemotions")
EMBEDDED_ROWS = 2000  # the first of GoEmotions
FIRST_LABELLED, ROUNDS, BATCH = 200, 2, 100
MOST_FRESH = 6000


def words() -> None:
    """Targets: at least the peer's macro AP and F1 on average, and −.02 at worst; calibration error at most .05."""
    _beside_the_peer("words")


def embeddings() -> None:
    """Target: .04 above the peer on average. Needs trisjfsc[pretrained]."""
    _beside_the_peer("embeddings")


def intervals() -> None:
    """Target: 95% of the intervals hold what the model does on fresh rows, whose own noise takes off a little."""
    sets = {
        "Yeast": (dataset("yeast"), 400),
        "Scene": (dataset("scene"), 400),
        "tmc2007": (dataset("tmc2007"), 500),
        "GoEmotions": (_texts("goemotions", "words"), 600),
        "Generated, in groups of 8": (_customers(), 480),
    }

    def rows() -> Iterator[list[object]]:
        counts = []
        for name, (data, n_rows) in sets.items():
            counts.append(np.hstack([_covered(data, n_rows, seed) for seed in (2, 3)]))  # 0 and 1 shaped them
            yield [name, n_rows, *map(_share, counts[-1])]
        yield ["All", "", *map(_share, np.hstack(counts))]

    print_table("Intervals that hold the fresh rows' figure", ["Set", "Rows", "Precision", "Recall"], rows())


def labelling() -> None:
    """Labelling the rows whose chances are nearest to a cut, less labelling at random."""

    def rows() -> Iterator[list[str]]:
        gains = []
        for name in TEXTS:
            gains.append([_gain_by_choosing(_texts(name, "words"), seed) for seed in range(3)])
            yield [name, *(f"{gain:+.3f}" for gain in np.mean(gains[-1], axis=0))]
        runs = np.vstack(gains)
        margins = t.isf(0.025, len(runs) - 1) * sem(runs)
        yield ["Mean, ± 95%", *(f"{gain:+.3f} ± {each:.3f}" for gain, each in zip(runs.mean(0), margins, strict=True))]

    print_table(f"After {ROUNDS * BATCH} more than {FIRST_LABELLED} rows", ["Set", "Macro AP", "Macro F1"], rows())


def calibration_error(Y: Floats, chances: Floats) -> float:
    """Over the cells with a chance above .1, in bands of .1: the mean gap between the stated and the true share."""
    cells = chances > 0.1
    bands = np.minimum(10 * chances[cells], 9).astype(int)
    return float(np.abs(np.bincount(bands, (chances - Y)[cells])).sum() / cells.sum())


def _beside_the_peer(role: str) -> None:
    def rows() -> Iterator[list[str]]:
        leads = []
        for name in TEXTS:
            data = _texts(name, role)
            train, test = (data.take(part) for part in split_rows(_texts(name, "words").take(slice(len(data.Y))), 0))
            model = Model.fit(train, card=False)
            chances = model.predict_proba(test.frame)
            ours, peer = _macro(test.Y, chances, chances >= np.asarray(model.cuts)), _peer(name, len(data.Y))
            leads.append(ours - peer)
            views = ", ".join(view.kind for view in model.blend.views) if model.blend else ""
            figures = (f"{own:.3f} ({lead:+.3f})" for own, lead in zip(ours, leads[-1], strict=True))
            yield [name, *figures, f"{calibration_error(test.Y, chances):.3f}", views]
        yield ["Mean lead", *(f"{lead:+.3f}" for lead in np.mean(leads, axis=0)), "", ""]

    header = ["Set", "Macro AP (less the peer's)", "Macro F1", "Calibration error", "Views"]
    print_table(f"With {role}", header, rows())


@cache
def _texts(name: str, role: str) -> Dataset:
    if name == "goemotions":
        data = load(DATA / "wild" / "goemotions-dev.tsv", labels="column 2", roles={"column 1": role}, embed=False)
        return embedded(data.take(slice(EMBEDDED_ROWS))) if role == "embeddings" else data
    if name == "cooking":
        return load(DATA / "wild" / "cooking-train.jsonl", labels="cats", roles={"text": role})
    return load(DATA / "real-noise" / f"{name}.csv", labels=-6, roles={"text": role})


@cache
def _peer(name: str, n_rows: int) -> Floats:
    """The best macro AP and F1 of words or characters, at C = 1 or 10. It may choose on the test rows."""
    data = _texts(name, "words").take(slice(n_rows))
    (train, test), texts = split_rows(data, 0), data.frame[data.feature_columns[0]].astype(str).map(without_markup)
    figures = []
    for terms in ({"analyzer": split_words}, {"analyzer": "char_wb", "ngram_range": (2, 5), "min_df": 2}):
        vectoriser = TfidfVectorizer(sublinear_tf=True, **terms)
        X, new = vectoriser.fit_transform(texts.iloc[train]), vectoriser.transform(texts.iloc[test])
        for C in (1, 10):
            model = LogisticRegression(C=C, class_weight="balanced", solver="liblinear", dual=True, random_state=0)
            scores = np.column_stack([model.fit(X, y).decision_function(new) for y in data.Y[train].T])
            figures.append(_macro(data.Y[test], scores, scores > 0))
    return np.max(figures, axis=0)


def _macro(Y: Floats, scores: Floats, tags: Bools) -> Floats:
    return np.array([average_precision_score(Y, scores), f1_score(Y, tags, average="macro", zero_division=0)])


def _customers() -> Dataset:
    """A customer's rows are alike in their features, and in what those do not explain."""
    rng, customer = np.random.default_rng(0), np.arange(1000).repeat(8)
    X = rng.normal(size=(1000, 8))[customer] + rng.normal(0, 0.5, (8000, 8))
    Y = rng.random(X.shape) < expit(2 * X + 2 * rng.normal(size=(1000, 8))[customer] - np.linspace(0, 3.5, 8))
    frame = pd.DataFrame(X).add_prefix("x").assign(customer=customer).join(pd.DataFrame(Y * 1).add_prefix("y"))
    return load(frame, labels=-8, roles={"customer": "group"})


def _covered(data: Dataset, n_rows: int, seed: int) -> Floats:
    """(2, labels) 1 or 0 for the intervals of precision and of recall; NaN where there is no figure."""
    groups = np.arange(len(data.Y)) if data.groups is None else pd.factorize(data.groups)[0]
    train, fresh = grouped_split(groups, seed, n_rows / len(data.Y))
    model, new = Model.fit(data.take(train)), data.take(np.random.default_rng(seed).permutation(fresh)[:MOST_FRESH])
    assert model.card is not None
    table = model.card.table()
    figures = precision_recall_fscore_support(new.Y, model.predict(new.frame), zero_division=np.nan)
    covered = [
        pd.Series(figure).between(table[f"{name} low"], table[f"{name} high"]).mask((table[name] + figure).isna())
        for name, figure in zip(("precision", "recall"), figures, strict=False)
    ]
    return np.array(covered, dtype=float)[:, table["verdict"] != TOO_FEW]


def _share(covered: Floats) -> str:
    return f"{np.nanmean(covered):.0%} of {np.isfinite(covered).sum()}"


def _gain_by_choosing(data: Dataset, seed: int) -> Floats:
    pool, test = (data.take(part) for part in split_rows(data, seed))
    order = np.random.default_rng(seed).permutation(len(pool.Y))
    chosen = order[:FIRST_LABELLED]
    for _ in range(ROUNDS):
        model = Model.fit(pool.take(chosen), card=False)
        gaps = np.abs(logit(model.predict_proba(pool.frame)) - logit(model.cuts)).min(axis=1)
        gaps[chosen] = np.inf
        chosen = np.concatenate([chosen, np.argsort(gaps)[:BATCH]])
    figures = []
    for rows in (chosen, order[: len(chosen)]):
        model = Model.fit(pool.take(rows), card=False)
        chances = model.predict_proba(test.frame)
        figures.append(_macro(test.Y, chances, chances >= np.asarray(model.cuts)))
    return figures[0] - figures[1]


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of labels that a small sample lacks
    run_sections(words, embeddings, intervals, labelling)
