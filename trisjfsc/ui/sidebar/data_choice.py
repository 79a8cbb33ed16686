"""The choice of data: built in, fetched or uploaded. A choice that fails leaves the previous one in place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.data import PAPER_SETS, DataError, Dataset, digit_segments, fetch, planted_demo, wavy_regions
from trisjfsc.teaching.playground.key import playground_points
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.link import DEFAULTS, DRAWN, UPLOAD
from trisjfsc.ui.sidebar.upload import Linked, upload_box


@dataclass(frozen=True)
class Offer:
    title: str
    load: Callable[[], Dataset]


OFFERS = {
    "demo": Offer("Planted demo", planted_demo),
    "digits": Offer("Digits as seven segments", digit_segments),
    "regions": Offer("Wavy regions (2-D)", wavy_regions),
    **{key: Offer(f"{paper_set.title} (paper)", partial(fetch, key)) for key, paper_set in PAPER_SETS.items()},
}


@st.cache_resource(show_spinner="Loading the data set…")
def offered_data(key: str) -> Dataset:
    return OFFERS[key].load()


def choose_data(messages: DeltaGenerator) -> Dataset:
    """Draw the picker and the upload box, and return the data in use. Its key is in the state, as "data"."""
    state = st.session_state
    picker = st.container()
    awaited = state.get("awaited", {})
    upload = upload_box(messages, Linked(awaited.get("file", ()), awaited.get("choices"), awaited.get("schema")))
    if upload.is_new:
        state["data"], upload.is_new = UPLOAD, False
    uploaded = upload.in_use.data if upload.in_use else None
    with messages:
        data = uploaded if state["data"] == UPLOAD and uploaded else _offered_or_previous(uploaded)
    state["working_data"] = state["data"]
    titles = {key: offer.title for key, offer in OFFERS.items()}
    if uploaded:
        titles[UPLOAD] = "Your upload"
    if "points" in state:
        titles[DRAWN] = "Playground points"
    picker.selectbox(
        "Data set",
        list(titles),
        format_func=titles.__getitem__,
        key="data",
        help="The first three are built in. The paper's sets are downloaded on first use.",
    )
    return data


def credit(data: Dataset) -> None:
    if data.credit:
        st.caption(literal(data.credit))


def _offered_or_previous(uploaded: Dataset | None) -> Dataset:
    state = st.session_state
    try:
        if state["data"] != UPLOAD:
            return _named(state["data"])
    except DataError as error:
        refusal(error, "Your data and settings are as before.")
    state["data"] = state.get("working_data", DEFAULTS["data"])
    return uploaded if state["data"] == UPLOAD and uploaded else _named(state["data"])


def _named(name: str) -> Dataset:
    if name != DRAWN:
        return offered_data(name)
    key = st.session_state.pop("points", "")  # so that damaged points are not offered
    data = cache.get_or_compute(("points", key), lambda: playground_points(key))
    st.session_state["points"] = key
    return data
