"""The files of a review: the corrected file, and the list of decisions, which can be uploaded again."""

from functools import partial

import streamlit as st

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Floats
from trisjfsc.data.dataset import digest
from trisjfsc.review.corrected import corrected_file
from trisjfsc.review.decisions import CONFIRMED, effect
from trisjfsc.review.decisions_file import decisions_bytes, decisions_table, read_decisions
from trisjfsc.review.identity import Identity
from trisjfsc.review.queue import Queue
from trisjfsc.review.rows import headings
from trisjfsc.ui.elements import csv_button, download, literal, refusal, uploaded
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.review import Review

SHOWN_CHANGES = RANKED_IN_FILE = 1000


def upload_button(review: Review) -> None:
    """The box is emptied after each list, so that none is ever applied to the next data."""
    state = st.session_state
    key = f"decisions_file_{state.setdefault('n_lists', 0)}"

    def take_up() -> None:
        state["n_lists"] += 1
        try:
            file = uploaded(state[key])
            review.take_up(read_decisions(file, review.identity), file.name)
        except DataError as error:
            state["list_refusal"] = error

    with st.popover("Upload decisions", icon=":material/upload:", key=f"open_{key}"):
        st.file_uploader("Carry on from a list of decisions that you downloaded here.", key=key, on_change=take_up)


def upload_refusal() -> None:
    if error := st.session_state.pop("list_refusal", None):
        refusal(error, "Your decisions are as they were.")


@st.dialog("Download your review", width="medium")
def downloads(review: Review, queue: Queue) -> None:
    data, audit, decisions = review.identity.data, queue.after(review.decisions).audit, review.decisions
    tail = queue.data.tail  # decisions on its labels count too
    st.markdown(effect(decisions, data, tail.joined(audit.given) if tail else audit.given))
    table = decisions_table(decisions, data)
    changes = (
        table[table["decision"] != CONFIRMED]
        .drop(columns=["given", "decided", "chance", "checked"])
        .head(SHOWN_CHANGES)
    )
    if len(changes):
        titles = headings(data) | {"label": "Label", "decision": "Decision"}
        st.dataframe(changes.rename(columns=titles), hide_index=True, height=min(36 + 35 * len(changes), 210))
    in_use = queue.data.with_labels(decisions.corrected(queue.data)).with_all_labels() if tail else data
    _corrected_button(review.identity, decisions.corrected(in_use))
    listed = decisions_bytes(decisions, review.identity, queue.waiting(decisions) or review.kept.suggested)
    download("The list of decisions", lambda: listed, "decisions.csv")
    st.caption("Upload it another day, with your file, the corrected one or a later version, to carry on.")
    with st.container(horizontal=True):
        csv_button(partial(audit.ranking, RANKED_IN_FILE), "suspect_labels", "The cells to check next")
        if audit.is_measured:
            csv_button(audit.rates.reset_index, "label_states", "The state of each label")


def _corrected_button(identity: Identity, Y: Floats) -> None:
    data = identity.data
    key = "corrected file", data.fingerprint, data.name, identity.file, digest(Y)
    try:
        file = computed(key, "Writing the file, and reading it back.", corrected_file, data, Y)
    except DataError as error:
        refusal(error)
        return
    download("The corrected file", lambda: file.content, file.name, type="primary")
    is_own = data.provenance is not None and data.provenance.files
    kind = "is your own file, with only these labels changed" if is_own else "holds the data with these changes"
    st.caption(f"{literal(file.name)} {kind}.")
