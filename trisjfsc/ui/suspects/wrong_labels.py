"""The state of each label, and the review queue."""

from contextlib import suppress

import streamlit as st

from trisjfsc.data import DataError, Source
from trisjfsc.review.queue import Queue
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.suspects import files
from trisjfsc.ui.suspects.auditing import audit_key, audited
from trisjfsc.ui.suspects.cards import label_states
from trisjfsc.ui.suspects.desk import ReviewDesk
from trisjfsc.ui.suspects.review import Review, owner_of, visitors_review
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> None:
    data, review, owner = space.data, visitors_review(space.data), owner_of(space.data)
    st.html(ASSETS / "queue.css")
    with st.container(horizontal=True, vertical_alignment="center", key="review_bar"):
        summary = st.empty()
        files.upload_button(data, review)
        wants_download = st.button("Download", icon=":material/download:", type="primary", key="open_downloads")
    files.upload_refusal()
    _restore(space, review)
    result = audited(space)
    summary.markdown(f"{result.audit.summary()} {result.found_tags()}", width="stretch")
    view = audit_key(space), id(review)
    handle = open_channel(
        "queue",
        view,
        lambda: ReviewDesk(Queue(data, result.audit, review.taught, result.feature_noised), review, owner),
    )
    shown = {"handle": handle, "file": owner.file, "reading": data.fingerprint, "revision": review.revision}
    mount("queue/queue", "queue", shown | {"labels": label_states(result.audit), "canJudge": result.audit.can_judge})
    if wants_download:
        files.downloads(data, review, result.audit)


def _restore(space: Workspace, review: Review) -> None:
    """After a reload, the script sends the copy of the list that the browser's tab has kept."""
    kept = (st.session_state.get("live_queue") or {}).get("kept")
    if review.revision == 0 and isinstance(kept, str):
        with suppress(DataError):  # it is for a file that was shown earlier
            review.take_up(Source("before the reload", kept.encode(errors="replace")), space.data)
