"""Making the report on the data, in the queue. It is offered only while it matches the data and the review."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from trisjfsc.data.inspection.findings import LEAK, DataFinding
from trisjfsc.data.spelling import counted
from trisjfsc.figures.data_report.page import Report, make_report
from trisjfsc.review.decisions import Decisions
from trisjfsc.ui import cache
from trisjfsc.ui.elements import download, literal
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.review import visitors_review
from trisjfsc.ui.suspects.wrong_labels import KINDS, KINDS_HELP
from trisjfsc.ui.work.worker import report as tell
from trisjfsc.ui.workspace import Workspace

ASKED = "report_asked"


def draw_report(space: Workspace, *, findings: list[DataFinding]) -> None:
    data, decisions = space.data, Decisions(visitors_review(space.data).decisions.cells)
    n_decided = len(decisions.table(data))
    review = f" and follows your {counted(n_decided, 'decision')} on Suspect rows" if n_decided else ""
    st.markdown(
        "One file to send or print: what goes with each label, how well each can be predicted, and what is known "
        f"about wrong tags. It covers all {len(data.Y):,} rows as they are read here, without injected noise{review}."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kinds = linked("labels_are", list(KINDS), "judgement")
        kind = st.radio("These labels are", KINDS, format_func=KINDS.get, key=kinds, horizontal=True, help=KINDS_HELP)
        options: dict[str, Any] = {"seed": space.settings.seed, "outcomes": kind == "outcome"}
        options["examples"] = st.toggle(
            "Show example rows",
            key=linked("examples", TOGGLE, False),
            help="Adds cells, texts and IDs of some rows. Without this, the report holds no row of your file.",
        )
        options["count_leaks"] = any(finding.kind == LEAK for finding in findings) and st.toggle(
            "Use suspected leaks",
            key=linked("count_leaks", TOGGLE, False),
            help="Only if these columns are known before the outcome. They then count as drivers, and help to predict.",
        )
    chosen = frozenset(decisions.cells.items()), tuple(options.values())
    key = "report", data.fingerprint, data.name, space.origin.files, chosen
    report: Report | None = cache.get(key)
    if report is None:
        button = st.empty()
        if st.session_state.get(ASKED) != key:
            button.button("Make the report", "make_report", type="primary", on_click=_ask, args=(key,))
            st.caption("On a large table this can take a few minutes." if space.is_sampled else "")
            return
        button.button("Stop", "stop_report", icon=":material/stop:", on_click=_ask)
        report = computed(
            key, "", make_report, data, decisions=decisions, origin=space.origin, progress=tell, **options
        )
        button.empty()
    name = f"{PurePath(data.name).stem}-report.html"
    download(
        "Download the report", lambda: report.html.encode(errors="replace"), name, key="download_report", type="primary"
    )
    with st.container(key="prose_report"):
        st.markdown("\n".join(f"1. **{literal(point.headline)}** {literal(point.detail)}" for point in report.points))


def _ask(key: object = None) -> None:
    st.session_state[ASKED] = key
