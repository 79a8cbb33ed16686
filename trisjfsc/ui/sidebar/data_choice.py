"""The choice of data: built in, fetched, drawn or uploaded. No data ever stands in for that which the address names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.data import (
    PAPER_SETS,
    DataError,
    Dataset,
    digit_segments,
    fetch,
    kiosk_demo,
    planted_demo,
    rainbows,
    wavy_regions,
)
from trisjfsc.data.origin import Origin
from trisjfsc.teaching.playground.key import playground_points
from trisjfsc.ui import cache, kept
from trisjfsc.ui.data.embedding import embedded_upload
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.link import change, linked, linked_text
from trisjfsc.ui.link_table import DEFAULTS, DRAWN, UPLOAD
from trisjfsc.ui.sidebar.upload import upload_box, visitors_upload


@dataclass(frozen=True)
class Offer:
    title: str
    load: Callable[[], Dataset]


OFFERS = {
    "kiosk": Offer("Kiosk demo (generated)", kiosk_demo),
    "demo": Offer("Planted demo", planted_demo),
    "digits": Offer("Digits as seven segments", digit_segments),
    "regions": Offer("Wavy regions (2-D)", wavy_regions),
    "rainbows": Offer("Rainbows (pictures)", rainbows),
    **{key: Offer(f"{paper_set.title} (paper)", partial(fetch, key)) for key, paper_set in PAPER_SETS.items()},
}


@st.cache_resource(show_spinner="Loading the data set…")
def offered_data(key: str) -> Dataset:
    return OFFERS[key].load()


def choose_data(messages: DeltaGenerator) -> tuple[Dataset, Origin] | None:
    """Draw the picker and the upload box, and return the data that the address names, if it is to be had."""
    picker = st.container()
    upload_box(messages)
    name = linked_text("data")
    titles = {key: offer.title for key, offer in OFFERS.items()}
    if name == UPLOAD or visitors_upload().files:
        titles[UPLOAD] = "Your upload"
    if name == DRAWN or "last_points" in st.session_state:
        titles[DRAWN] = "Playground points"
    picker.selectbox(
        "Data set",
        list(titles),
        format_func=titles.__getitem__,
        key=linked("data", list(titles), DEFAULTS["data"]),
        help="The first five are built in. The paper's sets are downloaded on first use.",
    )
    with messages:
        attempt = visitors_upload().follow_address() if name == UPLOAD else None
        data = embedded_upload(attempt)
    kept.offer_to_keep(attempt.sources if attempt else (), visitors_upload().missing if name == UPLOAD else ())
    if attempt and data:
        return data, Origin(UPLOAD, attempt.names, data.schema)
    if name == UPLOAD:
        return None
    with messages:
        try:
            return _drawn() if name == DRAWN else (offered_data(name), Origin(name))
        except DataError as error:
            refusal(error, "Choose other data in the sidebar.")
            return None


def credit(data: Dataset) -> None:
    if data.credit:
        st.caption(literal(data.credit))


def _drawn() -> tuple[Dataset, Origin]:
    key = linked_text("points") or st.session_state.get("last_points", "")
    data = cache.get_or_compute(("points", key), lambda: playground_points(key))
    st.session_state["last_points"] = key
    change(points=key, file=None, digest=None, choices=None, schema=None)
    return data, Origin(DRAWN, points=key)
