"""Running the audit of all rows, once for each data set and noise."""

from collections.abc import Hashable

import streamlit as st

from trisjfsc.evaluation.settings import Stage
from trisjfsc.review.rows import Audit, audit
from trisjfsc.ui import cache
from trisjfsc.ui.link import write_address
from trisjfsc.ui.workspace import Workspace


def audit_key(space: Workspace) -> Hashable:
    return "audit", space.key(Stage.TRIAL)


def audited(space: Workspace) -> Audit:
    """The audit. On data too large to be live, the page stops here until the visitor asks for it."""
    if cached := cache.get(audit_key(space)):
        return cached
    ask_first(space, "Check")
    with st.spinner(f"Checking {len(space.data.Y):,} rows…", show_time=True):
        stage = st.empty()
        result = audit(space.data, space.settings.noise.canonical(), space.settings.seed, stage.caption)
        cache.put(audit_key(space), result)
    stage.empty()
    return result


def ask_first(space: Workspace, verb: str) -> None:
    write_address()
    if not space.is_sampled or st.session_state.get("whole_data_asked") == space.data.fingerprint:
        return
    st.info("This works on every row, not on a sample. On data of this size it can take a few minutes.")
    st.button(
        f"{verb} all {len(space.data.Y):,} rows",
        type="primary",
        key="whole_data",
        on_click=st.session_state.update,
        args=({"whole_data_asked": space.data.fingerprint},),
    )
    st.stop()
