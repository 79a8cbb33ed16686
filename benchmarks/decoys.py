"""How many selected features are false, for DecoySelector and the peers that a user would try.

python -m benchmarks.decoys [planted] [shuffled_columns] [shuffled_labels] [speed] [rare_labels]
"""

import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.feature_selection import SelectFdr
from sklearn.linear_model import MultiTaskLassoCV
from sklearn.preprocessing import scale

from benchmarks.common import dataset, print_table, run_sections
from trisjfsc import RFS, DecoySelector, MLkNN, TriSJFSC, make_trial, tune
from trisjfsc.data.arrays import Bools, Floats, Ints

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
Selection = tuple[Bools, Bools]  # the kept features (d,) and the links (d, c)


def decoys(X: Floats, Y: Floats, seed: int) -> Selection:
    selector = DecoySelector(SHARE, seed).fit(X, Y)
    return selector.get_support(), selector.link_support_


def lasso(X: Floats, Y: Floats, seed: int) -> Selection:
    links = MultiTaskLassoCV(alphas=15, eps=0.03, cv=3, tol=1e-3).fit(scale(X), Y).coef_.T != 0
    return links.any(axis=1), links


def select_fdr(X: Floats, Y: Floats, seed: int) -> Selection:
    links = np.column_stack([SelectFdr(alpha=SHARE).fit(X, label).get_support() for label in Y.T])
    return links.any(axis=1), links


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
            selector = DecoySelector(SHARE, seed).fit(X, Y)
            for name, method in METHODS.items():
                found = selector.link_support_ if method is decoys else method(X, Y, seed)[1]
                grouped = false_share(by_group(found, selector.groups_), by_group(true, selector.groups_))
                results[name].append([false_share(found, true), grouped, found[true].mean()])
        return [[case, name, *(f"{mean:.0%}" for mean in np.mean(runs, axis=0))] for name, runs in results.items()]

    header = ["Data", "Method", "False", "False, by group", "Found"]
    print_table("Planted links", header, (row for case in PLANTED for row in rows(case)))


def shuffled_columns() -> None:
    def row(key: str, name: str) -> list[str]:
        data, results = dataset(key), []
        for seed in SEEDS:
            trial, rng = make_trial(data, seed=seed), np.random.default_rng(seed)
            copied = rng.choice(len(trial.feature_names), N_SHUFFLED, replace=False)
            train, test = (np.c_[X, rng.permuted(X[:, copied], axis=0)] for X in (trial.X_train, trial.X_test))
            kept = METHODS[name](train, trial.Y_train, seed)[0]
            on_kept, on_all = (
                MLkNN().fit(train[:, columns], trial.Y_train).score(test[:, columns], trial.Y_test)
                for columns in (kept if kept.any() else ~kept, slice(None))
            )
            results.append([kept.sum(), kept[-N_SHUFFLED:].sum() / max(kept.sum(), 1), on_kept, on_all])
        count, shuffled, on_kept, on_all = np.mean(results, axis=0)
        return [key, name, f"{count:.0f}", f"{shuffled:.1%}", f"{on_kept:.3f}", f"{on_all:.3f}"]

    header = ["Set", "Method", "Kept", "Shuffled among them", "ML-kNN on the kept", "On all"]
    print_table(f"{N_SHUFFLED} shuffled columns added", header, (row(key, name) for key in SETS for name in METHODS))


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

    def seconds(work: Callable[[], object]) -> float:
        times = []
        for _ in range(5):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
        return float(np.median(times))

    plain = seconds(lambda: TriSJFSC().fit(data.X, data.Y))
    times = {name: seconds(partial(method, data.X, data.Y, 0)) for name, method in METHODS.items()}
    rows = ([name, f"{each:.2f}", f"{each / plain:.1f}"] for name, each in times.items())
    print_table("Time on Emotions", ["Method", "Processor seconds", "Plain fits"], rows)


def rare_labels() -> None:
    data = dataset("ai4i2020.csv", ["TWF", "HDF", "PWF", "OSF", "RNF"])
    sensors = data.features.drop(columns="MachineFailure")  # it is set wherever a label is
    evidence = DecoySelector(SHARE).fit(sensors, data.Y, label_names=data.label_names).evidence_
    print_table("ai4i2020", ["Links"], ([evidence.sentence(j, SHARE)] for j in range(len(data.label_names))))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' own, on convergence and constant columns
    run_sections(planted, shuffled_columns, shuffled_labels, speed, rare_labels)
