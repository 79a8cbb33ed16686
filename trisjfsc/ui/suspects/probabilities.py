"""The probabilities of the visitor's own model. The address names their file, and the session holds the latest."""

import streamlit as st

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.review.pred_probs import read_probabilities
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, refusal, uploaded
from trisjfsc.ui.link import change, linked_text, note, visit
from trisjfsc.ui.sidebar.named_files import short_digest

TITLE = (
    "Out-of-sample probabilities from your own model: a column named for each label, and the data's rows in their "
    "order or with their IDs."
)


def named_digest() -> str:
    """That of the file which the address names; "" if it names none."""
    return linked_text("probs_digest") if linked_text("probs") else ""


def probabilities_box(place: str) -> None:
    """The box hands its file on and is empty again, so it cannot show another file than the one in use."""
    state = st.session_state
    key = f"{place}_{visit()}_{state.setdefault('probabilities_taken', 0)}"
    if file := st.container(key=place).file_uploader(TITLE, key=key):
        source = uploaded(file)
        content = short_digest(source)
        if source.name == linked_text("probs") and content != named_digest():
            note(f"{source.name} has changed since this view was made. The ranking is new.")
        state["probabilities_file"] = content, source
        state["probabilities_taken"] += 1
        change(probs=source.name, probs_digest=content)
        st.rerun()


def own_probabilities(data: Dataset) -> Floats | None:
    """Those that the address names. If they are missing or do not fit, the page asks for them and stops here."""
    if not (name := linked_text("probs")):
        return None
    if (probabilities := _held(name, data)) is None:
        probabilities_box("awaited_probabilities")
        _offer_to_go_without()
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"The ranking also uses your model's probabilities, from {literal(name)}.", width="content")
        _offer_to_go_without()
    return probabilities


def _held(name: str, data: Dataset) -> Floats | None:
    """Or None, and the page says why."""
    content, source = st.session_state.get("probabilities_file", (None, None))
    if content != named_digest():
        st.info(f"This view ranks with your model's probabilities. Upload **{literal(name)}** again to go on.")
        return None
    key = "probabilities", data.fingerprint, source.name, content
    try:
        probabilities: Floats = cache.get_or_compute(key, lambda: read_probabilities(source, data))
    except DataError as error:
        refusal(error)
        return None
    return probabilities


def _offer_to_go_without() -> None:
    if st.button("Rank without them", key="without_probabilities"):
        change(probs=None, probs_digest=None)
        st.rerun()
