"""One reading of uploaded files under a user's choices, and what follows when the files or the choices change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import PurePosixPath
from typing import TypeAlias

from trisjfsc.data import Choices, DataError, Dataset, LabelChoiceNeeded, Remedy, Source, load, read_frame
from trisjfsc.data.schema.roles import LABEL, TAGS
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
    choices: Choices  # the user's own; those of the data also hold labels that were guessed
    data: Dataset | None = None
    error: DataError | None = None
    guess: LabelChoiceNeeded | None = None  # whose proposal stands in for a choice of labels
    columns: tuple[str, ...] = ()  # among which the labels can be chosen
    sheets: tuple[str, ...] = ()
    earlier: tuple[Choices, ...] = ()  # those that worked on these files before, oldest first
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
        labels = self.choices.labels
        if self.data and self.data.provenance and set(self.data.provenance.label_columns) <= set(self.columns):
            return list(self.data.provenance.label_columns)
        if labels is None and self.guess:
            labels = Choices.of(self.guess.proposed).labels
        if isinstance(labels, int):
            return list(self.columns[:labels] if labels > 0 else self.columns[labels:])
        return [name for name in ([labels] if isinstance(labels, str) else labels or ()) if name in self.columns]

    def then(self, choices: Choices) -> "Attempt":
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
        return replace(self.then(self.earlier[-1] if self.earlier else Choices()), earlier=self.earlier[:-1])

    def with_labels(self, labels: int | Sequence[str]) -> Choices:
        """The choices with these labels, which lose any other role."""
        if isinstance(labels, int):
            names = set(self.columns[:labels] if labels > 0 else self.columns[labels:])
        else:
            names, labels = set(labels), _shortest(labels, self.columns)
        return self.choices.changed(labels=labels, roles={n: role for n, role in self.choices.roles if n not in names})

    def with_role(self, columns: Iterable[str], role: str) -> Choices:
        """The choices with a role of `load`, LABEL or AUTOMATIC for these columns."""
        columns, labels = list(columns), self.label_columns
        if role == LABEL:
            return self.with_labels([name for name in self.columns if name in {*labels, *columns}] or columns)
        choices, staying = self.choices, [name for name in labels if name not in columns]
        if role != AUTOMATIC and staying and staying != labels:
            choices = self.with_labels(staying)
        roles = dict(choices.roles) | dict.fromkeys(columns, role)
        return choices.changed(roles={name: role for name, role in roles.items() if role != AUTOMATIC})


@dataclass(frozen=True, eq=False)
class Newer:
    """Files that were added, and may be meant to take the place of some that were there."""

    added: Sources
    replaced: Sources
    instead: Attempt  # without the replaced files


def read(sources: Sources, choices: Choices) -> Attempt:
    """Read the files. If neither they nor the choices name the labels, the likeliest are taken."""
    attempt = _loaded(sources, choices)
    guess = attempt.error if isinstance(attempt.error, LabelChoiceNeeded) else None
    if guess and guess.proposed:
        labels = guess.proposed if isinstance(guess.proposed, str) else _shortest(guess.proposed, guess.columns)
        attempt = replace(_loaded(sources, choices.changed(labels=labels)), choices=choices)
    guess = guess or (attempt.data.open_question if attempt.data else None)
    return replace(
        attempt,
        guess=guess if choices.labels is None else None,
        columns=tuple(guess.columns) if guess else _columns(attempt),
        sheets=next((remedy.found for remedy in attempt.remedies if remedy.argument == "sheet"), ()),
    )


def read_keeping(sources: Sources, choices: Choices) -> Attempt:
    """Read other files under the same choices, or under none if only that works."""
    attempt = read(sources, choices)
    if attempt.error and choices != Choices() and (fresh := read(sources, Choices())).data:
        return replace(fresh, misfit=attempt.error)
    return attempt


def newer_version(before: Attempt, together: Attempt) -> Newer | None:
    """What the files added to ``before`` could replace. None if they complete it, or cannot be read at all."""
    added = tuple(source for source in together.sources if source not in before.sources)
    old = tuple(source for source in together.sources if source in before.sources)
    if not added or not old:
        return None
    if together.data:
        kinds = _part_kinds(together)
        if len(kinds) - len(set(kinds)) <= len(_part_kinds(before)) - len(set(_part_kinds(before))):
            return None
    elif together.remedies and not {part_kind(new.name) for new in added} & {part_kind(each.name) for each in old}:
        return None
    likest = tuple(dict.fromkeys(max(old, key=lambda source: _likeness(source.name, new.name)) for new in added))
    for replaced in dict.fromkeys((likest, old)):
        instead = read_keeping(tuple(each for each in together.sources if each not in replaced), together.choices)
        if instead.data or instead.remedies:
            return Newer(added, replaced, instead)
    return None


def _loaded(sources: Sources, choices: Choices) -> Attempt:
    try:
        outcome = from_files(("loaded", choices), sources, partial(_data_or_refusal, sources, choices))
    except NoRoomError as error:
        outcome = error.with_traceback(None)
    return (
        Attempt(sources, choices, outcome) if isinstance(outcome, Dataset) else Attempt(sources, choices, error=outcome)
    )


def _data_or_refusal(sources: Sources, choices: Choices) -> Dataset | DataError:
    """A refusal is a result too, so that it is cached."""
    try:
        return load(*sources, **choices.arguments(), progress=report)
    except DataError as error:
        return error.with_traceback(None)


def _columns(attempt: Attempt) -> tuple[str, ...]:
    if (data := attempt.data) and data.provenance:
        # A cell that holds several labels has become several columns of the frame.
        own = data.provenance.label_columns
        names = (own[0] if role in (LABEL, TAGS) and len(own) == 1 else name for name, role in data.roles.items())
        return tuple(dict.fromkeys(names))
    for remedy in attempt.remedies:
        if remedy.argument == "labels" and remedy.found:
            return remedy.found
    if attempt.remedies:
        with suppress(DataError):
            sources, sheet = attempt.sources, attempt.choices.sheet
            return from_files(("columns", sheet), sources, lambda: tuple(read_frame(*sources, sheet=sheet).columns))
    return ()


def _shortest(labels: Sequence[str], columns: Sequence[str]) -> int | list[str]:
    names, count = list(labels), len(labels)
    if count <= MOST_NAMES:
        return names
    return -count if names == list(columns[-count:]) else count if names == list(columns[:count]) else names


def _part_kinds(attempt: Attempt) -> list[int]:
    parts = attempt.data.provenance.parts if attempt.data and attempt.data.provenance else ()
    return [part_kind(part.name) for part in parts]


def _likeness(one: str, other: str) -> tuple[bool, bool, float]:
    same_format = PurePosixPath(one).suffix.lower() == PurePosixPath(other).suffix.lower()
    return same_format, part_kind(one) == part_kind(other), SequenceMatcher(None, one, other).ratio()
