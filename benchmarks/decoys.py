"""How many selected features are false, for DecoySelector and the peers that a user would try.

python -m benchmarks.decoys [planted] [shuffled_columns] [shuffled_labels] [speed] [wide] [growth] [rare_labels]
"""

import subprocess
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse
from sklearn.feature_selection import SelectFdr
from sklearn.linear_model import MultiTaskLassoCV
from sklearn.preprocessing import scale

from benchmarks.common import dataset, print_table, run_sections, seconds
from trisjfsc import RFS, DecoySelector, MLkNN, TriSJFSC, make_trial, tune
from trisjfsc.baselines import LabelFrequency
from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.evaluation.trial import Trial

SHARE = 0.1
SEEDS = range(10)
NULL_SEEDS = range(40)
SETS = ("emotions", "yeast", "birds")
N_SHUFFLED = 50
PLANTED = {  # rows, columns, the correlation of neighbouring columns, and the share of inverted rows
    "600 × 100": (600, 100, 0.5, 0.0),
    "600 × 100, 20% inverted": (600, 100, 0.5, 0.2),
    "200 × 500": (200, 500, 0.5, 0.0),
    "600 × 100, correlated at 0.85": (600, 100, 0.85, 0.0),
}
RELEASE = "6e4a9d2"
TIMED_FIT = """
import time, numpy, threadpoolctl
from trisjfsc import DecoySelector
with threadpoolctl.threadpool_limits(1):
    start = time.process_time()
    DecoySelector().fit(**numpy.load("table.npz"))
print(time.process_time() - start)
"""
Selection = tuple[Bools, Bools]  # the kept features (d,) and the links (d, c)


def fitted(X: Floats, Y: Floats, seed: int) -> DecoySelector:
    return DecoySelector(SHARE, seed).fit(X, Y)


def decoys(X: Floats, Y: Floats, seed: int) -> Selection:
    selector = fitted(X, Y, seed)
    return selector.get_support(), selector.link_support_


def lasso(X: Floats, Y: Floats, seed: int) -> Selection:
    links = MultiTaskLassoCV(alphas=15, eps=0.03, cv=3, tol=1e-3).fit(scale(X), Y).coef_.T != 0
    return links.any(axis=1), links


def select_fdr(X: Floats, Y: Floats, seed: int) -> Selection:
    links = np.column_stack([SelectFdr(alpha=SHARE).fit(X, label).get_support() for label in Y.T])
    return np.asarray(links.any(axis=1)), links


def rfs(X: Floats, Y: Floats, seed: int) -> Selection:
    kept = RFS(**tune(RFS(), X, Y, seed=seed).best).fit(X, Y).get_support()
    return kept, np.outer(kept, np.ones(Y.shape[1], dtype=bool))


METHODS: dict[str, Callable[[Floats, Floats, int], Selection]] = {
    "DecoySelector": decoys,
    "MultiTaskLassoCV": lasso,
    "SelectFdr for each label": select_fdr,
    "RFS, tuned": rfs,
}


def planted_links(n: int, d: int, correlation: float, inverted: float, seed: int) -> tuple[Floats, Floats, Bools]:
    """Eight labels, each a noisy threshold on four shared features and two of its own: 48 links."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    for i in range(1, d):
        X[:, i] = correlation * X[:, i - 1] + np.sqrt(1 - correlation**2) * X[:, i]
    chosen, links = rng.permutation(d), np.zeros((d, 8), dtype=bool)
    links[chosen[:4]] = links[chosen[4:20], np.repeat(range(8), 2)] = True
    Y = scale(X @ (links * rng.choice([-1, 1], links.shape))) + 0.4 * rng.normal(size=(n, 8)) > 0.5
    return X, (Y ^ (rng.random((n, 1)) < inverted)).astype(float), links


def by_group(links: Bools, groups: Ints) -> Bools:
    return np.array([links[groups == leader].any(axis=0) for leader in np.unique(groups)])


def false_share(found: Bools, true: Bools) -> float:
    return float((found & ~true).sum() / max(found.sum(), 1))


def planted() -> None:
    def rows(case: str) -> list[list[str]]:
        results: dict[str, list[list[float]]] = {name: [] for name in METHODS}
        for seed in SEEDS:
            X, Y, true = planted_links(*PLANTED[case], seed)
            selector = fitted(X, Y, seed)
            for name, method in METHODS.items():
                found = selector.link_support_ if method is decoys else method(X, Y, seed)[1]
                grouped = false_share(by_group(found, selector.groups_), by_group(true, selector.groups_))
                results[name].append([false_share(found, true), grouped, found[true].mean()])
        return [[case, name, *(f"{mean:.1%}" for mean in np.mean(runs, axis=0))] for name, runs in results.items()]

    header = ["Data", "Method", "False", "False, by group", "Found"]
    print_table("Planted links", header, (row for case in PLANTED for row in rows(case)))


def with_shuffled_columns(trial: Trial) -> tuple[Floats, Floats]:
    """The training and the test rows, each with shuffled copies of some columns at the end."""
    rng = np.random.default_rng(trial.seed)
    copied = rng.choice(len(trial.feature_names), N_SHUFFLED, replace=False)
    train, test = (np.c_[X, rng.permuted(X[:, copied], axis=0)] for X in (trial.X_train, trial.X_test))
    return train, test


def shuffled_columns() -> None:
    def rows(key: str) -> list[list[str]]:
        data, results = dataset(key), defaultdict(list)
        for seed in SEEDS:
            trial = make_trial(data, seed=seed)
            train, test = with_shuffled_columns(trial)
            choices = {name: method(train, trial.Y_train, seed)[0] for name, method in METHODS.items()}
            is_real = np.arange(train.shape[1]) < len(trial.feature_names)
            choices |= {"All columns": np.ones_like(is_real), "The real columns": is_real}
            for name, kept in choices.items():
                classifier, columns = (MLkNN(), kept) if kept.any() else (LabelFrequency(), ~kept)
                accuracy = classifier.fit(train[:, columns], trial.Y_train).score(test[:, columns], trial.Y_test)
                results[name].append([kept.sum(), kept[-N_SHUFFLED:].sum() / max(kept.sum(), 1), accuracy])
        means = {name: np.mean(runs, axis=0) for name, runs in results.items()}
        return [[key, name, f"{m[0]:.0f}", f"{m[1]:.1%}", f"{m[2]:.3f}"] for name, m in means.items()]

    header = ["Set", "Method", "Kept", "Shuffled among them", "ML-kNN on the kept"]
    print_table(f"{N_SHUFFLED} shuffled columns added", header, (row for key in SETS for row in rows(key)))


def shuffled_labels() -> None:
    data = dataset("emotions")

    def row(name: str) -> list[str]:
        counts = [
            METHODS[name](data.X, np.random.default_rng(seed).permutation(data.Y), seed)[0].sum() for seed in NULL_SEEDS
        ]
        return [name, f"{np.mean(np.array(counts) > 0):.0%}", f"{np.mean(counts):.1f}"]

    header = ["Method", f"Runs of {len(NULL_SEEDS)} that select anything", "Features selected"]
    print_table("Emotions with shuffled labels", header, map(row, METHODS))


def speed() -> None:
    data = dataset("emotions")
    plain = seconds(lambda: TriSJFSC().fit(data.X, data.Y))
    times = {name: seconds(partial(method, data.X, data.Y, 0)) for name, method in METHODS.items()}
    rows = ([name, f"{each:.2f}", f"{each / plain:.1f}"] for name, each in times.items())
    print_table("Time on Emotions", ["Method", "Processor seconds", "Plain fits"], rows)


def wide() -> None:
    """Target: a fifth of the release's time. Needs a clone with its history."""
    X, Y, _ = planted_links(600, 1000, 0.5, 0.0, seed=0)
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "trisjfsc"], cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        np.savez(Path(folder, "table.npz"), X=X, y=Y)
        released = float(subprocess.check_output([sys.executable, "-c", TIMED_FIT], cwd=folder))
    own = seconds(partial(DecoySelector().fit, X, Y), repeats=2)
    row = f"{own:.2f}", f"{released:.1f}", f"{own / released:.2f}"
    print_table("600 rows of 1,000 columns, in processor seconds", ["Now", "The release", "Ratio"], [row])


def growth() -> None:
    """Target: at most 11 times as long."""

    def row(name: str, n_rows: int, X: Matrix, Y: Floats) -> list[str]:
        order = np.random.default_rng(0).permutation(len(Y))
        few, many = (
            seconds(partial(DecoySelector().fit, X[order[:n]], Y[order[:n]]), repeats)
            for n, repeats in ((n_rows, 2), (10 * n_rows, 1))
        )
        return [name, f"{n_rows:,} to {10 * n_rows:,}", f"{few:.3g} to {many:.3g}", f"{many / few:.1f}"]

    text = dataset("tmc2007-500")
    X, Y, _ = planted_links(60_000, 100, 0.5, 0.0, seed=0)
    cases = [("Planted, 100 columns", n_rows, X, Y) for n_rows in (600, 2000, 6000)]
    cases.append(("tmc2007-500, sparse texts", 2000, sparse.csr_array(text.X), text.Y))
    print_table("Ten times the rows", ["Data", "Rows", "Processor seconds", "Times"], (row(*case) for case in cases))


def rare_labels() -> None:
    data = dataset("ai4i2020.csv", ["TWF", "HDF", "PWF", "OSF", "RNF"])
    sensors = data.features.drop(columns="MachineFailure")  # it is set wherever a label is
    evidence = DecoySelector(SHARE).fit(sensors, data.Y, label_names=data.label_names).evidence_
    print_table("ai4i2020", ["Links"], ([evidence.sentence(j, SHARE)] for j in range(len(data.label_names))))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' own, on convergence and constant columns
    run_sections(planted, shuffled_columns, shuffled_labels, speed, wide, growth, rare_labels)
