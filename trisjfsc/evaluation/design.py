"""What an experiment fixes, the cases that follow from it, and how their outcomes make a comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeAlias

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.evaluation.comparison import FAILURE_COLUMNS, Comparison, noise_columns, noise_title, place_of, run_table
from trisjfsc.evaluation.contender import Contender
from trisjfsc.evaluation.headline import headline_metric
from trisjfsc.evaluation.measurement import CLASSIFIER, Measurement, Record
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.selections import agreements, best_count
from trisjfsc.evaluation.trial import CLEAN, Subset
from trisjfsc.tuning.splits import FOLDS

Outcome: TypeAlias = Measurement | str  # or the error that a method raised

SPLIT_WORDS = {"random": "random", "stratified": "stratified by label"}
SEARCH_SENTENCE = (
    "Grids are searched by average precision, or by the AUC on a set with one label or rare ones, with successive "
    f"halving over {FOLDS} folds of the training rows (drawn three times on small sets)"
)


@dataclass(frozen=True)
class Case:
    """A method on one split of a data set, under one noise. By default it searches its grid on its own rows."""

    data: str
    method: str
    split: str
    seed: int
    noise: Noise
    top: tuple[int, ...] = ()
    search: "Case | None" = None  # whose search it takes in place of its own
    arguments: tuple[tuple[str, Any], ...] = ()  # replace those that were found there


@dataclass(frozen=True, eq=False)
class Design:
    """All that a comparison fixes, apart from its methods and data."""

    seeds: Sequence[int]
    noises: Sequence[Noise] = (CLEAN,)
    top: Sequence[int] = ()
    split: str = "random"
    classifier: Contender = CLASSIFIER
    subset: Subset = "all"
    best: int | None = None  # how many of a predictor's best features are its selection; by default, `best_count`

    def cases(self, sets: Iterable[str], methods: Iterable[str]) -> list[Case]:
        return [
            Case(data, method, self.split, seed, noise, tuple(self.top))
            for data, noise, method, seed in product(sets, self.noises, methods, self.seeds)
        ]

    def clean_cases(self, sets: Iterable[str], contenders: Mapping[str, Contender]) -> list[Case]:
        """The selectors without noise: what their selections under noise are compared with."""
        selectors = [name for name, each in contenders.items() if self.top or each.selects]
        return replace(self, noises=[CLEAN]).cases(sets, selectors)

    def described(self) -> list[str]:
        """The protocol in sentences."""
        seeds = f"{'seeds' if len(self.seeds) > 1 else 'seed'} {', '.join(map(str, self.seeds))}"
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
        outcomes: Mapping[Case, Outcome],
        contenders: Mapping[str, Contender],
        sets: Mapping[str, Dataset],
        clean: Mapping[Case, Outcome] | None = None,
    ) -> Comparison:
        """The runs of those methods that completed each split that was tried under a noise, and their context.

        ``clean`` has the outcomes of the `clean_cases`. With it, the selections are measured.
        """
        runs = run_table(
            self._place(case) | record | {"scored_on": self.subset}
            for case, measurement in _complete(outcomes).items()
            for record in self._records(case, measurement, sets[case.data], clean)
        )
        failures = [self._place(case) | {"error": each} for case, each in outcomes.items() if isinstance(each, str)]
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
                "headline": headline_metric(data.Y),
                "fingerprint": data.fingerprint[:16],
                "credit": data.credit,
            }
            for name, data in sets.items()
        )
        search = "No grid is searched."
        if any(methods["searched"]):
            search = f"{SEARCH_SENTENCE}, anew for each split and condition."
        failed = pd.DataFrame(failures, columns=FAILURE_COLUMNS)
        protocol = [*self.described(), search]
        if "compared" in runs:
            counts = ", ".join(f"{count:.0f}" for count in runs["compared"].dropna().unique())
            protocol.append(
                f"A selection is a method's best {counts} features, or fewer if it selects fewer; and apart from "
                "that, all its shared features and specific cells. It is compared with the same method's on the "
                "same rows without noise, and with any planted features."
            )
        return Comparison(runs, failed, methods, sizes, protocol)

    def _records(
        self, case: Case, measurement: Measurement, data: Dataset, clean: Mapping[Case, Outcome] | None
    ) -> Iterator[Record]:
        """With the measures of a selection in place of the selection itself."""
        before = (clean or {}).get(replace(case, noise=CLEAN))
        for place, given in enumerate(measurement.records[self.subset]):
            record = dict(given)
            if (choice := record.pop("choice", None)) and clean is not None:
                count = record.get("top") or self.best or best_count(data)
                reference = before.records[self.subset][place] if isinstance(before, Measurement) else {}
                if measures := agreements(choice, reference.get("choice"), data, count):
                    record |= {"compared": count, **measures}
            yield record

    def _place(self, case: Case) -> Record:
        """The ``PLACE`` of a run. Replaced arguments add their names, and the value of a lone one."""
        place = place_of(case.data, case.method, case.noise, self.seeds.index(case.seed), case.seed)
        if not case.arguments:
            return place
        names, values = zip(*case.arguments, strict=True)
        return place | {"parameter": " ".join(names), "value": values[0] if len(values) == 1 else None}


def _complete(outcomes: Mapping[Case, Outcome]) -> dict[Case, Measurement]:
    """A method that lacks some splits is not set beside those that have all."""

    def series(case: Case) -> tuple[Any, ...]:
        return case.data, case.noise, case.method, case.top, case.arguments

    tried = defaultdict(set)
    for case in outcomes:
        tried[case.data, case.noise].add(case.seed)
    measured = {case: outcome for case, outcome in outcomes.items() if isinstance(outcome, Measurement)}
    counts = Counter(map(series, measured))
    return {case: each for case, each in measured.items() if counts[series(case)] == len(tried[case.data, case.noise])}
