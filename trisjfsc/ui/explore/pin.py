"""A run that the visitor pins, to compare later ones with. All that made it stands in the address.

The browser also keeps the last pin on each data set, and the page offers it where the address has none.
"""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from trisjfsc.data.migrations import released_fingerprint
from trisjfsc.evaluation.settings import Settings
from trisjfsc.ui import kept
from trisjfsc.ui.link import TOGGLE, change, linked_text
from trisjfsc.ui.link_table import parsed, read_settings, spelled
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.workspace import Workspace


@dataclass(frozen=True)
class Pin:
    settings: Settings
    all_rows: bool
    unknown_as_absent: bool

    def on(self, space: Workspace) -> Workspace:
        """The pinned run's workspace, on the data of this one."""
        space = space.with_unknown(as_absent=self.unknown_as_absent)
        return with_usable_solver(replace(space, settings=self.settings, all_rows=self.all_rows))


def pinned(space: Workspace) -> Pin | None:
    """The address's pin, if it was made on this data."""
    return _read(linked_text("pin"), space)


def pin_button(space: Workspace) -> None:
    is_pinned = pinned(space) is not None
    st.button(
        "Unpin" if is_pinned else "Pin",
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        key="pin_button",
        help="Keep this run, then move a slider and compare the two under “Pinned run” below.",
        size="small",
        on_click=_pin,
        args=(space, None if is_pinned else _written(space)),
    )
    last = kept.store().read(kept.PIN, space.data_name).get("pin", "")
    if not is_pinned and _read(last, space):
        st.button("Bring back my last pin", key="last_pin", type="tertiary", on_click=_pin, args=(space, last))


def _pin(space: Workspace, text: str | None) -> None:
    change(pin=text)
    kept.store().write(kept.PIN, space.data_name, space.data.name, {"pin": text})


def _written(space: Workspace) -> str:
    values = space.settings.by_key() | {"all_rows": space.all_rows, "absent": space.origin.unknown_as_absent}
    return urlencode({key: spelled(value) for key, value in values.items()} | {"on": space.data_name})


def _read(text: str, space: Workspace) -> Pin | None:
    query = dict(parse_qsl(text))
    if not query:
        return None
    settings = Settings.from_keys(read_settings(query)[0])
    if "absent" in query:
        all_rows, absent = (bool(parsed(query.get(key, ""), TOGGLE)) for key in ("all_rows", "absent"))
        return Pin(settings, all_rows, absent) if query.get("on") == space.data_name else None
    # A released pin names the data with its unknown labels as they were treated, and follows "Fit all rows".
    for absent in (False, True):
        if query.get("on") == released_fingerprint(space.data_as_read, absent)[: len(space.data_name)]:
            return Pin(settings, space.all_rows, absent)
    return None
