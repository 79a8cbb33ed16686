"""The state of each label, and the review queue."""

import streamlit as st

from trisjfsc.review.queue import Queue
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.suspects import files
from trisjfsc.ui.suspects.auditing import audit_key, audited
from trisjfsc.ui.suspects.cards import label_states
from trisjfsc.ui.suspects.desk import ReviewDesk
from trisjfsc.ui.suspects.review import visitors_review
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> None:
    data, review = space.data, visitors_review(space.data)
    st.html(ASSETS / "queue.css")
    with st.container(horizontal=True, vertical_alignment="center", key="review_bar"):
        summary = st.empty()
        files.upload_button(review)
        wants_download = st.button("Download", icon=":material/download:", type="primary", key="open_downloads")
    files.upload_refusal()
    result = audited(space)
    summary.markdown(f"{result.audit.summary()} {result.found_tags()}", width="stretch")
    queue = Queue(data, result.audit, review.taught, result.feature_noised, review.kept.carried)
    view = audit_key(space), review, review.kept.carried
    handle = open_channel("queue", view, lambda: ReviewDesk(queue, review))
    shown = {"handle": handle, "reading": data.fingerprint, "revision": review.revision}
    mount("queue/queue", "queue", shown | {"labels": label_states(result.audit), "canJudge": result.audit.can_judge})
    if wants_download:
        files.downloads(review, queue)
