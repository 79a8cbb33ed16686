"""What a visitor has decided about each of their files. It outlasts every change of tab, page, noise and data."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import streamlit as st

from trisjfsc.data import Dataset, Source
from trisjfsc.data.spelling import counted, listing
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.decisions_file import Owner, read_decisions
from trisjfsc.review.queue import Filter
from trisjfsc.ui import cache


@dataclass(eq=False)
class Review:
    decisions: Decisions = field(default_factory=Decisions)
    taught: Decisions = field(default_factory=Decisions)  # those that the audit on the page learned from
    audited: Hashable = None  # the reading, noise and seed of that audit
    filter: Filter = field(default_factory=Filter)  # stays while the audit only learns
    revision: int = 0  # counts the changes of the decisions
    news: str = ""  # what was done last

    def change(self, decisions: Decisions, news: str) -> None:
        self.revision += decisions is not self.decisions
        self.decisions, self.news = decisions, news

    def take_up(self, file: Source, data: Dataset) -> None:
        """Add the decisions of a list, as one step. Raises DataError."""
        step = read_decisions(file, data)
        news = f"Took up {counted(len(step), 'decision')} from {file.name}."
        if others := sorted({cell.label for cell in step} - set(data.label_names)):
            news += f" Those on {listing(others)} wait until these are labels."
        self.change(self.decisions.after(step), news)


def owner_of(data: Dataset) -> Owner:
    return cache.get_or_compute(("owner", data.fingerprint, data.name), lambda: Owner.of(data))


def visitors_review(data: Dataset) -> Review:
    return st.session_state.setdefault("reviews", {}).setdefault(owner_of(data).file, Review())
