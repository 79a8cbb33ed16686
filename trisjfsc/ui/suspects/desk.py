"""Carries out the commands of the queue's script, and answers each with all that it is to show.

A command goes through the visitor's channel and not through a run of the page, so a key press is answered at once.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data.spelling import counted, quoted
from trisjfsc.review.decisions import Decisions, Step, effect
from trisjfsc.review.queue import LEAST_CHANCES, Filter, Queue, still_open
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.suspects.cards import Cards
from trisjfsc.ui.suspects.review import Review

Command: TypeAlias = Mapping[str, Any]
BULK_CHANCES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
LISTED_ROWS = 8


class ReviewDesk:
    """One visitor's place in one audit's queue. A command that names no row or label means those that are shown."""

    def __init__(self, queue: Queue, review: Review) -> None:
        self._queue, self._review, self._cards = queue, review, Cards(queue)
        self._last_id = None
        self._listed_for: object = None  # the decisions and the filter that the tables were made for
        self._row: int | None = None  # None at the end of the queue
        self._label: int | None = None
        self._left_at: int | None = None  # the queue's row, while a similar row is shown
        self._revision = -1  # of the decisions, when they were last shown
        self._tasks: dict[str, Callable[[Command], None]] = {
            "show": self._show,
            "decide": self._decide,
            "edit": self._edit,
            "accept_all": self._accept_all,
            "undo": self._undo,
            "move": self._move,
            "open": self._open,
            "filter": self._set_filter,
            "learn": self._learn,
        }

    def __call__(self, command: Command) -> dict[str, Any]:
        task = _one_of(command, "task", list(self._tasks))
        with self._review.lock:
            self._review.follow_store()
            if "id" not in command or command["id"] != self._last_id:  # else its answer was lost on the way
                self._tasks[task](command)
            self._last_id, self._revision = command.get("id"), self._review.revision
            return self._view() | {"writes": self._review.store.writes(command.get("acknowledged"))}

    def _show(self, _: Command) -> None:
        if self._revision != self._review.revision:  # on arrival, and after a list was taken up
            self._advance()

    def _decide(self, command: Command) -> None:
        """Accept, reject or reopen one suggestion, or all in a row that are still open."""
        verdict, row = _one_of(command, "verdict", ["accept", "reject", "reopen"]), self._named_row(command)
        label = _one_of(command, "label", range(len(self._queue.data.label_names)), self._label)
        cells = self._cells_of(row)
        cells = cells[cells["value"].isna() if command.get("whole") else cells["label"] == label]
        if row is None or cells.empty:
            return
        step: Step = self._queue.deciding(cells, accept=verdict == "accept")
        self._take(dict.fromkeys(step) if verdict == "reopen" else step, row)
        self._row, self._label = row, int(cells["label"].iloc[-1])
        if verdict != "reopen" and not self._review.filter.decided:
            self._advance(after=row)

    def _edit(self, command: Command) -> None:
        row, label = self._named_row(command), _one_of(command, "label", range(len(self._queue.data.label_names)))
        if row is not None:
            self._take(self._queue.toggling(self._review.decisions, row, label), row)

    def _accept_all(self, command: Command) -> None:
        above = _one_of(command, "above", BULK_CHANCES)
        cells = still_open(self._suspects, above, self._review.filter.label)
        news = f"Accepted {counted(len(cells), 'suggestion')} above {above:.0%}."
        self._change(self._review.decisions.after(self._queue.deciding(cells, accept=True)), news)
        self._advance()

    def _undo(self, _: Command) -> None:
        decisions, names = self._review.decisions, self._queue.data.label_names
        if not decisions.history:
            return
        step = decisions.history[-1]
        self._change(decisions.undone(), f"Took back {counted(len(step), 'decision')}.")
        first = next(iter(step))
        if any(cell.row != first.row for cell in step) or first.label not in names:
            self._advance()
        else:
            self._go_to(first.row, names.index(first.label))

    def _move(self, command: Command) -> None:
        """To the next or the previous row, or suggestion of this row."""
        by = _one_of(command, "by", [-1, 1])
        if command.get("within"):
            labels = self._cells_of(self._row)["label"].tolist()
            if self._label in labels:
                self._label = labels[(labels.index(self._label) + by) % len(labels)]
            return
        rows = self._listed_rows()
        if self._row not in rows and self._left_at in rows:
            self._go_to(self._left_at)
        elif rows:
            position = rows.index(self._row) + by if self._row in rows else 0 if by > 0 else len(rows) - 1
            self._go_to(rows[max(position, 0)] if position < len(rows) else None)

    def _open(self, command: Command) -> None:
        label = _one_of(command, "label", range(len(self._queue.data.label_names)), None)
        self._go_to(self._named_row(command), label)

    def _set_filter(self, command: Command) -> None:
        self._review.filter = Filter(
            _one_of(command, "label", [None, *range(len(self._queue.data.label_names))], self._review.filter.label),
            _one_of(command, "least", LEAST_CHANCES, self._review.filter.least_chance),
            _one_of(command, "decided", [False, True], self._review.filter.decided),
        )
        self._advance()

    def _learn(self, _: Command) -> None:
        if count := self._queue.n_unlearned(self._review.decisions):
            self._review.learn(f"The audit has learned from {counted(count, 'decision')}.")

    def _change(self, decisions: Decisions, news: str) -> None:
        self._review.change(decisions, news, suggested=self._queue.flagged or self._review.kept.suggested)

    def _take(self, step: Step, row: int) -> None:
        (cell, decision), *others = step.items()
        if others:
            news = f"decided {len(step):,} tags"
        elif decision is None:
            news = f"{quoted(cell.label)} is undecided again"
        else:
            given = self._queue.audit.given[row, self._queue.data.label_names.index(cell.label)]
            verbs = ("left out", "kept") if decision.value == given else ("removed", "added")
            news = f"{verbs[decision.value]} {quoted(cell.label)}"
        self._change(self._review.decisions.after(step), f"{self._cards.rows.title(row)}: {news}.")

    def _advance(self, after: int | None = None) -> None:
        """To the first open suggestion: in this row, else further down the queue, else from its start."""
        rows, listing = self._listed_rows(), self._listing
        start = next((rows.index(row) for row in (after, self._left_at) if row in rows), 0) if after is not None else 0
        waiting = listing[listing["value"].isna() | self._review.filter.decided]
        own = self._cells_of(after)
        found = [*own["row"][own["value"].isna()], *waiting["row"][waiting["position"] >= start], *waiting["row"]]
        self._go_to(next(iter(found), None))

    def _go_to(self, row: int | None, label: int | None = None) -> None:
        rows, cells = self._listed_rows(), self._cells_of(row)
        self._left_at = None if row in rows else self._row if self._row in rows else self._left_at
        labels = [*cells["label"][cells["label"] == label], *cells["label"][cells["value"].isna()], *cells["label"]]
        self._row, self._label = row, next(iter(labels), None)

    def _named_row(self, command: Command) -> int | None:
        return _one_of(command, "row", range(len(self._queue.data.Y)), self._row)

    @property
    def _suspects(self) -> pd.DataFrame:
        return self._tables()[0]

    @property
    def _listing(self) -> pd.DataFrame:
        return self._tables()[1]

    def _tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        decisions = self._review.decisions
        if self._listed_for != (decisions, self._review.filter):
            self._listed = self._queue.suspects(decisions), self._queue.listing(decisions, self._review.filter)
            self._listed_for = decisions, self._review.filter
        return self._listed

    def _listed_rows(self) -> list[int]:
        return self._listing["row"].unique().tolist()

    def _cells_of(self, row: int | None) -> pd.DataFrame:
        """A row's suggestions. One that is not in the queue shows all that it has."""
        cells = self._listing[self._listing["row"] == row]
        return cells if len(cells) else self._suspects[self._suspects["row"] == row]

    def _view(self) -> dict[str, Any]:
        queue, review, shown, listing = self._queue, self._review, self._review.filter, self._listing
        rows, row, decisions = self._listed_rows(), self._row, review.decisions
        position = rows.index(row) if row in rows else None
        centre = next((rows.index(each) for each in (row, self._left_at) if each in rows), len(rows))
        first = max(min(centre - 2, len(rows) - LISTED_ROWS), 0)
        waiting = still_open(self._suspects, shown.least_chance)["label"]
        return {
            "finished": True,
            "filter": {"label": shown.label, "least": shown.least_chance, "decided": shown.decided},
            "levels": [[least, len(still_open(self._suspects, least, shown.label))] for least in LEAST_CHANCES],
            "bulk": [self._bulk(above) for above in BULK_CHANCES],
            "openByLabel": np.bincount(waiting, minlength=len(queue.data.label_names)).tolist(),
            "counts": {"rows": len(rows), "cells": len(listing), "open": int(listing["value"].isna().sum())},
            "position": position,
            "card": None if row is None else self._cards.card(row, self._cells_of(row), self._label, decisions),
            "list": [
                {"row": each, "title": self._cards.rows.title(each)}
                | {"suggestions": self._cards.suggestions(self._cells_of(each))}
                for each in rows[first : first + LISTED_ROWS]
            ],
            "news": review.news,
            "effect": effect(decisions, queue.data, queue.audit.given),
            "hasDecisions": bool(decisions.cells),
            "canUndo": bool(decisions.history),
            "unlearned": queue.n_unlearned(decisions),
            "outdated": review.taught.cells != queue.taught.cells,
        }

    def _bulk(self, above: float) -> dict[str, Any]:
        cells = still_open(self._suspects, above, self._review.filter.label)
        injected = self._queue.injected[cells["row"], cells["label"]]
        return {
            "above": above,
            "count": len(cells),
            "injected": int(injected.sum()),
            "misled": int((self._queue.feature_noised[cells["row"]] & ~injected).sum()),
            "mistakes": round((1 - cells["chance"]).sum()),
        }


_NEEDED = object()


def _one_of(command: Command, name: str, options: Sequence[Any], default: Any = _NEEDED) -> Any:
    if name not in command and default is not _NEEDED:
        return default
    if name not in command or command[name] not in options:
        raise BadRequestError(f"The command has no possible {name}.")
    return options[options.index(command[name])]
