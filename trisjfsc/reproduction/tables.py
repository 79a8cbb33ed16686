"""The tables that a reproduction's runs add up to."""

from collections.abc import Sequence

import pandas as pd

from trisjfsc.evaluation.comparison import PRECISION
from trisjfsc.evaluation.registry import ABLATIONS, METHODS, MODEL
from trisjfsc.evaluation.significance import corrected_t, verdict
from trisjfsc.metrics import METRICS
from trisjfsc.reproduction.published import PAPER_METRICS, RIVALS, published_scores
from trisjfsc.reproduction.studies import Reproduction
from trisjfsc.tuning.candidates import candidates

DECIMALS = 4  # as in the paper's tables; means that agree this far share a rank


def result_tables(reproduction: Reproduction) -> dict[str, pd.DataFrame]:
    """Each table that the runs allow, under the name of its CSV file."""
    tables = {}
    if not reproduction.of("tables").empty:
        scores = _scores(reproduction.of("tables"))
        is_ablation = scores["method"].isin(ABLATIONS)
        if not is_ablation.all():
            tables["table2"] = _ranked(scores[~is_ablation])
        if is_ablation.any():
            tables["table3"] = _ranked(scores[is_ablation | (scores["method"] == MODEL)])
    if not reproduction.of("test-choice").empty:
        tables["test-choice"] = _test_choice(reproduction.of("test-choice"))
    if not reproduction.of("robustness").empty:
        tables["fig3"] = _means(reproduction.of("robustness"), ["kind", "share"])
    if not reproduction.of("sensitivity").empty:
        tables["fig4"] = _means(reproduction.of("sensitivity"), ["parameter", "value"])
    return tables


def places(table2: pd.DataFrame, model: str) -> pd.DataFrame:
    """First and second places among ``model`` and the paper's rivals, over the sets that ``model`` ran on."""
    sets = table2.loc[table2["method"] == model, "dataset"]
    rivals = table2[table2["method"].isin([model, *RIVALS]) & table2["dataset"].isin(sets)]
    counts = {}
    for prefix, column in (("", "mean"), ("published ", "published_mean")):
        if rivals[column].notna().any():
            rank = _ranks(rivals, column)
            counts[f"{prefix}first"] = (rank == 1).groupby(rivals["method"], sort=False).sum()
            counts[f"{prefix}second"] = (rank == 2).groupby(rivals["method"], sort=False).sum()
    return pd.DataFrame(counts).reset_index()


def searched_values(reproduction: Reproduction) -> pd.DataFrame:
    """For each method, the values that its arguments took in the searches."""
    rows = []
    for method in reproduction.runs["method"].unique():
        estimator, full = METHODS[method].build(), reproduction.protocol.full_grids
        grids = [candidates(estimator, data.Y.shape[1], full=full) for data in reproduction.sets.values()]
        settings = pd.concat(map(pd.DataFrame, grids))
        values = (f"{name}: {', '.join(map(str, sorted(set(settings[name]))))}" for name in settings)
        rows.append({"method": method, "settings": max(map(len, grids)), "values": "; ".join(values)})
    return pd.DataFrame(rows)


def _scores(runs: pd.DataFrame) -> pd.DataFrame:
    by_set = {
        key: pd.concat(_compared(part, metric) for metric in PAPER_METRICS)
        for key, part in runs.groupby("dataset", sort=False)
    }
    scores = pd.concat(by_set, names=["dataset"]).reset_index("dataset")
    return scores.merge(published_scores(), how="left", on=["dataset", "method", "metric"])


def _compared(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each method of one set against TriS-JFSC, or else the first. Each claim has one test, so none is corrected."""
    methods = list(runs["method"].unique())
    reference = MODEL if MODEL in methods else methods[0]
    values = runs.pivot(index="seed", columns="method", values=metric)[methods]
    differences = values.sub(values[reference], axis="index")
    margins, pvalues = zip(*(corrected_t(differences[name]) for name in methods), strict=True)
    verdicts = pd.Series(map(verdict, METRICS[metric].sign * differences.mean(), pvalues), methods)
    columns = {
        "metric": metric,
        "mean": values.mean(),
        "std": values.std(),
        "splits": values.count(),
        "rank": _places(values.mean(), metric),
        "seconds": runs.groupby("method")["seconds"].mean(),
        "reference": reference,
        "difference": differences.mean(),
        "margin": margins,
        "verdict": verdicts.where(verdicts.index != reference, ""),
    }
    return pd.DataFrame(columns, index=pd.Index(methods, name="method")).reset_index()


def _places(means: pd.Series, metric: str) -> pd.Series:
    """1 for the best mean. Equal ones share the better place."""
    return means.round(DECIMALS).rank(method="min", ascending=not METRICS[metric].higher_is_better)


def _ranked(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(rank=_ranks(scores, "mean"))


def _ranks(scores: pd.DataFrame, column: str) -> pd.Series:
    groups = scores.groupby(["dataset", "metric"])[column]
    return pd.concat(_places(means, metric) for (_, metric), means in groups).reindex(scores.index)


def _test_choice(runs: pd.DataFrame) -> pd.DataFrame:
    """Average precision with the setting chosen on training rows, and with the best one on test rows."""
    rows = []
    for dataset, part in runs.groupby("dataset", sort=False):
        is_tuned = part["parameter"] == ""
        by_setting = part[~is_tuned].pivot(index="seed", columns="setting", values=PRECISION)
        rows.append(
            {
                "dataset": dataset,
                "chosen on training rows": part.loc[is_tuned, PRECISION].mean(),
                "chosen on test rows, once": by_setting.mean().max(),
                "chosen on test rows, each split": by_setting.max(axis="columns").mean(),
            }
        )
    published = published_scores().query("method == @MODEL and metric == @PRECISION").set_index("dataset")
    table = pd.DataFrame(rows)
    return table.assign(published=table["dataset"].map(published["published_mean"]))


def _means(runs: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    groups = runs.groupby(["dataset", "method", *axes], sort=False)[PRECISION]
    return groups.agg(mean="mean", std="std", splits="count").reset_index()
