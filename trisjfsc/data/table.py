"""What every reader returns: columns, before the labels are chosen."""

import re
from dataclasses import dataclass, field

import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.errors import LabelChoiceNeeded

TRAIN, UNMARKED, VALIDATION, TEST = range(4)  # the order in which parts are joined
_PART_WORDS = {
    TRAIN: r"train[a-z]*|tra|trn|tr",
    VALIDATION: r"valid(ation)?|val|dev",
    TEST: r"test(ing|set|data|labels?|targets?)?|tst|te|ts",
}


@dataclass(frozen=True, eq=False)
class Part:
    """Where some rows came from."""

    name: str
    lines: Ints  # of each row in its file, from 1
    unit: str = "line"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of floats or of categorical text. NaN is unknown, and "" is a cell that was left blank."""

    frame: pd.DataFrame
    parts: tuple[Part, ...]
    notes: list[str] = field(default_factory=list)
    labels: int | list[str] | None = None  # as the file declares them; a count is MEKA's -C
    question: LabelChoiceNeeded | None = None  # if the file holds other labels too
    relation: str = ""
    nominal: dict[str, list[str]] = field(default_factory=dict)  # the values that an ARFF header declares
    roles: dict[str, str] = field(default_factory=dict)  # those that the file declares
    untyped: bool = False  # numbers are still text
    decimal_mark: str = "."  # the likelier one, where the numbers leave it open
    omits_zeros: bool = False

    @property
    def name(self) -> str:
        return " + ".join(dict.fromkeys(part.name for part in self.parts))

    def place(self, row: int) -> str:
        """The file and line of a row, for a message."""
        for part in self.parts:
            if row < len(part.lines):
                break
            row -= len(part.lines)
        return f"{part.name}, {part.unit} {part.lines[row]}"


def part_kind(name: str) -> int:
    """Whether the name of a file, sheet or variable speaks of training, validation or test rows."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    for word in reversed(words):
        for kind, pattern in _PART_WORDS.items():
            if re.fullmatch(rf"[xy]?({pattern})[xy]?", word):
                return kind
    return UNMARKED
