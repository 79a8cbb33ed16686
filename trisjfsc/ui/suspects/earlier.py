"""Decisions from elsewhere: those kept on another version of the file, and those whose rows are no longer there."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from trisjfsc.data import DataError, Dataset, Schema
from trisjfsc.data.schema.roles import FEATURE_ROLES
from trisjfsc.data.spelling import counted, listing
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.identity import Identity
from trisjfsc.review.matching import Line, Matched, matched
from trisjfsc.review.rows import headings
from trisjfsc.ui.elements import csv_button, literal
from trisjfsc.ui.kept import DECISIONS, Entries
from trisjfsc.ui.suspects.kept_review import kept_lines, kept_table
from trisjfsc.ui.suspects.review import Review, visitors_review

MOST_NAMED = 5


def draw(data: Dataset) -> None:
    review = visitors_review(data)
    if count := review.kept.n_damaged:
        st.warning(f"This browser's copy of your review is damaged in {counted(count, 'place')}. The rest is shown.")
    if review.left_out:
        _name_left_out(review)
    for file, entries in review.store.items(DECISIONS).items():
        if file != review.identity.file and _offer(review, file, entries):
            break


def _offer(review: Review, file: str, entries: Entries) -> bool:
    """Offer to take up what another item has decided about the rows of this data, if anything."""
    if file not in review.offers or review.offers[file][0] != entries:
        review.offers[file] = entries, _matched(file, entries, review.identity)
    found, name = review.offers[file][1], kept_table(entries)["name"]
    new = {cell: each for cell, each in found.decided.items() if cell not in review.decisions.cells} if found else {}
    if not (found and new):
        return False

    def answer(*, takes_up: bool) -> None:
        review.offers[file] = entries, None
        if takes_up:
            review.take_up(
                Matched(Decisions.taken_up(new, review.identity.data), found.waiting, found.left_out),
                f"the other {name}",
            )

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(
            f"This browser keeps a review of another version of this table, {literal(name)}. It has "
            f"**{counted(len(new), 'decision')}** on rows that are here too, which are not in use yet.",
            width="stretch",
        )
        st.button("Take them up", type="primary", key="take_up", on_click=answer, kwargs={"takes_up": True})
        st.button("Not now", key="not_now", on_click=answer, kwargs={"takes_up": False})
    return True


def _matched(file: str, entries: Entries, identity: Identity) -> Matched | None:
    packed = kept_table(entries)["schema"]
    with suppress(DataError):
        features = {name for name, role in Schema.unpacked(packed).roles.items() if role in FEATURE_ROLES}
        if features <= set(identity.data.frame):  # or else it is not worth reading the files again
            return matched(kept_lines(file, entries), packed, identity)
    return None


def _name_left_out(review: Review) -> None:
    lines, unit = review.left_out, headings(review.identity.data)["row"]

    def named(line: Line) -> str:
        return literal(f"{unit} {line.row}: {'+' if line.decision.value else '−'}{line.cell.label}")

    table = pd.DataFrame(
        [(line.row, line.cell.label, line.decision.value) for line in lines], columns=["row", "label", "decided"]
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"**{counted(len(lines), 'decision')} left out**, for a row that has changed, is gone, or cannot be told "
            f"from its twins. As numbered then: {listing(lines, MOST_NAMED, named)}."
        )
        csv_button(table, "decisions_left_out")
        st.button("Close", key="close_left_out", type="tertiary", on_click=lines.clear)
