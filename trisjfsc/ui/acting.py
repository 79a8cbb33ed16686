"""Which of the sidebar's controls act on the view: the others are hidden, and saved files state only these."""

from collections.abc import Collection
from dataclasses import asdict
from html import escape

import streamlit as st

from trisjfsc.evaluation.comparison import noise_columns, noise_title
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.ui.workspace import Workspace, describe

MODEL_KEYS = (*PARAMETERS, "solver", "k", "weights")
NOISE_KEYS = ("noise", "share", "size")
_LINE = "settings_line"


def declare(space: Workspace, idle: Collection[str] = (), *, whole: bool = False) -> None:
    """Call it once for a view: it sets the `settings_line`, and calls `hide`. ``whole``: for work on every row."""
    st.session_state[_LINE] = _in_words(space, idle, whole)
    hide(idle)


def hide(idle: Collection[str]) -> None:
    """Hide the controls of these keys of ``SETTINGS``, and put the `settings_line` where browser scripts find it."""
    controls = ", ".join(f".slider:has(#slider-{key}), .st-key-{key}" for key in idle)
    if {"k", "split", "weights"} <= set(idle):
        controls += ', [data-testid="stLayoutWrapper"]:has(> [data-testid="stExpander"] .st-key-k)'
    style = f'<style>[data-testid="stSidebar"] :is({controls}) {{ display: none; }}</style>'
    st.sidebar.html(f'<p id="settings-line" hidden>{escape(settings_line())}</p>{style}')


def forget() -> None:
    st.session_state[_LINE] = ""


def settings_line() -> str:
    """The data and the settings that act on this run's view, in plain text."""
    return st.session_state.get(_LINE, "")


def _in_words(space: Workspace, idle: Collection[str], whole: bool) -> str:
    settings, parts = space.settings, []
    if "share" not in idle:
        parts.append(noise_title(*noise_columns(settings.noise)))
    elif "size" not in idle:
        parts.append(f"noise of size {settings.size:g}")
    values = asdict(space.parameters) | {"k": settings.n_neighbors}
    parts += [f"{SETTINGS[key].symbol}={value:.4g}" for key, value in values.items() if key not in idle]
    shown = settings.described()
    titles = [SETTINGS[key].title for key in ("solver", "weights", "split", "seed") if key not in idle]
    parts += [f"{title.lower()}: {shown[title]}" for title in titles]
    if space.origin.unknown_as_absent:
        parts.append("unknown labels as absent")
    return describe(space, noise=False, whole=whole) + (f" Settings: {'; '.join(parts)}." if parts else "")
