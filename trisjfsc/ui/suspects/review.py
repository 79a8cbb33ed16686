"""What a visitor has decided about a file. The browser's store is its home; this adds the steps to undo."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from trisjfsc.data import DataError, Dataset, Source
from trisjfsc.data.spelling import counted, listing
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.decisions_file import read_decisions
from trisjfsc.review.identity import Identity
from trisjfsc.review.matching import Line, Matched
from trisjfsc.ui.kept import DECISIONS, Entries, Store, reported_store
from trisjfsc.ui.suspects.kept_review import KeptReview

RANKED, SAMPLED, DECIDED = "ranked", "sampled", "decided"


@dataclass(frozen=True)
class Filter:
    label: int | None = None
    mode: str = RANKED  # which cells are shown: the suspects, a spot check's, or the decided ones


class Review:
    """One file's review. Hold ``lock`` from reading its decisions to changing them."""

    def __init__(self, store: Store, identity: Identity) -> None:
        self.store, self.identity, self.lock = store, identity, threading.RLock()
        self.kept, self.decisions = KeptReview(), Decisions()
        self.reading: Hashable = None  # of the data that ``identity`` was made from
        self.audited: Hashable = None  # the reading, noise, seed and probabilities of the audit on the page
        self.filter = Filter()
        self.revision = 0  # counts the changes of the decisions
        self.news = ""  # what was done last
        self.left_out: list[Line] = []  # of the list that was last taken up
        self.offers: dict[str, tuple[Entries, Matched | None]] = {}  # what other items hold for these rows
        self._entries: Entries = {}  # that ``kept`` was read from

    def follow_store(self) -> None:
        """Take in what the browser has reported: earlier work, another tab's, or that it was cleared."""
        with self.lock:
            entries = self.store.read(DECISIONS, self.identity.file)
            if entries == self._entries:
                return
            self._entries, self.kept = entries, KeptReview.of(entries, len(self.identity.data.Y))
            if self.kept.decided != self.decisions.cells:
                self.decisions = Decisions(self.kept.decided, self.decisions.history if entries else ())
                self.revision += 1
                self.news = f"This browser has kept {counted(len(self.kept.decided), 'decision')}."
            if "released" in entries:
                self._take_up_released(entries["released"])

    def change(self, decisions: Decisions, news: str, **parts: Any) -> None:
        """``parts`` are those of `KeptReview` that change too."""
        self.revision += decisions is not self.decisions
        self.decisions, self.news = decisions, news
        before = self.kept.entries(self.identity)
        self.kept = replace(self.kept, decided=decisions.cells, n_damaged=0, **parts)
        now = self.kept.entries(self.identity)
        changed = {key: text for key, text in now.items() if self._entries.get(key) != text}
        self._write(dict.fromkeys(before.keys() - now.keys()) | changed)

    def take_up(self, found: Matched, source: str) -> None:
        """Add the decisions of a list as one step, and put its waiting suggestions into the queue."""
        news = f"Took up {counted(len(found.decided), 'decision')} from {source}."
        if others := sorted({cell.label for cell in found.decided} - set(self.identity.data.label_names)):
            news += f" Those on {listing(others)} wait until these are labels."
        with self.lock:
            self.change(self.decisions.after(found.decided), news, carried={**self.kept.carried, **found.waiting})
        self.left_out = found.left_out

    def _take_up_released(self, text: str) -> None:
        """Release 0.1 kept a copy of the list's file."""
        try:
            found = read_decisions(Source("the kept list", text.encode(errors="replace")), self.identity)
        except DataError:
            self.kept = replace(self.kept, n_damaged=1)
            return
        self.take_up(found, "before the reload")
        self._write({"released": None})

    def _write(self, entries: dict[str, str | None]) -> None:
        if entries:
            self.store.write(DECISIONS, self.identity.file, self.identity.data.name, entries)
        self._entries = {key: text for key, text in {**self._entries, **entries}.items() if text is not None}


def visitors_review(data: Dataset) -> Review:
    """The page's run ends here until the browser has said what it keeps."""
    store, review = reported_store(), st.session_state.get("review")
    if review is None or review.reading != (data.fingerprint, data.name):
        identity = Identity(data)
        if review is None or review.identity.file != identity.file:
            review = st.session_state["review"] = Review(store, identity)
        review.identity, review.reading, review.offers = identity, (data.fingerprint, data.name), {}
    review.follow_store()
    return review
