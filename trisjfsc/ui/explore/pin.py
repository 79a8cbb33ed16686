"""Settings that the visitor pins, to compare later runs with. They stand in the address, so a reload keeps them."""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from trisjfsc.data.migrations import released_fingerprint
from trisjfsc.evaluation.settings import Settings
from trisjfsc.ui.link import ask_of_page, linked_text, read_settings, spelled
from trisjfsc.ui.sidebar.upload import visitors_upload
from trisjfsc.ui.workspace import Workspace

FINGERPRINT_LENGTH = 8


def pinned(space: Workspace) -> Settings | None:
    """The pinned settings, if they were pinned on this data."""
    query = dict(parse_qsl(linked_text("pin")))
    if not query or not any(query.get("on") == each[:FINGERPRINT_LENGTH] for each in _fingerprints(space)):
        return None
    return Settings.from_keys(read_settings(query)[0])


def _fingerprints(space: Workspace) -> Iterator[str]:
    yield space.data.fingerprint
    in_use = visitors_upload().in_use
    as_loaded = in_use.data if space.origin.files and in_use and in_use.data else space.data
    yield released_fingerprint(as_loaded, space.origin.unknown_as_absent)


def pin_button(space: Workspace) -> None:
    is_pinned = pinned(space) is not None
    values = {key: spelled(value) for key, value in space.settings.by_key().items()}
    pin = urlencode(values | {"on": space.data.fingerprint[:FINGERPRINT_LENGTH]})
    st.button(
        "Unpin" if is_pinned else "Pin",
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        key="pin_button",
        help="Keep this run, then move a slider and compare the two under “Pinned run” below.",
        size="small",
        on_click=ask_of_page,
        kwargs={"pin": "" if is_pinned else pin},
    )
