"""The sidebar: data, noise and parameters, chosen once for every page."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from trisjfsc.data import DataError
from trisjfsc.evaluation.settings import PARAMETERS, Settings
from trisjfsc.model.rare_labels import needs_weights
from trisjfsc.tuning.splits import SPLITS
from trisjfsc.ui import acting, cache, kept
from trisjfsc.ui.data.messages import upload_messages
from trisjfsc.ui.link import change, linked_text, sidebar_values
from trisjfsc.ui.link_table import DEFAULTS, SUITED
from trisjfsc.ui.sidebar import controls
from trisjfsc.ui.sidebar.data_choice import choose_data, credit
from trisjfsc.ui.sidebar.long_tail import TITLE, with_labels_in_use
from trisjfsc.ui.workspace import Workspace


def draw_sidebar() -> None:
    """Draw the controls, and leave the `Workspace` that they describe for the page; None if its data is not there."""
    messages = st.container()
    acting.forget()
    with st.sidebar.container():
        space = None
        if chosen := choose_data(messages):
            data, origin = with_labels_in_use(*chosen)
            controls.unknown_label_control(data)
            as_absent = linked_text("unknown") == "absent"
            space = _suited(Workspace(data, _settings(), origin).with_unknown(as_absent=as_absent))
            controls.live_controls(data.Y.shape[1])
            is_rare = cache.get_or_compute(("rare", data.fingerprint), lambda: needs_weights(data.Y))
            controls.run_controls(_splits(space), is_rare=is_rare)
            st.button(
                "Reset", icon=":material/restart_alt:", on_click=_reset, args=(space,), help="Start again on this data."
            )
            credit(data)
        else:
            controls.live_controls(n_labels=1)
            controls.run_controls(list(SPLITS), is_rare=False)
    with st.sidebar:
        kept.draw_panel()
    st.session_state["workspace"] = space
    with messages:
        upload_messages()
        if space and space.data.tail:
            st.container(key="long_tail").caption(f"{space.data.tail.note.text} Change it under “{TITLE}”.")


def _settings() -> Settings:
    return Settings.from_keys(sidebar_values())


def _splits(space: Workspace) -> list[str]:
    has_parts = len(space.data.part_sizes) > 1 and not space.is_sampled
    return [split for split in SPLITS if split != "file" or has_parts]


def _suited(space: Workspace) -> Workspace:
    """Complete the address: with the parameters last used on this data, or else with those that suit it."""
    if space.settings.split not in _splits(space):
        change(split=DEFAULTS["split"])
    lacking = [key for key in SUITED if not linked_text(key)]
    values = DEFAULTS  # links of release 0.1 have the parameters, but no weights
    if set(lacking) & set(PARAMETERS):
        # Data that cannot be fitted can still be inspected; the pages that fit it give the reason.
        with suppress(DataError), st.spinner("Choosing starting values…"):
            asked, weights = replace(space, settings=_settings()), linked_text("weights") or None
            values = _last_used().get(space.data_name) or asked.suggested(weights).settings.by_key()
    change(**{key: values[key] for key in lacking})
    _last_used()[space.data_name] = sidebar_values()
    return replace(space, settings=_settings())


def _last_used() -> dict[str, dict[str, Any]]:
    return st.session_state.setdefault("last_used", {})


def _reset(space: Workspace) -> None:
    _last_used().pop(space.data_name, None)
    change(**DEFAULTS | dict.fromkeys([*SUITED, "commonest", "search"]) | {"data": space.origin.key})
