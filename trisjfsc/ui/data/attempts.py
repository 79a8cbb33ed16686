"""One reading of uploaded files under a user's choices, and what follows when the files or the choices change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import PurePosixPath
from typing import Any, TypeAlias

from trisjfsc.data import DataError, Dataset, Edits, LabelChoiceNeeded, Remedy, Schema, Source, load, read_frame
from trisjfsc.data.schema.columns import as_count
from trisjfsc.data.schema.edits import LabelChoice
from trisjfsc.data.schema.roles import LABEL
from trisjfsc.data.table import part_kind
from trisjfsc.ui.data.heavy import from_files
from trisjfsc.ui.work.queue import NoRoomError
from trisjfsc.ui.work.worker import report

AUTOMATIC = "automatic"  # in place of a role: take back the one that was chosen
MOST_NAMES = 30  # more labels at an end of the table are given as a count, to keep links short
Sources: TypeAlias = tuple[Source, ...]


@dataclass(frozen=True, eq=False)
class Attempt:
    """What came of reading some files: the data, or an error."""

    sources: Sources
    choices: Edits  # the user's own; those of the data also hold labels that were guessed
    data: Dataset | None = None
    error: DataError | None = None
    guess: str = ""  # why these labels were taken, if neither the user nor the files settle them
    proposed: tuple[str, ...] = ()  # the labels in use, or those that were guessed
    columns: tuple[str, ...] = ()  # among which the labels can be chosen
    sheets: tuple[str, ...] = ()
    earlier: tuple[Edits, ...] = ()  # those that worked on these files before, oldest first
    misfit: DataError | None = None  # why choices that were made for other files were dropped

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.sources)

    @property
    def remedies(self) -> list[Remedy]:
        return list(self.data.remedies.values() if self.data else self.error.remedies if self.error else ())

    @property
    def label_columns(self) -> list[str]:
        """Those of ``columns`` that are in use as labels, or were asked for."""
        return self._named(self.proposed or self.choices.labels or ())

    def then(self, choices: Edits) -> "Attempt":
        """The same files under other choices."""
        attempt = read(self.sources, choices)
        columns = self.columns if choices.sheet == self.choices.sheet else ()
        return replace(
            attempt,
            columns=attempt.columns or columns,
            sheets=attempt.sheets or self.sheets,
            earlier=(*self.earlier, self.choices) if self.data else self.earlier,
        )

    def undone(self) -> "Attempt":
        """The same files under the last choices that worked, or under none."""
        return replace(self.then(self.earlier[-1] if self.earlier else Edits()), earlier=self.earlier[:-1])

    def with_labels(self, labels: int | Sequence[str]) -> Edits:
        """The choices with these labels, which lose any other role."""
        names = set(self._named(labels))
        roles = {name: role for name, role in self.choices.roles if name not in names}
        shortest = labels if isinstance(labels, int) else _shortest(labels, self.columns)
        return self.choices.changed(labels=shortest, roles=roles)

    def with_role(self, columns: Iterable[str], role: str) -> Edits:
        """The choices with a role of `load`, LABEL or AUTOMATIC for these columns."""
        columns, labels = list(columns), self.label_columns
        if role == LABEL:
            return self.with_labels([name for name in self.columns if name in {*labels, *columns}] or columns)
        choices, staying = self.choices, [name for name in labels if name not in columns]
        if role != AUTOMATIC and staying and staying != labels:
            choices = self.with_labels(staying)
        roles = dict(choices.roles) | dict.fromkeys(columns, role)
        return choices.changed(roles={name: role for name, role in roles.items() if role != AUTOMATIC})

    def _named(self, labels: LabelChoice) -> list[str]:
        if isinstance(labels, int):
            return list(self.columns[:labels] if labels > 0 else self.columns[labels:])
        known = set(self.columns)
        return [name for name in ([labels] if isinstance(labels, str) else labels) if name in known]


@dataclass(frozen=True, eq=False)
class Newer:
    """Files that were added, and may be meant to take the place of some that were there."""

    added: Sources
    replaced: Sources
    instead: Attempt  # without the replaced files


def read(sources: Sources, choices: Edits) -> Attempt:
    """Read the files. If neither they nor the choices name the labels, the likeliest are taken."""
    attempt = _loaded(sources, choices)
    if isinstance(question := attempt.error, LabelChoiceNeeded):
        if question.proposed:
            labels = _shortest(question.proposed, question.columns)
            attempt = replace(_loaded(sources, choices.changed(labels=labels)), choices=choices)
        proposed = [question.proposed] if isinstance(question.proposed, str) else question.proposed
        attempt = replace(attempt, guess=question.reason, proposed=tuple(proposed), columns=tuple(question.columns))
    return _described(attempt)


def read_by_link(sources: Sources, choices: Edits, schema: Schema | None) -> Attempt:
    """Read a link's files. Its schema wins over a proposal that differs from it, as that of another release may."""
    attempt = read(sources, choices)
    if schema and not (attempt.data and attempt.data.schema.outline() == schema):
        by_schema = _loaded(sources, choices, replace(schema, edits=choices))
        attempt = _described(by_schema) if by_schema.data else attempt
    return attempt if attempt.data else read_as_before(sources, choices, ())


def read_as_before(sources: Sources, choices: Edits, labels: Iterable[str]) -> Attempt:
    """Read other files. Earlier choices hold only for the same table: one that has the same ``labels`` as columns."""
    attempt = read(sources, choices)
    if choices == Edits() or (attempt.data and set(labels) <= set(attempt.proposed)):
        return attempt
    fresh = read(sources, Edits())
    if attempt.data or (fresh.columns and not set(labels) <= set(fresh.columns)):
        return fresh
    return replace(fresh, misfit=attempt.error) if fresh.data else attempt


def newer_version(before: Attempt, together: Attempt) -> Newer | None:
    """What the files added to ``before`` could replace. None if they complete it, or cannot be read at all."""
    added = tuple(source for source in together.sources if source not in before.sources)
    old = tuple(source for source in together.sources if source in before.sources)
    if not added or not old:
        return None
    if together.data:
        # Two tables that happen to have as many rows are paired, which would turn the earlier labels into features.
        takes_labels = before.data and not together.data.schema.joined_on and together.proposed != before.proposed
        if _repeated_parts(together) <= _repeated_parts(before) and not takes_labels:
            return None
    elif together.remedies and not {part_kind(new.name) for new in added} & {part_kind(each.name) for each in old}:
        return None
    likest = tuple(dict.fromkeys(max(old, key=lambda source: _likeness(source.name, new.name)) for new in added))
    for replaced in dict.fromkeys((likest, old)):
        staying = tuple(each for each in together.sources if each not in replaced)
        instead = read_as_before(staying, before.choices, before.proposed)
        if instead.data or instead.remedies:
            return Newer(added, replaced, instead)
    return None


def _loaded(sources: Sources, choices: Edits, schema: Schema | None = None) -> Attempt:
    arguments = choices.arguments() if schema is None else {"schema": schema}
    try:
        outcome = from_files(("loaded", choices, schema), sources, partial(_data_or_refusal, sources, arguments))
    except NoRoomError as error:
        outcome = error.with_traceback(None)
    return (
        Attempt(sources, choices, outcome) if isinstance(outcome, Dataset) else Attempt(sources, choices, error=outcome)
    )


def _data_or_refusal(sources: Sources, arguments: dict[str, Any]) -> Dataset | DataError:
    """A refusal is a result too, so that it is cached."""
    try:
        return load(*sources, **arguments, progress=report, embed=False)
    except DataError as error:
        return error.with_traceback(None)


def _described(attempt: Attempt) -> Attempt:
    """With what there is to choose among."""
    sheets = next((remedy.found for remedy in attempt.remedies if remedy.argument == "sheet"), ())
    if attempt.data is None:
        return replace(attempt, columns=attempt.columns or _columns_despite_refusal(attempt), sheets=sheets)
    labels = attempt.data.label_format
    guess = labels.reason if labels.is_guess else attempt.guess
    columns = labels.matrices or attempt.columns or tuple(attempt.data.schema.by_name)
    proposed = labels.matrices[:1] or labels.columns
    return replace(attempt, guess=guess, proposed=proposed, columns=columns, sheets=sheets)


def _columns_despite_refusal(attempt: Attempt) -> tuple[str, ...]:
    for remedy in attempt.remedies:
        if remedy.argument == "labels" and remedy.found:
            return remedy.found
    if attempt.remedies:
        with suppress(DataError):
            sources, sheet = attempt.sources, attempt.choices.sheet
            return from_files(("columns", sheet), sources, lambda: tuple(read_frame(*sources, sheet=sheet).columns))
    return ()


def _shortest(labels: Sequence[str], columns: Sequence[str]) -> LabelChoice:
    return labels if isinstance(labels, str) or len(labels) <= MOST_NAMES else as_count(labels, columns) or labels


def _repeated_parts(attempt: Attempt) -> int:
    """How many parts have the kind of an earlier one, as a second training part has."""
    parts = attempt.data.provenance.parts if attempt.data and attempt.data.provenance else ()
    return len(parts) - len({part_kind(part.name) for part in parts})


def _likeness(one: str, other: str) -> tuple[bool, bool, float]:
    same_format = PurePosixPath(one).suffix.lower() == PurePosixPath(other).suffix.lower()
    return same_format, part_kind(one) == part_kind(other), SequenceMatcher(None, one, other).ratio()
