"""A run that the visitor keeps, to compare later ones with."""

from dataclasses import dataclass

import streamlit as st

from trisjfsc.evaluation.run import Run
from trisjfsc.ui.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Pin:
    space: Workspace
    run: Run


def pinned(space: Workspace) -> Pin | None:
    """The pinned run, if it was made on this data."""
    pin = st.session_state.get("pin")
    return pin if pin and pin.space.data.fingerprint == space.data.fingerprint else None


def pin_button(space: Workspace, run: Run) -> None:
    is_pinned = pinned(space) is not None
    st.button(
        "Unpin" if is_pinned else "Pin",
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        key="pin_button",
        help="Keep this run, then move a slider and compare the two under “Pinned run” below.",
        size="small",
        on_click=st.session_state.update,
        args=({"pin": None if is_pinned else Pin(space, run), "view": "Pinned run"},),
    )
