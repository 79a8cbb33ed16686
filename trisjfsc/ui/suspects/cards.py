"""What the queue's script shows of the labels and of one row, as plain values."""

from typing import Any

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.spelling import counted, listing, shortened
from trisjfsc.review.clues import Clue, Clues
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.label_audit import ROW_REASONS, LabelAudit
from trisjfsc.review.queue import Queue, Turn
from trisjfsc.review.rows import Rows

MOST_VALUES, MOST_LETTERS, VALUE_LETTERS = 16, 5000, 60
FEATURE_NOISE = "Injected noise changed this row's features, and may have misled the audit. The file's are shown."
NO_SINGLE_CLUE = "No single word, value or tag accounts for it: the audit weighs all of them together."


def label_states(audit: LabelAudit) -> list[dict[str, Any]]:
    """Each label's tags and changes; once measured, the estimate and interval of its missing and extra tags."""
    columns = {
        "tags": (audit.given == 1).sum(axis=0).tolist(),
        "changed": (audit.decisions == 1 - audit.given).sum(axis=0).tolist(),
        "canTell": audit.can_tell.tolist(),
    }
    for kind in ("missing", "extra") if audit.is_measured else ():
        ends = [f"{kind}_tags{end}" for end in ("", "_low", "_high")]
        columns[kind] = audit.rates[ends].fillna(0).round().to_numpy(int).tolist()
    return [dict(zip(columns, label, strict=True)) for label in zip(*columns.values(), strict=True)]


class Cards:
    """The rows of a queue, each with its suggestions and the evidence for one of them."""

    def __init__(self, queue: Queue) -> None:
        self.rows = Rows(queue.data)
        self._queue, self._audit, self._clues = queue, queue.audit, Clues(queue.data, queue.audit.given)

    def suggestions(self, turn: Turn, decisions: Decisions) -> list[dict[str, Any]]:
        """They state a chance only once the audit is measured, and none for a cell that is decided."""
        queue, row, suggestions = self._queue, turn.row, []
        is_measured = queue.after(decisions).audit.is_measured
        for label in turn.labels:
            suggested, decision = queue.suggested(row, label), decisions.cells.get(queue.cell(row, label))
            state = "open" if decision is None else "accepted" if decision.value == suggested else "rejected"
            chance = queue.chance(decisions, row, label) if is_measured and decision is None else None
            suggestions.append(
                {"label": label, "adds": bool(suggested), "chance": chance, "state": state}
                | {"injected": bool(queue.injected[row, label])}
            )
        return suggestions

    def card(self, turn: Turn, label: int | None, decisions: Decisions) -> dict[str, Any]:
        """A row with its suggestions, and the evidence on ``label``."""
        row = turn.row
        clues = [] if label is None else self._clues.of(row, label, trust_tags=not self._audit.row_faults[row])
        columns = [clue.column for clue in clues if clue.column]
        similar = [int(near) for near in self._audit.similar_rows[row] if near >= 0]
        now = self._decided([row, *similar], decisions)
        values, n_more = self.rows.values(row, MOST_VALUES, columns)
        given = self._audit.given[row]
        return {
            "row": row,
            "title": self.rows.title(row),
            "origin": self.rows.origin(row),
            "suggestions": self.suggestions(turn, decisions),
            "label": label,
            "why": [] if label is None else self._why(row, label, clues, now[1:, label]),
            "texts": [[name, shortened(text, MOST_LETTERS)] for name, text in self.rows.texts(row).items()],
            "values": [[name, shortened(text, VALUE_LETTERS)] for name, text in values.items()],
            "moreValues": n_more,
            "marked": {"columns": columns, "words": [clue.word for clue in clues if clue.word]},
            "given": _places(given == 1),
            "tags": _places(now[0] == 1),
            "unknown": _places(np.isnan(now[0])),
            "similar": [
                {"row": near, "title": self.rows.title(near), "excerpt": self.rows.excerpt(near, columns)}
                | {"tags": _places(labels == 1), "unknown": _places(np.isnan(labels))}
                for near, labels in zip(similar, now[1:], strict=True)
            ],
        }

    def _decided(self, rows: list[int], decisions: Decisions) -> Floats:
        """These rows' labels, with the decisions in them."""
        labels, table = self._audit.given[rows], decisions.table(self._queue.data, self._audit.given)
        table = table[table["row"].isin(rows)]
        labels[[rows.index(row) for row in table["row"]], table["label"]] = table["value"]
        return labels

    def _why(self, row: int, label: int, clues: list[Clue], of_similar: Floats) -> list[str]:
        given, fault = self._audit.given[row, label], ROW_REASONS.get(self._audit.row_faults[row])
        if np.isnan(given):
            return ["It was unknown.", *self._votes(row, label)]
        why = [FEATURE_NOISE] if self._queue.feature_noised[row] else []
        why += [f"As a whole, {fault}."] if fault else []
        why += [clue.sentence for clue in clues]
        known = of_similar[~np.isnan(of_similar)]
        if not why and (known != given).sum() <= len(known) / 2:
            why.append(NO_SINGLE_CLUE)
        if len(known):
            why.append(f"It is set in {known.sum():.0f} of the {counted(len(known), 'most similar row')}.")
        return why + self._votes(row, label)

    def _votes(self, row: int, label: int) -> list[str]:
        votes = {} if self._queue.data.votes is None else self._queue.data.votes.on(row, label)
        sides = {word: [name for name in votes if votes[name] == value] for value, word in ((1, "yes"), (0, "no"))}
        said = "; ".join(f"{word} from {listing(names)}" for word, names in sides.items() if names)
        return [f"Votes: {said}."] if said else []


def _places(mask: Bools) -> list[int]:
    return np.flatnonzero(mask).tolist()
