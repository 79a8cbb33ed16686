"""Any methods on any data sets, as jobs of the engine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.evaluation.comparison import (
    FAILURE_COLUMNS,
    PLACE,
    Comparison,
    noise_columns,
    noise_title,
    place_of,
    run_table,
)
from trisjfsc.evaluation.contender import Contender
from trisjfsc.evaluation.engine.code_digest import library_digest, versions
from trisjfsc.evaluation.engine.runner import Result, Runner
from trisjfsc.evaluation.engine.shipment import Shipment
from trisjfsc.evaluation.measurement import CLASSIFIER, Record, measure
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.trial import CLEAN, Subset, Trial
from trisjfsc.tuning.search import FOLDS

SPLIT_WORDS = {"random": "random", "stratified": "stratified by label"}
SEARCH_SENTENCE = (
    f"Grids are searched by average precision, with successive halving over {FOLDS} folds of the training rows "
    "(drawn three times on small sets), anew for each split and condition."
)


@dataclass(frozen=True, eq=False)
class Design:
    """All that a comparison fixes, apart from its methods and data."""

    seeds: Sequence[int]
    noises: Sequence[Noise] = (CLEAN,)
    top: Sequence[int] = ()
    split: str = "random"
    classifier: Contender = CLASSIFIER
    subset: Subset = "all"

    def described(self) -> list[str]:
        """The protocol in sentences."""
        seeds = f"seed{'s' * (len(self.seeds) > 1)} {', '.join(map(str, self.seeds))}"
        splits = (
            f"There is one split, the files' own ({seeds}), so differences on one set are not tested."
            if self.split == "file"
            else f"Splits: {len(self.seeds)}, {SPLIT_WORDS[self.split]}, with two thirds of the rows for training "
            f"({seeds}). All methods meet the same splits and the same noise."
        )
        kinds = pd.DataFrame(map(noise_columns, self.noises), columns=["kind", "share", "size"])
        shares = kinds.groupby(["kind", "size"], sort=False)["share"]
        noises = "; ".join(noise_title(kind, own, size) for (kind, size), own in shares)
        rows = "the held-out rows" if self.subset == "all" else f"the {self.subset} half of the held-out rows"
        use = (
            f"Each method ranks the features on the training rows, with ties broken at random. The best "
            f"{', '.join(map(str, self.top))} are kept (all, where a set has fewer), and "
            f"{self.classifier.described()} is fitted to them."
            if self.top
            else "Each method is fitted to the training rows, and compared as a predictor."
        )
        return [
            splits,
            f"Features are encoded and min-max scaled on the training rows, which then get: {noises}.",
            use,
            f"Scores are on {rows}, which stay clean. Ranking metrics skip rows with no label or with every label. "
            "A method that cannot leave unknown labels out takes them as absent.",
        ]

    def comparison(
        self,
        records: Iterable[Record],
        failures: Iterable[Record],
        contenders: Mapping[str, Contender],
        sets: Mapping[str, Dataset],
    ) -> Comparison:
        """The runs of those methods that completed each split that was tried under a noise, and their context."""
        runs = run_table(record | {"scored_on": self.subset} for record in records)
        failed, condition = pd.DataFrame(list(failures), columns=FAILURE_COLUMNS), ["data", "noise", "share", "size"]
        tried = pd.concat([runs[PLACE], failed[PLACE]]).groupby(condition)["seed"].transform("nunique")[: len(runs)]
        complete = runs[runs.groupby([*condition, "method"])["seed"].transform("nunique") == tried.to_numpy()]
        methods = pd.DataFrame(
            {
                "method": name,
                "settings": each.described(),
                "main settings": each.main_settings(),
                "searched": each.described_grid(data.Y.shape[1] for data in sets.values()),
                "reconstructed": each.reconstructed,
            }
            for name, each in contenders.items()
        )
        sizes = pd.DataFrame(
            {
                "data": name,
                "rows": len(data.Y),
                "features": data.X.shape[1],
                "labels": data.Y.shape[1],
                "fingerprint": data.fingerprint[:16],
                "credit": data.credit,
            }
            for name, data in sets.items()
        )
        protocol = [*self.described(), SEARCH_SENTENCE if any(methods["searched"]) else "No grid is searched."]
        return Comparison(complete.reset_index(drop=True), failed, methods, sizes, protocol)


@dataclass(frozen=True)
class _Job:
    dataset: str
    method: str
    seed: int
    noise: Noise
    split: str
    top: tuple[int, ...]
    contender: Shipment
    classifier: Shipment

    def inputs(self, data: Dataset) -> dict[str, Any]:
        return {
            "data": [data.fingerprint, data.part_sizes],
            "seed": self.seed,
            "split": self.split,
            "noise": asdict(self.noise),
            "top": self.top,
            "code": [self.contender.digest, self.classifier.digest, library_digest(), versions()],
        }

    def compute(self, clean: Trial) -> Result:
        trial = clean.with_noise(self.noise)
        measurement = measure(self.contender.opened(), trial, self.top, classifier=self.classifier.opened())
        return {"records": measurement.records["all"]}

    def __str__(self) -> str:
        return f"{self.method} on {self.dataset}"


def run_benchmark(contenders: Mapping[str, Contender], design: Design, runner: Runner) -> Comparison:
    """Every contender on each of the runner's sets, under each noise and on each split."""
    shipments, classifier = {name: Shipment(each) for name, each in contenders.items()}, Shipment(design.classifier)
    jobs = [
        _Job(data, name, seed, noise, design.split, tuple(design.top), shipments[name], classifier)
        for data, noise, name, seed in product(runner.sets, design.noises, contenders, design.seeds)
    ]
    runner.run("benchmark", jobs)
    records, failures = [], []
    for job in jobs:
        place = place_of(job.dataset, job.method, job.noise, design.seeds.index(job.seed), job.seed)
        if "error" in (result := runner.results[job]):
            failures.append(place | {"error": result["error"]})
        records += [place | record for record in result.get("records", [])]
    return design.comparison(records, failures, contenders, runner.sets)
