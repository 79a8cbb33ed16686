"""A review as an item of the browser's store, which `trisjfsc.ui.kept` describes.

Each decision is an entry of its own, so that two tabs can decide side by side.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias

from trisjfsc.review.decisions import Cell, Decision
from trisjfsc.review.identity import Identity
from trisjfsc.review.matching import Line
from trisjfsc.ui.kept import Entries

Cells: TypeAlias = Mapping[Cell, Decision]
_LISTS = ("carried", "suggested")
_DAMAGE = (KeyError, RecursionError, TypeError, ValueError)


class KeptSample(NamedTuple):
    """A spot check. Its cells are numbered row by row."""

    audit: str  # a hash of what made the audit
    label: int | None  # that the flags were filtered by
    cells: list[int]
    flagged: list[int]


@dataclass(frozen=True)
class KeptReview:
    decided: Cells = field(default_factory=dict)
    carried: Cells = field(default_factory=dict)  # suggestions that waited in a list that was taken up
    suggested: Cells = field(default_factory=dict)  # those of the last queue, for another version of the file
    sample: KeptSample | None = None  # the latest
    n_damaged: int = 0  # entries

    @classmethod
    def of(cls, entries: Entries, n_rows: float = float("inf")) -> Self:
        decided, lists, n_damaged = dict[Cell, Decision](), {}, 0
        sample = None
        for key, text in entries.items():
            try:
                if key in _LISTS:
                    lists[key] = dict(_checked(each, n_rows) for each in json.loads(text))
                elif key == "sample":
                    sample = _checked_sample(KeptSample(*json.loads(text)))
                elif key.startswith("["):
                    decided.update([_checked(json.loads(key) + json.loads(text), n_rows)])
            except _DAMAGE:
                n_damaged += 1
        return cls(decided, **lists, sample=sample, n_damaged=n_damaged)

    def entries(self, identity: Identity) -> dict[str, str]:
        if not (self.decided or self.carried or self.sample):
            return {}
        data, rows = identity.data, {cell.row for cell in (*self.decided, *self.suggested)}

        def known_as(row: int) -> str:
            return " · ".join(map(str, [identity.numbers[row], *([] if data.ids is None else [data.ids[row]])]))

        return {
            "table": json.dumps({"name": data.name, "values": identity.values, "schema": data.schema.packed}),
            **{json.dumps(cell): json.dumps(decision) for cell, decision in self.decided.items()},
            **{key: json.dumps([cell + each for cell, each in getattr(self, key).items()]) for key in _LISTS},
            **({"sample": json.dumps(self.sample)} if self.sample else {}),
            **{f"row {row}": f"{identity.marks[row]} {known_as(row)}" for row in rows},
        }


def kept_table(entries: Entries) -> dict[str, str]:
    """The name, hash of the values, and packed schema of the data that an item was made on; empty texts if damaged."""
    with suppress(*_DAMAGE):
        table = json.loads(entries["table"])
        return {key: str(table[key]) for key in ("name", "values", "schema")}
    return dict.fromkeys(("name", "values", "schema"), "")


def kept_lines(file: str, entries: Entries) -> list[Line]:
    """An item as a list of decisions."""
    kept, values, lines = KeptReview.of(entries), kept_table(entries)["values"], []
    for cell, decision in {**kept.suggested, **kept.decided}.items():
        if not cell.injected:
            mark, _, known_as = entries.get(f"row {cell.row}", "").partition(" ")
            lines.append(Line(cell, decision, cell not in kept.decided, known_as, file, values, mark))
    return lines


def _checked_sample(sample: KeptSample) -> KeptSample:
    numbers = [sample.label or 0, *sample.cells, *sample.flagged]
    if not (all(type(each) is int and each >= 0 for each in numbers) and set() < {*sample.cells} <= {*sample.flagged}):
        raise ValueError
    return sample


def _checked(fields: Any, n_rows: float) -> tuple[Cell, Decision]:
    row, label, injected, value, chance, questioned = fields
    if not (
        type(row) is int and 0 <= row < n_rows and value in (0, 1) and 0 <= chance <= 1 and questioned in (0, 1, None)
    ):
        raise ValueError
    return Cell(row, str(label), bool(injected)), Decision(
        int(value), float(chance), None if questioned is None else int(questioned)
    )
