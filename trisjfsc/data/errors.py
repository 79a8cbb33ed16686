"""The errors that a user can mend, and the choices that mend them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from trisjfsc.data.spelling import quoted


@dataclass(frozen=True)
class Remedy:
    """A choice that leads on from a refusal or a warning. ``Choices.following`` makes it.

    Attributes
    ----------
    title : str
        The action in a few words, fit for a button.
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
    value: Any = None
    column: str | None = None
    found: tuple[str, ...] = ()


Notes: TypeAlias = dict[str, Remedy | None]  # sentences on what was done, each with the choice that answers it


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
    remedies : tuple of Remedy
        The choices that lead on, likeliest first. Empty if the file itself must be mended.
    """

    def __init__(self, *message: object, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(*message)
        self.remedies = tuple(remedies)


class LabelChoiceNeeded(DataError):
    """The file does not say which columns are labels.

    Attributes
    ----------
    columns : list of str
        What can be chosen: the columns, or the variables of a MATLAB or NumPy file.
    proposed : list of str, or str
        A value fit for ``labels=``. An empty list if nothing looks like a label.
    reason : str
        Why that is proposed, in a sentence.
    """

    def __init__(self, message: str, columns: list[str], proposed: list[str] | str, reason: str) -> None:
        remedy = Remedy("Choose the labels", "labels", proposed or None, found=tuple(columns))
        super().__init__(message, columns, proposed, reason, remedies=[remedy])  # all four, to cross processes
        self.columns, self.proposed, self.reason = columns, proposed, reason

    def __str__(self) -> str:
        return str(self.args[0])


class UnlearnableLabelWarning(UserWarning):
    """A label is set on none of the training rows."""
