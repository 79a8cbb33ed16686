"""Running the audit of all rows, once for each data set, noise and file of probabilities."""

from collections.abc import Hashable
from functools import partial

import streamlit as st

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.dataset import digest
from trisjfsc.review.injected import NoisedAudit, audit_with_noise
from trisjfsc.review.pred_probs import read_probabilities
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.kept_uploads import kept_files
from trisjfsc.ui.suspects.review import Filter, visitors_review
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace

PROBABILITIES = "probabilities"  # the name of their upload box


def audit_key(space: Workspace) -> Hashable:
    """Identifies the audit to show."""
    data, review = space.data, visitors_review(space.data)
    asked = data.fingerprint, data.name, space.settings.noise.canonical(), space.settings.seed
    if review.audited != asked:
        review.audited, review.filter = asked, Filter()
    return "audit", asked, *(digest(file.content) for file in kept_files(PROBABILITIES, data.fingerprint))


def audited(space: Workspace) -> NoisedAudit:
    """The audit. On data too large to be live, the page stops here until the visitor asks for it."""
    key, data, own = audit_key(space), space.data, own_probabilities(space.data)
    if cached := cache.get(key):
        return cached
    ask_first(space, "Check")
    title, noise = f"Checking {len(data.Y):,} rows.", space.settings.noise.canonical()
    return computed(key, title, audit_with_noise, data, noise, space.settings.seed, own, report)


def own_probabilities(data: Dataset) -> Floats | None:
    for file in kept_files(PROBABILITIES, data.fingerprint):
        key = PROBABILITIES, data.fingerprint, file.name, digest(file.content)
        try:
            probabilities: Floats = cache.get_or_compute(key, partial(read_probabilities, file, data))
        except DataError as error:
            refusal(error, "The audit goes on without this file.")
        else:
            st.caption(f"The ranking also uses your model's probabilities, from {literal(file.name)}.")
            return probabilities
    return None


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
