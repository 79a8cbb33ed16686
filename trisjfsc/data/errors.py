"""What reading has to say: notes, questions and refusals, each with the remedies that lead on.

A `text` names no argument, option or button. The library words a remedy as an argument of `load`, the commands as an
option, and the app as a button.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from trisjfsc.data.spelling import counted, listing, quoted, shortened


@dataclass(frozen=True)
class Remedy:
    """A choice that leads on from a refusal or a warning. `Edits.following` makes it.

    Attributes:
        title: The action in a few words, fit for a button and to follow "To".
        argument: The argument of `load` to set.
        value: The value proposed for it, or None if only the user can tell.
        column: The column that it concerns.
        found: What there is to choose among or to give a meaning: label values, sheets or columns.
    """

    title: str
    argument: str
    value: Any = field(default=None, hash=False)
    column: str | None = None
    found: tuple[str, ...] = ()


@dataclass(frozen=True)
class LabelSet:
    """A question of a survey, or another set of columns that could be the labels.

    Attributes:
        wording: The question. Unless it is empty, `labels=` takes it in place of the columns.
        columns: Those that hold its answers.
        options: Each option with its number of rows, the commonest first.
        n_answered: The rows that have any of them.
    """

    wording: str
    columns: tuple[str, ...]
    options: tuple[tuple[str, int], ...]
    n_answered: int

    @property
    def title(self) -> str:
        return self.wording or listing(self.columns, 3)

    def summary(self, most: int = 6) -> str:
        shown = [f"{shortened(option, 40)} ({count:,})" for option, count in self.options[:most]]
        more = [f"and {len(self.options) - most:,} more"] if len(self.options) > most else []
        return f"{counted(self.n_answered, 'row')}, {counted(len(self.options), 'option')}: {', '.join(shown + more)}"


def in_python(remedy: Remedy) -> str:
    """The remedy as an argument of `load`."""
    if remedy.value is not None:
        return f"give {remedy.argument}={remedy.value!r}"
    return {
        "labels": "give labels=, as names, or as 6 for the first six columns or -6 for the last six",
        "roles": f"give roles={{{remedy.column or 'COLUMN'!r}: ROLE}}",
        "key": "give key=",
        "label_values": "give label_values={VALUE: MEANING}, where 1 is present, 0 absent and None unknown",
        "sheet": f"give sheet=, as one of {listing(remedy.found, 12)}" if remedy.found else "leave out sheet=",
    }[remedy.argument]


def advised(text: str, remedies: Iterable[Remedy], wording: Callable[[Remedy], str] = in_python) -> str:
    """The text, and a sentence for each remedy."""
    return " ".join([text, *(f"To {each.title[0].lower()}{each.title[1:]}, {wording(each)}." for each in remedies)])


class Note(str):
    """A sentence on what was done in reading. As a string, it ends with its remedies in the library's words.

    Attributes:
        text: The sentence alone.
        remedies: The choices that would read it otherwise.
    """

    text: str
    remedies: tuple[Remedy, ...]

    def __new__(cls, text: str, *remedies: Remedy) -> Self:
        note = super().__new__(cls, advised(text, remedies))
        note.text, note.remedies = text, remedies
        return note


class Question(Note):
    """A note on something that the file leaves open. It says what was assumed, and needs a look."""

    def __repr__(self) -> str:
        return f"Question({super().__repr__()})"


def leave_out(column: str) -> Remedy:
    return Remedy(f"Leave out {quoted(column)}", "roles", {column: "ignore"}, column)


def another_sheet(titles: Iterable[str]) -> Remedy:
    return Remedy("Choose another sheet", "sheet", found=tuple(titles))


def other_labels(columns: Iterable[str], column: str | None = None) -> Remedy:
    return Remedy("Choose other labels", "labels", column=column, found=tuple(columns))


class DataError(ValueError):
    """Input was refused. The message names the file, the line or column, the cause and the remedy.

    Attributes:
        text: The message without the remedies.
        remedies: The choices that lead on, likeliest first. Empty if the file itself must be mended.
    """

    def __init__(self, *message: object, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(*message)
        self.remedies = tuple(remedies)

    @property
    def text(self) -> str:
        return str(self.args[0]) if self.args else ""

    def __str__(self) -> str:
        return self.worded(in_python)

    def worded(self, wording: Callable[[Remedy], str]) -> str:
        return advised(self.text, self.remedies, wording)


class LabelChoiceNeeded(DataError):
    """The file does not say which columns are labels. This is the only question that stops `load`.

    Attributes:
        columns: What can be chosen.
        proposed: A value fit for `labels=`. An empty list if nothing looks like a label.
        reason: Why that is proposed, in a sentence.
        label_sets: All that could be the labels, such as the questions of a survey.
        questions: All else that is open if the proposal is accepted, each with what would be assumed.
    """

    def __init__(
        self, message: str, columns: list[str], proposed: list[str] | str, reason: str, remedies: Iterable[Remedy] = ()
    ) -> None:
        super().__init__(message, columns, proposed, reason, remedies=remedies)  # all four, to cross processes
        self.columns, self.proposed, self.reason = columns, proposed, reason
        self.label_sets: tuple[LabelSet, ...] = ()
        self.questions: tuple[Question, ...] = ()

    def worded(self, wording: Callable[[Remedy], str]) -> str:
        lines = [super().worded(wording)]
        if len(self.label_sets) > 1:
            lines.append("Any of these could be the labels:")
            for each in self.label_sets:
                choice = wording(Remedy("", "labels", each.wording or list(each.columns)))
                lines.append(f"  - {each.title}\n    {each.summary()}. To choose it, {choice}.")
        if self.questions:
            lines.append("With the proposed labels, this is assumed too:")
            lines += [f"  - {advised(each.text, each.remedies, wording)}" for each in self.questions]
        return "\n".join(lines)


class UnlearnableLabelWarning(UserWarning):
    """A label is set on none of the training rows."""


def install_command(*requirements: str) -> str:
    """For the environment that runs, active or not. It names no extra, as an index may hold another trisjfsc."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return " ".join([python, "-m pip install", *(f'"{each}"' for each in requirements)])
