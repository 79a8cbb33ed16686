"""The paper's studies, carried out."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.evaluation.comparison import Comparison
from trisjfsc.evaluation.engine.runner import Runner
from trisjfsc.evaluation.paper.protocol import Protocol
from trisjfsc.evaluation.robustness import PAPER_KINDS, curve_points
from trisjfsc.metrics import METRICS

RUN_COLUMNS = ["study", "dataset", "method", "seed", "kind", "share", "parameter", "value", "setting"]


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
