"""Carries out the commands of the queue's script, and answers each with all that it is to show.

A command goes through the visitor's channel and not through a run of the page, so a key press is answered at once.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from trisjfsc.data.arrays import Bools
from trisjfsc.data.dataset import digest
from trisjfsc.data.spelling import counted, quoted
from trisjfsc.review.decisions import Decisions, Step, effect
from trisjfsc.review.queue import Queue, Standing, Turn
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.suspects.cards import Cards, label_states
from trisjfsc.ui.suspects.kept_review import KeptSample
from trisjfsc.ui.suspects.review import DECIDED, RANKED, SAMPLED, Filter, Review
from trisjfsc.ui.suspects.standing import Sample, drawn_sample, progress_view, sample_view

Command: TypeAlias = Mapping[str, Any]
ROWS_BEHIND, ROWS_AHEAD = 2, 5


class ReviewDesk:
    """One visitor's way through one audit's queue. A command that names no row or label means those that are shown.

    The turns that were shown form a trail, which learning does not touch. It only chooses the turn after the last.
    """

    def __init__(self, queue: Queue, review: Review) -> None:
        self._queue, self._review, self._cards = queue, review, Cards(queue)
        self._labels, self._last_id = range(len(queue.data.label_names)), None
        self._trail: list[Turn] = []
        self._place = 0  # in the trail; its length at the end of the queue
        self._aside: Turn | None = None  # a row that is shown though it is not its turn
        self._label: int | None = None
        self._audit = digest(repr(review.audited))[:16]
        self._sample: Sample | None = None
        self._kept_sample: KeptSample | None = None  # that it was made from
        self._tasks: dict[str, Callable[[Command], None]] = {
            "show": self._show,
            "decide": self._decide,
            "edit": self._edit,
            "spot_check": self._spot_check,
            "accept_all": self._accept_all,
            "undo": self._undo,
            "move": self._move,
            "open": self._open,
            "filter": self._set_filter,
        }
        self._revision = -1  # of the decisions, when they were last shown

    def __call__(self, command: Command) -> dict[str, Any]:
        task = _one_of(command, "task", list(self._tasks))
        with self._review.lock:
            self._review.follow_store()
            self._follow_sample()
            if "id" not in command or command["id"] != self._last_id:  # else its answer was lost on the way
                self._tasks[task](command)
            self._last_id, self._revision = command.get("id"), self._review.revision
            return self._view() | {"writes": self._review.store.writes(command.get("acknowledged"))}

    def _follow_sample(self) -> None:
        """Take up the spot check that is kept for this audit. On arrival, an unfinished one goes on."""
        review, kept = self._review, self._review.kept.sample
        if kept == self._kept_sample:
            return
        sample = Sample.of(kept, self._queue.data.Y.shape) if kept and kept.audit == self._audit else None
        self._kept_sample, self._sample = kept, sample
        is_arrival = self._revision < 0 and review.filter == Filter()
        if is_arrival and sample and sample.n_decided(self._standing.audit) < len(sample.cells):
            review.filter = Filter(mode=SAMPLED)
        if review.filter.mode == SAMPLED:
            self._begin()

    def _show(self, _: Command) -> None:
        """On arrival, and after a list was taken up or another tab has decided. A card that is still open stays."""
        if self._revision < 0 or (self._revision != self._review.revision and not self._open_labels(self._turn)):
            self._begin()

    def _decide(self, command: Command) -> None:
        """Accept, reject or reopen one suggestion, or all in a row that are still open."""
        verdict, turn = _one_of(command, "verdict", ["accept", "reject", "reopen"]), self._turn
        row, label = self._named_row(command), _one_of(command, "label", self._labels, self._label)
        if turn is None or row != turn.row:
            return
        labels = self._open_labels(turn) if command.get("whole") else [each for each in turn.labels if each == label]
        if not labels:
            return
        cells = [(turn.row, each) for each in labels]
        step: Step = self._queue.deciding(self._review.decisions, cells, accept=verdict == "accept")
        self._take(dict.fromkeys(step) if verdict == "reopen" else step, turn.row)
        self._label = labels[-1]
        if verdict != "reopen" and self._review.filter.mode != DECIDED:
            places = range(self._place, len(self._trail))
            unfinished = next((place for place in places if self._open_labels(self._trail[place])), len(self._trail))
            self._go_to(unfinished)

    def _edit(self, command: Command) -> None:
        row, label, turn = self._named_row(command), _one_of(command, "label", self._labels), self._turn
        if row is not None:
            asked = turn is not None and turn.row == row and label in turn.labels
            self._take(self._queue.toggling(self._review.decisions, row, label, asked=asked), row)

    def _spot_check(self, _: Command) -> None:
        review, flagged = self._review, self._standing.audit.flagged & self._filtered
        if not Sample.is_worth_drawing(flagged):
            return
        sample = drawn_sample(self._audit, review.filter.label, flagged, review.revision)
        review.change(review.decisions, review.news, sample=sample)
        self._follow_sample()
        review.filter = Filter(mode=SAMPLED)
        self._begin()

    def _accept_all(self, _: Command) -> None:
        change = self._sample and self._sample.change(self._standing.audit)
        if not change or change.precision <= 0.5:
            raise BadRequestError("Accepting in bulk needs a spot check that found most flags right.")
        decisions, cells = self._review.decisions, list(map(tuple, np.argwhere(change.cells)))
        step = self._queue.deciding(decisions, cells, accept=True, checked=False)
        self._change(decisions.after(step), f"Accepted {counted(len(cells), 'flag')}, unchecked.")
        self._review.filter = Filter(self._review.filter.label)
        self._begin()

    def _undo(self, _: Command) -> None:
        decisions, names = self._review.decisions, self._queue.data.label_names
        if not decisions.history:
            return
        step = decisions.history[-1]
        self._change(decisions.undone(), f"Took back {counted(len(step), 'decision')}.")
        first = next(iter(step))
        if any(cell.row != first.row for cell in step) or first.label not in names:
            self._begin()
        else:
            self._show_row(first.row, names.index(first.label))

    def _move(self, command: Command) -> None:
        """To the next or the previous row, or suggestion of this row."""
        by, turn = _one_of(command, "by", [-1, 1]), self._turn
        if not command.get("within"):
            self._go_to(self._place if self._aside else max(self._place + by, 0))
        elif turn and self._label in turn.labels:
            self._label = turn.labels[(turn.labels.index(self._label) + by) % len(turn.labels)]

    def _open(self, command: Command) -> None:
        if (row := self._named_row(command)) is not None:
            self._show_row(row, _one_of(command, "label", self._labels, None))

    def _set_filter(self, command: Command) -> None:
        shown = self._review.filter
        label = _one_of(command, "label", [None, *self._labels], shown.label)
        mode = RANKED if shown.mode == SAMPLED and label != shown.label else shown.mode
        self._review.filter = Filter(label, _one_of(command, "mode", [RANKED, SAMPLED, DECIDED], mode))
        self._begin()

    def _change(self, decisions: Decisions, news: str) -> None:
        self._review.change(decisions, news, suggested=self._queue.waiting(decisions) or self._review.kept.suggested)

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

    def _begin(self) -> None:
        """A new trail. That of a spot check, or of the decisions, is known beforehand."""
        shown, start = self._review.filter, 0
        if shown.mode == DECIDED:
            decided = ~np.isnan(self._standing.audit.decisions) & self._filtered
            rows = np.flatnonzero(decided.any(axis=1)).tolist()
            self._trail = [Turn(row, tuple(np.flatnonzero(decided[row]).tolist())) for row in rows]
        elif shown.mode == SAMPLED and self._sample:
            self._review.filter = Filter(self._sample.label, SAMPLED)
            self._trail = [Turn(row, (label,)) for row, label in self._sample.cells]
            start = next((place for place, turn in enumerate(self._trail) if self._open_labels(turn)), len(self._trail))
        else:
            self._review.filter, self._trail = Filter(shown.label), []
        self._go_to(start)

    def _go_to(self, place: int, label: int | None = None) -> None:
        if place >= len(self._trail):
            place = len(self._trail)
            self._trail += self._ahead(1)
        self._place, self._aside = place, None
        self._point_at(label)

    def _show_row(self, row: int, label: int | None) -> None:
        """Its last turn, if it has had one. Otherwise it is shown aside, with what would soon be asked about it."""
        for place, turn in reversed(list(enumerate(self._trail))):
            if turn.row == row and label in (None, *turn.labels):
                self._go_to(place, label)
                return
        flagged = Turn(row, tuple(np.flatnonzero(self._standing.audit.flagged[row]).tolist()))
        if not (self._aside and self._aside.row == row):
            self._aside = next((turn for turn in self._ahead(ROWS_AHEAD) if turn.row == row), flagged)
        self._point_at(label)

    def _point_at(self, label: int | None) -> None:
        labels = self._turn.labels if self._turn else ()
        self._label = label if label in labels else next(iter([*self._open_labels(self._turn), *labels]), None)

    def _ahead(self, count: int) -> list[Turn]:
        """The turns that would now follow the trail."""
        if self._review.filter.mode != RANKED:
            return []
        unseen = self._filtered
        for turn in self._trail:
            unseen[turn.row, list(turn.labels)] = False
        return self._standing.turns(count, unseen)

    def _open_labels(self, turn: Turn | None) -> list[int]:
        decided = self._review.decisions.cells
        return [label for label in turn.labels if self._queue.cell(turn.row, label) not in decided] if turn else []

    def _named_row(self, command: Command) -> int | None:
        return _one_of(command, "row", range(len(self._queue.data.Y)), self._turn.row if self._turn else None)

    @property
    def _turn(self) -> Turn | None:
        return self._aside or (self._trail[self._place] if self._place < len(self._trail) else None)

    @property
    def _standing(self) -> Standing:
        return self._queue.after(self._review.decisions)

    @property
    def _filtered(self) -> Bools:
        """(n, c) a new array: the cells of the chosen label, or all."""
        chosen = [self._review.filter.label in (None, label) for label in self._labels]
        return np.tile(chosen, (len(self._queue.data.Y), 1))

    def _view(self) -> dict[str, Any]:
        queue, review, turn, audit = self._queue, self._review, self._turn, self._standing.audit
        decisions, near = (
            review.decisions,
            self._trail[max(self._place - ROWS_BEHIND, 0) : self._place + ROWS_AHEAD + 1],
        )
        near += self._ahead(max(self._place + ROWS_AHEAD + 1 - len(self._trail), 0))
        return {
            "finished": True,
            "filter": {"label": review.filter.label, "mode": review.filter.mode},
            "labels": label_states(audit),
            "progress": progress_view(queue, decisions),
            "canSample": Sample.is_worth_drawing(audit.flagged & self._filtered),
            "sample": self._sample and sample_view(self._sample, queue, audit),
            "counts": {"rows": len(self._trail), "open": sum(len(self._open_labels(each)) for each in self._trail)},
            "position": None if self._aside or turn is None else self._place,
            "card": turn and self._cards.card(turn, self._label, decisions),
            "list": [
                {"row": each.row, "title": self._cards.rows.title(each.row), "isShown": each == turn}
                | {"suggestions": self._cards.suggestions(each, decisions)}
                for each in near
            ],
            "news": review.news,
            "effect": effect(decisions, queue.data, queue.audit.given),
            "hasDecisions": bool(decisions.cells),
            "canUndo": bool(decisions.history),
        }


_NEEDED = object()


def _one_of(command: Command, name: str, options: Sequence[Any], default: Any = _NEEDED) -> Any:
    if name not in command and default is not _NEEDED:
        return default
    if name not in command or command[name] not in options:
        raise BadRequestError(f"The command has no possible {name}.")
    return options[options.index(command[name])]
