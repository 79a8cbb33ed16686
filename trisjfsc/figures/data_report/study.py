"""All that the report states, worked out: the leaks, the drivers, the model's card and the audit."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.inspection.leaks import Leak, find_leaks
from trisjfsc.data.progress import Progress, Step
from trisjfsc.data.schema.proposal.families import option_names, stem_of, wording_of
from trisjfsc.data.spelling import counted, distinct_names
from trisjfsc.data.twins import joined_keys
from trisjfsc.prediction.card import Card
from trisjfsc.prediction.folds import LEAST_GROUPS
from trisjfsc.prediction.model import Model
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.label_audit import LabelAudit, checked_decisions
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.drivers import Drivers, described
from trisjfsc.selection.evidence import FALSE_SHARE
from trisjfsc.selection.observations import Observations

LONG_STEM = 20  # letters that all labels' names start with, from which those are a question
Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    """The arguments of `make_report` that can be given again."""

    seed: int = 0
    examples: bool = False
    outcomes: bool = False
    count_leaks: bool = False


@dataclass(frozen=True, eq=False)
class Study:
    """Where the drivers, the card or the audit could not be had, a sentence stands in its place and says why.

    Attributes:
        given: The data as it was read.
        data: The same with the decisions in its labels, and without the ``question`` in their names.
        decided: (n, c) the decided values, and NaN elsewhere.
        leaks: The surest rule of each column that all but gives a label away. Words and markers are no suspects.
        left_out: The suspects that neither count as drivers nor reach the model.
        by_content: The labels that go with entries of an encoder's vectors. Those mean nothing by name, and are not
            among the ``drivers``.
    """

    given: Dataset
    data: Dataset
    question: str
    options: Options
    decided: Floats
    leaks: list[Leak]
    left_out: list[str]
    drivers: Drivers | str
    card: Card | str
    audit: LabelAudit | str
    by_content: list[str]

    @classmethod
    def of(
        cls, given: Dataset, options: Options, decisions: Decisions | ArrayLike | None, progress: Progress | None
    ) -> Self:
        def stage(text: str, start: float, end: float) -> Progress:
            def tell(share: float) -> None:
                if progress:
                    progress(Step(start + (end - start) * share, text))

            tell(0)
            return tell

        seed = options.seed
        decided = checked_decisions(decisions.truth(given) if isinstance(decisions, Decisions) else decisions, given.Y)
        data = given if np.isnan(decided).all() else given.with_labels(np.where(np.isnan(decided), given.Y, decided))
        stem = stem_of(data.label_names) if len(data.label_names) > 1 else ""
        if question := wording_of(stem) if len(stem) > LONG_STEM else "":
            data = replace(data, label_names=distinct_names(option_names(data.label_names)))

        step = stage("Looking for what goes with each label.", 0, 0.2)
        rules, asks = find_leaks(data), not options.count_leaks
        drivers = _tried(data, lambda: _drivers(data, options, rules, step))
        leaks = list({leak.column: leak for leak in reversed(rules)}.values())[::-1]
        suspects = [leak.column for leak in leaks if leak.is_suspect and asks]
        left_out = list(dict.fromkeys([*suspects, *(drivers.leaks if isinstance(drivers, Drivers) else ())]))
        drivers, by_content = _with_names(drivers, data) if isinstance(drivers, Drivers) else (drivers, [])

        step = stage("Measuring how well each label can be predicted.", 0.2, 0.8)
        card = _tried(data, lambda: _card(data, left_out, seed, step))

        step = stage("Looking for tags that may be wrong.", 0.8, 1)
        audit = _tried(data, lambda: audit_labels(given, None, seed, outcomes=options.outcomes, progress=step))
        if isinstance(audit, LabelAudit):
            audit = decisions.taught_to(audit, given) if isinstance(decisions, Decisions) else audit.after(decided)
            audit = replace(audit, label_names=data.label_names)
        return cls(given, data, question, options, decided, leaks, left_out, drivers, card, audit, by_content)

    @property
    def n_decided(self) -> int:
        return int(np.isfinite(self.decided).sum())

    @property
    def n_changed(self) -> int:
        return int((np.isfinite(self.decided) & (self.decided != self.given.Y)).sum())


def _tried(data: Dataset, work: Callable[[], Result]) -> Result | str:
    labelled = np.isfinite(data.Y).any(axis=1)
    if (n_rows := int(labelled.sum())) < LEAST_GROUPS:
        return f"Labels are known for only {counted(n_rows, 'row')}, which is too few to tell."
    if data.groups is not None and (n_groups := joined_keys(data.groups[labelled]).max() + 1) < LEAST_GROUPS:
        return f"The rows belong to only {counted(n_groups, 'group')}, which is too few to tell."
    if not ((data.Y == 1).any(axis=0) & (data.Y == 0).any(axis=0)).any():
        return "No label differs from row to row, so there is nothing to compare."
    try:
        with warnings.catch_warnings(action="ignore"):  # of wild values and unset labels, which the report names
            return work()
    except DataError as error:
        return error.text


def _drivers(data: Dataset, options: Options, leaks: list[Leak], progress: Progress) -> Drivers:
    rows = Observations.of_data(data, options.seed, ask_about_leaks=not options.count_leaks, leaks=leaks)
    test = DecoyTest(rows, options.seed)
    return described(data, test, test.run(progress=progress), FALSE_SHARE)


def _with_names(drivers: Drivers, data: Dataset) -> tuple[Drivers, list[str]]:
    """The drivers that mean something by name, and the labels that have others."""
    entries, labels, by_content = set(compress(data.feature_names, data.is_embedding)), [], []
    for label in drivers.labels:
        kept = [
            replace(driver, stand_ins=[name for name in driver.stand_ins if name not in entries])
            for driver in label.drivers
            if entries.isdisjoint(driver.names)
        ]
        by_content += [label.name] if len(kept) < len(label.drivers) else []
        labels.append(replace(label, drivers=kept))
    return replace(drivers, labels=labels), by_content


def _card(data: Dataset, left_out: list[str], seed: int, progress: Progress) -> Card | str:
    kept = np.flatnonzero(~np.isin(data.feature_columns, left_out))
    if not len(kept):
        return "Each column that could be used may be a leak, so nothing is left to predict from."
    if left_out:
        data = replace(
            data,
            frame=data.frame.drop(columns=left_out),
            X=data.X[:, kept],
            feature_names=[data.feature_names[at] for at in kept],
            feature_columns=[data.feature_columns[at] for at in kept],
        )
    card = Model.fit(data, AutoTriSJFSC(seed), progress=progress).card
    return card or f"Copies aside, there are fewer than {LEAST_GROUPS} rows, which is too few to tell."
