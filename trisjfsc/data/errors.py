"""What reading has to say: notes, questions and refusals, each with the remedies that lead on.

A ``text`` names no argument, option or button. Each front end words the remedies: `in_python` for the library,
cli/reading.py as options, and the pages as buttons.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from trisjfsc.data.spelling import listing, quoted


@dataclass(frozen=True)
class Remedy:
    """A choice that leads on from a refusal or a warning. ``Edits.following`` makes it.

    Attributes
    ----------
    title : str
        The action in a few words, fit for a button and to follow "To".
    argument : str
        The argument of `load` to set: labels, roles, key, label_values or sheet.
    value : object
        The value proposed for it, or None if only the user can tell.
    column : str or None
        The column that it concerns.
    found : tuple of str
        What there is to choose among or to give a meaning: label values, sheets or columns.
    """

    title: str
    argument: str
    value: Any = field(default=None, hash=False)
    column: str | None = None
    found: tuple[str, ...] = ()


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

    Attributes
    ----------
    text : str
        The sentence alone.
    remedies : tuple of Remedy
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

    Attributes
    ----------
    text : str
        The message without the remedies.
    remedies : tuple of Remedy
        The choices that lead on, likeliest first. Empty if the file itself must be mended.
    """

    def __init__(self, *message: object, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(*message)
        self.remedies = tuple(remedies)

    @property
    def text(self) -> str:
        return str(self.args[0]) if self.args else ""

    def __str__(self) -> str:
        return advised(self.text, self.remedies)


class LabelChoiceNeeded(DataError):
    """The file does not say which columns are labels.

    Attributes
    ----------
    columns : list of str
        What can be chosen.
    proposed : list of str, or str
        A value fit for ``labels=``. An empty list if nothing looks like a label.
    reason : str
        Why that is proposed, in a sentence.
    """

    def __init__(
        self, message: str, columns: list[str], proposed: list[str] | str, reason: str, remedies: Iterable[Remedy] = ()
    ) -> None:
        super().__init__(message, columns, proposed, reason, remedies=remedies)  # all four, to cross processes
        self.columns, self.proposed, self.reason = columns, proposed, reason


class UnlearnableLabelWarning(UserWarning):
    """A label is set on none of the training rows."""
