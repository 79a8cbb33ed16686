"""What a user changes in the proposed schema: the arguments of `load`, as one value."""

import csv
import io
import json
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self, TypeAlias

from trisjfsc.data.errors import DataError, Remedy
from trisjfsc.data.schema.roles import CHOSEN_ROLES
from trisjfsc.data.spelling import listing, quoted

NONZERO = "nonzero"
AS_ABSENT, AS_UNKNOWN = "absent", "unknown"  # the labels of a row that has none
LabelChoice: TypeAlias = int | str | Iterable[str]
LabelValues: TypeAlias = str | Mapping[Any, int | None]
_Meanings: TypeAlias = str | tuple[tuple[str, int | None], ...] | None


@dataclass(frozen=True)
class Edits:
    """The arguments of `load`, in a form that is hashable and equal whenever they mean the same.

    Make one with `of`, and use it as ``load(*files, **edits.arguments())``.
    """

    labels: int | str | tuple[str, ...] | None = None
    roles: tuple[tuple[str, str], ...] = ()
    key: str | None = None
    label_values: _Meanings = None
    sheet: str | None = None
    skipped: str | None = None
    shapes: bool = True

    @classmethod
    def of(
        cls,
        labels: LabelChoice | None = None,
        roles: Mapping[str, str] | None = None,
        key: str | None = None,
        label_values: LabelValues | None = None,
        sheet: str | None = None,
        skipped: str | None = None,
        shapes: bool | None = True,
    ) -> Self:
        """Check the arguments of `load`. Raises DataError if one cannot be meant."""
        key, sheet = (None if name is None else str(name) for name in (key, sheet))
        if skipped not in (None, AS_ABSENT, AS_UNKNOWN):
            raise DataError(f"skipped={skipped!r} is neither {AS_ABSENT!r} nor {AS_UNKNOWN!r}. Give one of those.")
        looks = shapes is None or bool(shapes)
        return cls(_labels(labels), _roles(roles or {}), key, _label_values(label_values), sheet, skipped, looks)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The edits that `to_json` wrote. Raises DataError for any other text."""
        try:
            return cls.of(**json.loads(text))
        except (RecursionError, TypeError, ValueError):
            raise DataError(f"{quoted(text)} does not say how to read a file. Make the choices again.") from None

    @classmethod
    def from_plain(cls, arguments: Any) -> Self:
        return cls.of(**arguments)

    def to_plain(self) -> dict[str, Any]:
        return self.arguments()

    def to_json(self) -> str:
        return json.dumps(self.arguments(), ensure_ascii=False, separators=(",", ":"))

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments of `load` that are set, as plain lists and dicts."""
        values = self.label_values
        arguments = {
            "labels": list(self.labels) if isinstance(self.labels, tuple) else self.labels,
            "roles": dict(self.roles) or None,
            "key": self.key,
            "label_values": dict(values) if isinstance(values, tuple) else values,
            "sheet": self.sheet,
            "skipped": self.skipped,
            "shapes": None if self.shapes else False,
        }
        return {name: value for name, value in arguments.items() if value is not None}

    @property
    def label_names(self) -> tuple[str, ...]:
        """Those in `labels`, unless it is a count."""
        return (self.labels,) if isinstance(self.labels, str) else self.labels if isinstance(self.labels, tuple) else ()

    @property
    def meanings(self) -> dict[str, int | None]:
        """Those of ``label_values``, if it lists values."""
        return dict(self.label_values) if isinstance(self.label_values, tuple) else {}

    def changed(self, **arguments: Any) -> Self:
        """These edits, with some arguments of `load` replaced. None takes one back."""
        return self.of(**self.arguments() | arguments)

    def following(self, remedy: Remedy) -> Self:
        """These edits, with the remedy's value. Its roles and meanings are added to those already chosen."""
        value = dict(self.roles) | (remedy.value or {}) if remedy.argument == "roles" else remedy.value
        if remedy.argument == "label_values" and isinstance(value, dict):
            value = self.meanings | value
        return self.changed(**{remedy.argument: value})


def as_options(argument: str, value: Any) -> str:
    """An argument of `load` as the commands take it, quoted for a POSIX shell."""
    if value is False:
        return f"--no-{argument}"
    if isinstance(value, dict):
        words = [f"{name}={'?' if meaning is None else meaning}" for name, meaning in value.items()]
    elif argument == "labels":
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value if isinstance(value, list) else [value])
        words = [line.getvalue()]
    else:
        words = [value]
    option = f"--{argument.replace('_', '-')}"
    # A word that starts with a dash would be taken for an option.
    return " ".join(f"{option}{'=' if word[:1] == '-' else ' '}{shlex.quote(word)}" for word in words)


def _labels(labels: LabelChoice | None) -> int | str | tuple[str, ...] | None:
    if labels is None or isinstance(labels, str):
        return labels
    if isinstance(labels, int | Integral):
        return int(labels)
    if not isinstance(labels, Iterable):
        raise DataError(f"labels={labels!r} is neither a count nor names. Give labels=-3, or labels=['a', 'b'].")
    names = tuple(map(str, labels))
    return names[0] if len(names) == 1 else names


def _roles(roles: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    if not isinstance(roles, Mapping):
        raise DataError("roles must give each column's role, as in roles={'store': 'category'}.")
    for column, role in roles.items():
        if str(role).lower() not in CHOSEN_ROLES:
            raise DataError(
                f"{quoted(role)}, given for column {quoted(column)}, is not a role. "
                f"Choose from {listing(list(CHOSEN_ROLES), len(CHOSEN_ROLES))}."
            )
    return tuple(sorted((str(column), role.lower()) for column, role in roles.items()))


def _label_values(values: LabelValues | None) -> _Meanings:
    if values is None or values == NONZERO:
        return None if values is None else NONZERO
    if not isinstance(values, Mapping) or any(meaning not in (0, 1, None) for meaning in values.values()):
        raise DataError(
            "The label values must be 'nonzero', or give each value its meaning.",
            remedies=[Remedy("Say what the values mean", "label_values")],
        )
    meanings = {
        "" if value is None or value != value else str(value): None if meaning is None else int(meaning)
        for value, meaning in values.items()
    }
    return tuple(sorted(meanings.items())) or None
