"""The paper's studies, carried out, and the tables that their runs add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.evaluation.comparison import Comparison
from trisjfsc.evaluation.engine.runner import Runner
from trisjfsc.evaluation.paper.protocol import Protocol
from trisjfsc.evaluation.paper.published import PAPER_METRICS, RIVALS, published_scores
from trisjfsc.evaluation.registry import ABLATIONS, MODEL
from trisjfsc.evaluation.robustness import PAPER_KINDS, curve_points
from trisjfsc.metrics import METRICS, PRECISION

RUN_COLUMNS = ["study", "dataset", "method", "seed", "kind", "share", "parameter", "value", "setting"]
DECIMALS = 4  # as in the paper's tables; means that agree this far share a rank
SCORE_COLUMNS = [
    *("dataset", "method", "metric", "mean", "std", "splits", "rank", "seconds"),
    *("reference", "difference", "margin", "verdict"),
]


@dataclass(frozen=True, eq=False)
class Reproduction:
    protocol: Protocol
    sets: Mapping[str, Dataset]
    studies: Mapping[str, Comparison]
    seconds: float  # of processor time

    def of(self, study: str) -> pd.DataFrame:
        """A study's runs as runs.csv has them."""
        runs = self.studies[study].runs if study in self.studies else pd.DataFrame()
        if len(runs):
            runs = curve_points(runs, PAPER_KINDS) if study == "robustness" else runs.assign(kind=runs["noise"])
        named = runs.assign(study=study).rename(columns={"data": "dataset", "tuned": "setting"})
        return named.reindex(columns=[*RUN_COLUMNS, *METRICS, "gap", "seconds"])

    @property
    def runs(self) -> pd.DataFrame:
        return pd.concat(map(self.of, self.studies), ignore_index=True)

    @property
    def failures(self) -> pd.DataFrame:
        """Each error once, with its data set and method."""
        failures = pd.concat(each.failures[["data", "method", "error"]] for each in self.studies.values())
        return failures.drop_duplicates().rename(columns={"data": "dataset"})


def reproduce(protocol: Protocol, runner: Runner) -> Reproduction:
    """One benchmark a study, for a runner that has the protocol's contenders."""
    studies = {}
    for study in protocol.studies:
        outcomes = runner.run(study, protocol.cases(study, runner.sets))
        studies[study] = protocol.design(study).comparison(outcomes, runner.contenders, runner.sets)
    return Reproduction(protocol, runner.sets, studies, runner.seconds)


def result_tables(reproduction: Reproduction) -> dict[str, pd.DataFrame]:
    """Each table that the runs allow, under the name of its CSV file."""
    tables = {}
    if len(reproduction.of("tables")):
        comparison = reproduction.studies["tables"]
        if methods := [name for name in comparison.names if name not in ABLATIONS]:
            tables["table2"] = _scores(comparison.only(method=methods))
        if set(ABLATIONS) & set(comparison.names):
            tables["table3"] = _scores(comparison.only(method=[MODEL, *ABLATIONS]))
    if len(runs := reproduction.of("test-choice")):
        tables["test-choice"] = _test_choice(runs)
    if len(runs := reproduction.of("robustness")):
        tables["fig3"] = _means(runs, ["kind", "share"])
    if len(runs := reproduction.of("sensitivity")):
        tables["fig4"] = _means(runs, ["parameter", "value"])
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


def _scores(comparison: Comparison) -> pd.DataFrame:
    """The benchmark's table, with tests against TriS-JFSC or else the first method, beside the published figures."""
    reference = MODEL if MODEL in comparison.names else comparison.names[0]
    table = comparison.table(PAPER_METRICS, reference).rename(columns={"data": "dataset"})
    table = table.assign(rank=_ranks(table, "mean"), reference=reference, verdict=table["verdict"].fillna(""))
    return table[SCORE_COLUMNS].merge(published_scores(), how="left", on=["dataset", "method", "metric"])


def _ranks(scores: pd.DataFrame, column: str) -> pd.Series:
    """1 for the best mean of a set and metric. Equal ones share the better place."""
    gains = scores[column].round(DECIMALS) * scores["metric"].map(lambda metric: METRICS[metric].sign)
    return gains.groupby([scores["dataset"], scores["metric"]]).rank(method="min", ascending=False)


def _test_choice(runs: pd.DataFrame) -> pd.DataFrame:
    """Average precision with the setting chosen on training rows, and with the best one on test rows."""
    rows = []
    for dataset, part in runs.groupby("dataset", sort=False):
        is_tuned = part["parameter"].isna()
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
