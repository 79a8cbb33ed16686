"""Running the audit of all rows, once for each data set, noise and file of probabilities."""

from collections.abc import Hashable

import streamlit as st

from trisjfsc.review.injected import NoisedAudit, audit_with_noise
from trisjfsc.ui import cache
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.probabilities import named_digest, own_probabilities
from trisjfsc.ui.suspects.review import Filter, visitors_review
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace


def audit_key(space: Workspace) -> Hashable:
    """Identifies the audit to show."""
    data, review = space.data, visitors_review(space.data)
    asked = data.fingerprint, data.name, space.settings.noise.canonical(), space.settings.seed, named_digest()
    if review.audited != asked:
        review.audited, review.filter = asked, Filter()
    return "audit", asked


def audited(space: Workspace) -> NoisedAudit:
    """The audit. On data too large to be live, the page stops here until the visitor asks for it."""
    key, data, own = audit_key(space), space.data, own_probabilities(space.data)
    if cached := cache.get(key):
        return cached
    ask_first(space, "Check")
    title, noise = f"Checking {len(data.Y):,} rows.", space.settings.noise.canonical()
    return computed(key, title, audit_with_noise, data, noise, space.settings.seed, own, report)


def ask_first(space: Workspace, verb: str) -> None:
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
