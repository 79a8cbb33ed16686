"""The choice of how many of very many labels are in use."""

from dataclasses import replace
from functools import partial

import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.long_tail import ENOUGH_ROWS, MANY_LABELS, labels_to_start_with
from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.settings import PARAMETERS
from trisjfsc.ui import cache
from trisjfsc.ui.link import change, linked, linked_text, linked_value
from trisjfsc.ui.link_table import SUITED

TITLE = "Labels in use"


def with_labels_in_use(data: Dataset, origin: Origin) -> tuple[Dataset, Origin]:
    """Draw the control, if the data has that many labels, and return what the address asks for."""
    if (n_labels := data.Y.shape[1]) <= MANY_LABELS:
        change(commonest=None)
        return data, origin
    counts = range(1, n_labels + 1)
    # A link that has parameters but no count was made with all labels.
    has_parameters = not linked_text("commonest") and any(map(linked_text, PARAMETERS))
    count = linked_value("commonest", counts, 0) or (n_labels if has_parameters else labels_to_start_with(data.Y))
    change(commonest=count)
    st.number_input(
        f"{TITLE}, of {n_labels:,}",
        counts[0],
        counts[-1],
        step=10,
        key=linked("commonest", counts, 0),
        on_change=partial(change, **dict.fromkeys([*SUITED, "search"])),
        help=f"The commonest so many. It starts with those that have at least {ENOUGH_ROWS} rows. More take longer. "
        "The others stay in the Data page's counts, and in every file that you download.",
    )
    if count == n_labels:
        return data, origin
    key = "commonest", data.fingerprint, data.name, count
    return cache.get_or_compute(key, partial(data.with_commonest_labels, count)), replace(origin, commonest=count)
