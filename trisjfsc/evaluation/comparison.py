"""Methods side by side over paired splits: means, ranks, wins, and tests."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from trisjfsc.data.notebook import result_html
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation import significance
from trisjfsc.evaluation.measurement import Record
from trisjfsc.evaluation.noise import NOISE_KINDS, Noise
from trisjfsc.evaluation.selections import MEASURES, SELECTION_MEASURES
from trisjfsc.evaluation.significance import ALPHA, ROUNDING, Friedman
from trisjfsc.metrics import METRICS, PRECISION, RANKING

NO_NOISE = "none"
CONDITION = ["noise", "share", "size", "top"]
PLACE = ["data", "method", "noise", "share", "size", "split", "seed"]
SIZES = ["kept", "ranked", "rows", "held_out_rows", "training_rows"]
RUN_COLUMNS = [*PLACE, "top", *METRICS, *SIZES, "scored_on", "collapsed", "tuned", "seconds", "gap"]
TEST_COLUMNS = ["reference", "difference", "margin", "pvalue", "holm", "verdict"]
FAILURE_COLUMNS = [*PLACE, "error"]
MARKS = {"better": " ▲", "worse": " ▼"}  # of the verdicts, in tables


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Runs, and their statistics. A condition is one noise with one number of features kept.

    Attributes:
        runs: One row a data set, method, noise, split and top. It has a method on all of a condition's splits, or on
            none.
        failures: One row for each split on which a method failed, with its ``error``.
        methods: One row a method: its ``settings``, the values ``searched``, and whether it is ``reconstructed``.
        sets: One row a data set: its sizes, headline metric, fingerprint and credit.
        protocol: How the runs were made, in sentences.
        unit: What ``top`` counts: features, or the codes of a compression.
    """

    runs: pd.DataFrame
    failures: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=FAILURE_COLUMNS))
    methods: pd.DataFrame = field(default_factory=pd.DataFrame)
    sets: pd.DataFrame = field(default_factory=pd.DataFrame)
    protocol: Sequence[str] = ()
    unit: str = "feature"

    def __repr__(self) -> str:
        sizes = len(self.names), self.runs["data"].nunique(), len(self.runs), len(self.failures)
        counts = map(counted, sizes, ("method", "data set", "run", "failure"))
        return f"<{type(self).__name__}: {', '.join(counts)}>"

    def _repr_html_(self) -> str:
        metric = next(iter(self.scored_metrics), PRECISION)
        means = self.means(metric).rename(columns=self.titles).rename_axis(columns=METRICS[metric].title)
        return result_html(self, means, index=True)

    @property
    def scored_metrics(self) -> list[str]:
        """Those that have a value, after a headline that all sets share. One label has no ranking metrics."""
        first = self.headlines if len(self.headlines) == 1 else []
        return [metric for metric in dict.fromkeys([*first, *METRICS]) if self.runs[metric].notna().any()]

    @property
    def headlines(self) -> list[str]:
        """The metrics that sum up the data sets, each once."""
        return list(dict.fromkeys(self.sets.get("headline", [])))

    @property
    def selection_measures(self) -> list[str]:
        """Those that have a value: under noise or on generated data, for methods that select features."""
        return [measure for measure in SELECTION_MEASURES if measure in self.runs and self.runs[measure].notna().any()]

    def having(self, measure: str) -> Self:
        """The runs and the methods that have a value of this measure."""
        runs = self.runs[self.runs[measure].notna()]
        return replace(self, runs=runs, methods=self.methods[self.methods["method"].isin(runs["method"])])

    @property
    def names(self) -> list[str]:
        """The methods that have runs, in the order given."""
        present = list(self.runs["method"].unique())
        return [name for name in self.methods.get("method", present) if name in present]

    @property
    def titles(self) -> dict[str, str]:
        """Each method's name as it is shown."""
        marked = set(self.methods.loc[self.methods["reconstructed"], "method"]) if len(self.methods) else set()
        names = [*self.methods.get("method", []), *self.names]
        titles = {name: f"{name} (reconstructed)" for name in marked if "reconstructed" not in name}
        return {name: titles.get(name, name) for name in names}

    def only(self, **values: Any) -> Self:
        """The part in which columns of ``runs`` have a value, or one of a list: ``only(top=10, noise="none")``."""
        runs, failures = self.runs, self.failures
        for column, value in values.items():
            if column not in runs:
                raise ValueError(f"The runs have no column {column!r}. They have {', '.join(runs)}.")
            wanted = list(value) if pd.api.types.is_list_like(value) else [value]
            runs = runs[runs[column].isin(wanted)]
            failures = failures[failures[column].isin(wanted)] if column in failures else failures
        if runs.empty:
            raise ValueError(f"No run has {values}.")
        return replace(self, runs=runs, failures=failures)

    def summary(self, metric: str = PRECISION) -> pd.DataFrame:
        """One row a data set, condition and method: the metric's mean, spread and rank.

        ``rows`` is the fewest that a split was scored on, and ``collapsed`` counts the fits that ignored the features.
        """
        sign = self._sign(metric)
        groups = self.runs.groupby(["data", *CONDITION, "method"], sort=False, dropna=False)
        table = groups[metric].agg(mean="mean", std="std", splits="count")
        gains = (sign * table["mean"].astype(float)).round(ROUNDING)
        table["rank"] = gains.groupby(level=["data", *CONDITION], dropna=False).rank(ascending=False)
        tuned = groups["tuned"].agg(lambda texts: " / ".join(dict.fromkeys(texts.dropna())))
        rows, seconds = groups[rows_column(metric)].min(), groups["seconds"].mean()
        return table.assign(rows=rows, seconds=seconds, tuned=tuned, collapsed=groups["collapsed"].sum()).reset_index()

    def table(self, metrics: Sequence[str] = (PRECISION,), reference: str | None = None) -> pd.DataFrame:
        """Each metric's `summary`, with its `paired` tests against the reference."""
        tables = {}
        for metric in metrics:
            tables[metric], tests = self.summary(metric), self.paired(metric, reference) if self.names else None
            if tests is not None and len(tests):
                tables[metric] = tables[metric].merge(tests, how="left")
        table = pd.concat(tables, names=["metric"]).reset_index("metric").reset_index(drop=True)
        return table.reindex(columns=list(dict.fromkeys([*table, *TEST_COLUMNS])))

    def means(self, metric: str = PRECISION) -> pd.DataFrame:
        """Data sets × methods: the mean over splits and conditions. NaN where a method failed in any of them."""
        self._sign(metric)
        groups = self.runs.groupby(["data", "method"], sort=False)[metric]
        counts = groups.size().unstack()
        means = groups.mean().astype(float).unstack().where(counts.eq(counts.max(axis="columns"), axis="index"))
        return means.reindex(index=self.runs["data"].unique(), columns=self.names).dropna(how="all")

    def ranks(self, metric: str = PRECISION) -> pd.DataFrame:
        """Data sets × methods: the rank of each of `means`, 1 for the best. Ties share the mean of their ranks."""
        return significance.rank_rows(self._sign(metric) * self.means(metric))

    def friedman(self, metric: str = PRECISION, alpha: float = ALPHA) -> Friedman:
        """Friedman's test over the data sets' `means`, with Nemenyi's critical difference at the level ``alpha``."""
        return significance.friedman(self._sign(metric) * self.means(metric), alpha)

    def wins(self, metric: str = PRECISION, reference: str | None = None) -> pd.DataFrame:
        """Each other method's ``wins``, ``ties`` and ``losses`` against the reference, over the data sets' `means`.

        ``pvalue`` is Wilcoxon's, and ``holm`` corrects it over the methods. The reference is the first by default.
        """
        reference = self.checked_reference(reference)
        gains = self._sign(metric) * self.means(metric)
        gains = gains.sub(gains[reference], axis="index").drop(columns=reference).round(ROUNDING)
        pvalues = [significance.signed_rank(column.dropna()) for _, column in gains.items()]
        counts = {"wins": (gains > 0).sum(), "ties": (gains == 0).sum(), "losses": (gains < 0).sum()}
        table = pd.DataFrame({"reference": reference, **counts}).assign(pvalue=pvalues, holm=significance.holm(pvalues))
        signed_ranks = (gains.where(gains != 0).abs().rank() * np.sign(gains)).sum()
        verdicts = list(map(significance.verdict, signed_ranks, table["holm"]))
        return table.assign(verdict=verdicts).rename_axis("method").reset_index()

    def paired(self, metric: str = PRECISION, reference: str | None = None) -> pd.DataFrame:
        """Each other method against the reference, on each data set and condition, over their shared splits.

        ``difference`` is its mean less the reference's. ``margin`` and ``pvalue`` are those of a t-test corrected
        for splits that share rows. ``holm`` corrects over the methods, and gives the ``verdict``.
        """
        reference, sign = self.checked_reference(reference), self._sign(metric)
        rows = []
        for place, runs in self.runs.groupby(["data", *CONDITION], sort=False, dropna=False):
            values = runs.pivot(index="seed", columns="method", values=metric)[runs["method"].unique()].astype(float)
            if reference not in values:
                continue
            differences = values.sub(values[reference], axis="index").drop(columns=reference)
            ratio = (runs["held_out_rows"] / runs["training_rows"]).mean()
            tests = [(name, each.mean(), *significance.corrected_t(each, ratio)) for name, each in differences.items()]
            for test, holm in zip(tests, significance.holm([test[-1] for test in tests]), strict=True):
                rows.append((*place, test[0], reference, *test[1:], holm, significance.verdict(sign * test[1], holm)))
        return pd.DataFrame(rows, columns=["data", *CONDITION, "method", *TEST_COLUMNS])

    def checked_reference(self, name: str | None) -> str:
        """The method to test against: the one named, or else the first."""
        if name is None and self.names:
            return self.names[0]
        if name is None or name not in self.names:
            raise ValueError(f"The reference must be a method with runs: {', '.join(self.names) or 'there is none'}.")
        return name

    def _sign(self, metric: str) -> int:
        if metric not in (offered := [*METRICS, *self.selection_measures]):
            raise ValueError(f"The metric must be one of {', '.join(offered)}, not {metric!r}.")
        return MEASURES[metric].sign


def place_of(data: str, method: str, noise: Noise, split: int, seed: int) -> Record:
    """The ``PLACE`` columns of a run."""
    return dict(zip(PLACE, (data, method, *noise_columns(noise), split, seed), strict=True))


def noise_columns(noise: Noise) -> tuple[str, float, float]:
    """Kind, share and size. Without noise, or for a kind without a size, the size is 0."""
    size = noise.size if noise.share and NOISE_KINDS[noise.kind].sized else 0
    return noise.kind if noise.share else NO_NOISE, float(noise.share), float(size)


def run_table(records: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Records as ``runs``: the ``RUN_COLUMNS``, and then any others."""
    records = list(records)
    runs = pd.DataFrame(records, columns=list(dict.fromkeys(chain(RUN_COLUMNS, *records))))
    return runs.astype(dict.fromkeys([*METRICS, "seconds", "gap"], float) | {"collapsed": bool})


def rows_column(metric: str) -> str:
    """The column of ``runs`` that counts the rows behind a metric. Those that rank skip some."""
    if metric in SELECTION_MEASURES:
        return "training_rows"
    return "rows" if metric in RANKING else "held_out_rows"


def noise_title(kind: str, share: float | Iterable[float], size: float) -> str:
    """In words, for one share of the rows or for several."""
    if kind == NO_NOISE:
        return "no noise"
    shares = ", ".join(f"{100 * each:g}%" for each in (share if isinstance(share, Iterable) else [share]))
    of_size = f" of size {size:g}" if size else ""
    return f"{NOISE_KINDS[kind].title.lower()}{of_size} in {shares} of the rows"


def mean_and_spread(mean: float, std: float) -> str:
    """As a table shows them."""
    if math.isnan(mean):
        return "–"
    return f"{mean:.3f}" if math.isnan(std) else f"{mean:.3f} ± {std:.3f}"
