"""The state of each label, and the review queue."""

from dataclasses import replace

import streamlit as st

from trisjfsc.figures.frames.heatmaps import PALETTE
from trisjfsc.review.label_audit import CANNOT_JUDGE
from trisjfsc.review.queue import Queue
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.link import linked
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.pictures.doubted import DoubtedPictures
from trisjfsc.ui.pictures.viewer import has_pictures
from trisjfsc.ui.suspects import files
from trisjfsc.ui.suspects.auditing import audit_key, audited
from trisjfsc.ui.suspects.desk import ReviewDesk
from trisjfsc.ui.suspects.probabilities import probabilities_box
from trisjfsc.ui.suspects.review import visitors_review
from trisjfsc.ui.workspace import Workspace

KINDS = {"judgement": "someone's judgement", "outcome": "recorded outcomes"}
KINDS_HELP = (
    "A topic or a diagnosis is a judgement, and may be mistaken. Churn or fraud is an outcome: it can go against all "
    "odds and still be true."
)


def draw(space: Workspace) -> None:
    data, review = space.data, visitors_review(space.data)
    st.html(ASSETS / "queue.css")
    with st.container(horizontal=True, vertical_alignment="center", key="review_bar"):
        key = linked("labels_are", list(KINDS), "judgement")
        kind = st.radio("These labels are", KINDS, format_func=KINDS.get, key=key, horizontal=True, help=KINDS_HELP)
        with st.popover("Your model", icon=":material/upload:", key="open_probabilities"):
            probabilities_box("probabilities")
        files.upload_button(review)
        wants_download = st.button("Download", icon=":material/download:", type="primary", key="open_downloads")
    files.upload_refusal()
    with st.container():
        result, summary = audited(space), st.empty()
    audit = replace(result.audit, outcomes=kind == "outcome")
    if findings := f"{'' if audit.can_judge else CANNOT_JUDGE} {result.found_tags()}".strip():
        summary.markdown(findings)
    queue = Queue(data, audit, result.feature_noised, review.kept.carried)
    view = audit_key(space), review, review.kept.carried, kind
    handle = open_channel("queue", view, lambda: ReviewDesk(queue, review))
    shown = {"handle": handle, "revision": review.revision}
    if has_pictures(data):
        pictures = open_channel("doubted", audit_key(space), lambda: DoubtedPictures(data, audit.given))
        shown["pictures"] = {"handle": pictures, "palette": PALETTE}
    mount("queue/queue", "queue", shown | {"names": data.label_names, "outcomes": audit.outcomes})
    if wants_download:
        files.downloads(review, queue)
