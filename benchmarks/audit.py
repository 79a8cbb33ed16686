"""audit_labels beside cleanlab on scattered errors, on sound data, and on large data. See docs/methods/audit.md.

python -m benchmarks.audit [single] [mirflickr] [generated] [sound] [growth] [texts]
"""

import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from cleanlab.multilabel_classification.filter import find_multilabel_issues_per_class
from cleanlab.multilabel_classification.rank import get_label_quality_scores_per_class
from scipy.stats import gmean
from sklearn.metrics import average_precision_score

from benchmarks import generated_data
from benchmarks.common import dataset, in_own_process, print_table, run_sections, traced
from benchmarks.suspects import logistic_chances
from trisjfsc import AutoTriSJFSC, Dataset, Noise, Preparation, audit_labels, load, make_trial
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.catalogue.builtin import planted_demo, wavy_regions

SEEDS = range(3)
SETS = ("emotions", "yeast", "scene", "genbase", "medical", "birds", "cooking-train.jsonl")
SOUND_SETS = (
    "survey.csv",
    "genbase",
    "medical",
    "langlog",
    "flags",
    "emotions",
    "yeast",
    "birds",
    "cooking-train.jsonl",
)
NOISES = {"missing": Noise("missing", 1, 0.2), "extra": Noise("extra", 1, 0.4)}


def single() -> None:
    """Target: twice cleanlab's average precision."""
    results = []

    def rows() -> Iterator[list[str]]:
        for name, kind in product(SETS, NOISES):
            trials = (make_trial(dataset(name), NOISES[kind], seed) for seed in SEEDS)
            results.append(result := _beside_cleanlab([(t.X_train, t.Y_train, t.Y_given) for t in trials]))
            yield [name, kind, *(f"{value:.3f}" for value in result)]

    print_table(f"Single wrong tags, over {len(SEEDS)} splits", ["Set", "Noise", *_COLUMNS], rows())
    ours, peer = np.transpose(results)[:2]
    print(f"\nAverage precision over cleanlab's, geometric mean: {gmean(ours / peer):.2f}")


def mirflickr() -> None:
    """Real extra tags, which follow the features."""
    true, noisy = dataset("mirflickr.mat", "target"), dataset("mirflickr.mat", "partial_labels")
    result = _beside_cleanlab([(Preparation().fit_transform(true.features), noisy.Y, true.Y)])
    print_table("mirflickr's real noise, all rows", _COLUMNS, [[f"{value:.3f}" for value in result]])


def generated() -> None:
    """Target: under 0.2% of the cells flagged, where no tag is wrong."""
    makers = {
        "Planted demo": lambda seed: _arrays(planted_demo(seed)),
        "Wavy regions": lambda seed: _arrays(wavy_regions(seed)),
        "Labels drawn from a logistic model": lambda seed: generated_data.logistic(np.random.default_rng(seed)),
        "Labels that turn back at the extremes": lambda seed: generated_data.curved(np.random.default_rng(seed), 600),
    }
    rows = (
        [name, f"{np.mean([audit_labels(*make(seed)).flagged.mean() for seed in range(10)]):.3%}"]
        for name, make in makers.items()
    )
    print_table("No wrong tag, over 10 seeds", ["Data", "Flagged cells"], rows)


def sound() -> None:
    """Target: at most 5% of the rows flagged, for their labels or their features."""

    def shares(X: Matrix | pd.DataFrame, Y: Floats | Bools) -> list[float]:
        audit, model = audit_labels(X, Y), AutoTriSJFSC().fit(Preparation().fit_transform(X), Y)
        suspects = audit.flagged.any(axis=1) | audit.odd_features, model.suspect_labels_ | model.suspect_features_
        return [each.mean() for each in suspects]

    def rows() -> Iterator[list[str]]:
        for name, make in generated_data.SOUND.items():
            worst = np.max([shares(*make(np.random.default_rng(seed))) for seed in range(5)], axis=0)
            yield [f"{name}, worst of 5 seeds", *(f"{share:.1%}" for share in worst)]
        for name in SOUND_SETS:
            data = dataset(name)
            yield [name, *(f"{share:.1%}" for share in shares(data.features, data.Y))]

    print_table("Flagged rows with no noise added", ["Data", "audit_labels", "AutoTriSJFSC"], rows())


def growth() -> None:
    """Target: ten times the rows in 12 times the time and memory."""

    def row(name: str, X: Matrix, Y: Floats | Bools) -> list[str]:
        cells, costs = [name], []
        for n_rows in (len(Y) // 10, len(Y)):
            costs.append(cost := traced(partial(audit_labels, X[:n_rows], Y[:n_rows])))
            cells.append(f"{n_rows:,} rows: {cost[0]:.1f} s, {cost[1]:.0f} MB")
        return [*cells, *(f"{ratio:.1f}" for ratio in np.divide(costs[1], costs[0]))]

    def rows() -> Iterator[list[str]]:
        yield row("Generated, 10 columns", *generated_data.logistic(np.random.default_rng(0), 50_000))
        data = dataset("tmc2007-500")
        order = np.random.default_rng(0).permutation(len(data.Y))[:20_000]
        yield row("tmc2007-500", data.X[order], data.Y[order])

    print_table(
        "Processor time and peak of arrays", ["Data", "Small", "Large", "Times as long", "Times the memory"], rows()
    )


def texts() -> None:
    """Target: 100,000 tagged texts from file to audit in 4 GB, with progress."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.csv")
        path.write_bytes(generated_data.many_texts(100_000))
        (summary, silence), seconds, megabytes = in_own_process(_audit_file, path)
    row = [f"{seconds:.0f}", f"{megabytes:.0f}", f"{silence:.1f}", summary]
    print_table("100,000 texts", ["Processor s", "Peak MB", "Longest s without progress", "Result"], [row])


def _audit_file(path: Path) -> tuple[str, float]:
    times = [process_time()]
    data = load(path, progress=lambda _: times.append(process_time()))
    audit = audit_labels(data, progress=lambda _: times.append(process_time()))
    return audit.summary(), float(np.diff(times).max())


def _beside_cleanlab(cases: list[tuple[Matrix, Floats, Floats]]) -> list[float]:
    """The `_COLUMNS` for features with given and true labels: means of rankings, and shares of all cases' flags."""
    precisions, cells = [], []
    for X, Y, true in cases:
        audit, (suspicion, flagged), wrong = audit_labels(X, Y), _cleanlab(X, Y), (true != Y).ravel()
        precisions.append([average_precision_score(wrong, each.ravel()) for each in (audit.chance_wrong, suspicion)])
        cells.append([wrong, audit.chance_wrong.ravel(), audit.flagged.ravel(), flagged.ravel()])
    wrong, chance, ours, theirs = map(np.concatenate, zip(*cells, strict=True))
    flags = wrong[ours].mean(), chance[ours].mean(), ours[wrong].mean(), wrong[theirs].mean(), theirs[wrong].mean()
    return [*np.mean(precisions, axis=0), *flags]


def _cleanlab(X: Matrix, Y: Floats) -> tuple[Floats, Bools]:
    """Its suspicion of each cell, and its flags."""
    tags, chances = [np.flatnonzero(row).tolist() for row in Y], logistic_chances(X, Y, 0)
    flagged = find_multilabel_issues_per_class(tags, chances, n_jobs=1)
    return -get_label_quality_scores_per_class(tags, chances), np.asarray(flagged)


def _arrays(data: Dataset) -> tuple[Floats, Floats]:
    return data.X, data.Y


_COLUMNS = ["AP", "cleanlab's AP", "Right flags", "Stated", "Found", "cleanlab's right flags", "cleanlab found"]

if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # of labels too rare for a fold
    run_sections(single, mirflickr, generated, sound, growth, texts)
