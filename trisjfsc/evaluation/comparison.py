"""Methods side by side over paired splits: means, ranks, and whether a difference is more than chance."""

import math
from collections.abc import Sequence

import pandas as pd
from scipy import stats

from trisjfsc.evaluation.registry import MODEL
from trisjfsc.metrics import METRICS
from trisjfsc.tuning.splits import TRAIN_SHARE

CONFIDENCE = 0.95
DECIMALS = 4  # as in the paper's tables; means that agree this far share a rank


def chance_margin(differences: pd.Series) -> float:
    """Half the confidence interval of a mean difference between paired random splits; NaN for one split.

    The splits share rows, so their variance gets Nadeau and Bengio's correction (Machine Learning 52, 2003).
    """
    n_splits = differences.count()
    if n_splits < 2:
        return math.nan
    variance = differences.var() * (1 / n_splits + (1 - TRAIN_SHARE) / TRAIN_SHARE)
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, n_splits - 1) * math.sqrt(variance))


def ranks(means: pd.Series, metric: str) -> pd.Series:
    """1 for the best mean. Equal ones share the better rank."""
    return means.round(DECIMALS).rank(method="min", ascending=not METRICS[metric].higher_is_better)


def compare(runs: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """One row for each metric and method, from runs with the columns method, seed, seconds and the metrics.

    ``difference`` is the method's mean less that of the ``reference``, which is TriS-JFSC or else the first
    method. ``verdict`` says whether that is beyond the ``margin`` of chance between splits.
    """
    methods = list(runs["method"].unique())
    reference = MODEL if MODEL in methods else methods[0]
    tables = []
    for metric in metrics:
        values = runs.pivot(index="seed", columns="method", values=metric)[methods]
        differences = values.sub(values[reference], axis="index")
        table = pd.DataFrame(
            {
                "metric": metric,
                "mean": values.mean(),
                "std": values.std(),
                "splits": values.count(),
                "rank": ranks(values.mean(), metric),
                "seconds": runs.groupby("method")["seconds"].mean(),
                "reference": reference,
                "difference": differences.mean(),
                "margin": differences.apply(chance_margin),
            },
            index=pd.Index(methods, name="method"),
        ).reset_index()
        tables.append(table.assign(verdict=table.apply(_verdict, axis="columns")))
    return pd.concat(tables, ignore_index=True)


def mean_and_spread(mean: float, std: float) -> str:
    """As a table shows them."""
    if math.isnan(mean):
        return "–"
    return f"{mean:.3f}" if math.isnan(std) else f"{mean:.3f} ± {std:.3f}"


def _verdict(row: pd.Series) -> str:
    if row["method"] == row["reference"] or math.isnan(row["margin"]):
        return ""
    if abs(row["difference"]) <= row["margin"]:
        return "within noise"
    return "better" if (row["difference"] > 0) == METRICS[row["metric"]].higher_is_better else "worse"
