"""Whether the true drivers of tables from work are found, beside boosted trees with permutation importance.

python -m benchmarks.drivers [links] [hard_cases] [repeated_rows] [speed]
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GroupShuffleSplit

from benchmarks.common import print_table, run_sections, seconds
from benchmarks.generated_tables import Table, visits
from trisjfsc import DecoySelector, load

SEEDS = range(10)  # the method was shaped on seeds from 100
HARD_CASES: dict[str, dict[str, Any]] = {
    "Neighbours correlate at 0.85": {"correlation": 0.85},
    "26 cases of the rare label": {"rare": 0.013},
    "15 large groups": {"n_groups": 15},
    "200 idle columns more": {"n_idle": 200},
    "A column of text": {"text": True},
    "600 rows": {"n_rows": 600, "n_groups": 120},
}
Links = set[tuple[str, str]]


def decoy_links(table: Table, *, with_key: bool = True) -> Links:
    features = table.features
    if "note" in features:
        features = load(features.join(table.labels), labels=list(table.labels), roles={"note": "words"}).features
    selector = DecoySelector().fit(features, table.labels, groups=table.groups if with_key else None)
    return {(selector.feature_names_in_[i], table.labels.columns[j]) for i, j in np.argwhere(selector.link_support_)}


def boosted_links(table: Table) -> Links:
    """The columns whose importance on held-out groups is two deviations above 0, as scikit-learn's guide has it."""
    dates = pd.to_datetime(table.features["date"])
    X = table.features.drop(columns="date")
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    X = X.assign(**{"date: day": dates.rank(), "date: month": dates.dt.month, "date: weekday": dates.dt.day_of_week})
    is_category = (X.dtypes == "category").to_numpy()
    cells = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column).to_numpy(dtype=float)
    train, test = next(GroupShuffleSplit(test_size=0.3, random_state=0).split(X, groups=table.groups))
    links: Links = set()
    for label, y in table.labels.items():
        trees = HistGradientBoostingClassifier(max_iter=50, max_depth=3, categorical_features=is_category)
        trees.fit(cells[train], y[train])
        found = permutation_importance(trees, cells[test], y[test], scoring="neg_log_loss", random_state=0)
        names = X.columns[found.importances_mean > 2 * found.importances_std]
        links |= {(name.split(":")[0], str(label)) for name in names}
    return links


def measured(method: Callable[[Table], Links], tables: Iterable[Table]) -> list[str]:
    """The mean shares of false and of found links, and the share found of each kind."""
    false, found, by_kind = [], [], defaultdict(list)
    for table in tables:
        links = method(table)
        false.append(len(links - table.drivers.keys()) / max(len(links), 1))
        found.append(len(links & table.drivers.keys()) / len(table.drivers))
        for link, kind in table.drivers.items():
            by_kind[kind].append(link in links)
    kinds = ", ".join(f"{kind} {np.mean(hits):.0%}" for kind, hits in sorted(by_kind.items()))
    return [f"{np.mean(false):.1%}", f"{np.mean(found):.1%}", kinds]


def links() -> None:
    methods: dict[str, Callable[[Table], Links]] = {
        "DecoySelector": decoy_links,
        "DecoySelector, without the key": partial(decoy_links, with_key=False),
        "Boosted trees": boosted_links,
    }
    rows = ([name, *measured(method, map(visits, SEEDS))] for name, method in methods.items())
    print_table("2,000 visits of 350 patients, at 10%", ["Method", "False", "Found", "By kind"], rows)


def hard_cases() -> None:
    rows = ([name, *measured(decoy_links, (visits(seed, **how) for seed in SEEDS))] for name, how in HARD_CASES.items())
    print_table("Harder tables", ["Table", "False", "Found", "By kind"], rows)


def repeated_rows() -> None:
    def row(name: str, *, with_key: bool, redrawn: float) -> list[str]:
        counts = []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            X, Y, key = rng.normal(size=(400, 30)), rng.random((400, 4)) < 0.3, np.repeat(np.arange(400), 3)
            labels = Y[key] ^ (rng.random((1200, 4)) < redrawn)
            counts.append(DecoySelector().fit(X[key], labels, groups=key if with_key else None).get_support().sum())
        return [name, f"{np.mean(counts):.1f}", str(max(counts))]

    cases = ("With a key", True, 0.0), ("Without", False, 0.0), ("Without, 5% of the labels differing", False, 0.05)
    rows = (row(name, with_key=with_key, redrawn=redrawn) for name, with_key, redrawn in cases)
    print_table("30 columns of noise, with every row three times", ["Rows", "Kept", "At most"], rows)


def speed() -> None:
    table, methods = visits(0), {"DecoySelector": decoy_links, "Boosted trees": boosted_links}
    rows = ([name, f"{seconds(partial(method, table), 2):.2f}"] for name, method in methods.items())
    print_table("Time for 2,000 rows of 20 columns", ["Method", "Processor seconds"], rows)


if __name__ == "__main__":
    run_sections(links, hard_cases, repeated_rows, speed)
