"""The view's state, which is the page's address. Controls show it and change it, and hold nothing of their own.

The browser owns the history (assets/scripts/address.js). It numbers each arrival at an address: by a link, Back,
Forward, a change of page or a new connection. The server then reads the address afresh, and writes each change back
under that number, so a late answer never reaches another entry. Streamlit's own binding of widgets will not do: it
leaves defaults out of the address, though ours depend on the data, and writes a control's display text.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, NoReturn, TypeAlias
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.state import get_session_state

from trisjfsc.data.migrations import migrated_query
from trisjfsc.ui.link_table import (
    DEFAULTS,
    OF_DATA,
    OPTIONS,
    SHARED,
    SUITED,
    Options,
    left_out,
    parsed,
    read_settings,
    spelled,
)

TOGGLE = {False: "false", True: "true"}
# Keys that travel between the browser and the server with the query, and are never shown.
STAMP, NEW_ENTRY, SAME_ENTRY = "_entry", "_open", "_redirect"

Query: TypeAlias = dict[str, list[str]]


@dataclass
class _Control:
    """What the browser shows in a control, once it has had this revision of the address."""

    options: Options
    value: Any
    wording: str
    revision: int
    replaced: Any  # what it showed before the server set it


@dataclass
class _View:
    entry: int
    query: Query
    notes: list[str]  # on what the link asked for in vain
    tell: Callable[[str], object]  # shows a note in this run
    revision: int = 1
    controls: dict[str, _Control] = field(default_factory=dict)
    last_moved: str = ""


def begin_run(tell: Callable[[str], object]) -> None:
    """Take in the address on an arrival, and otherwise what the visitor has done to the controls."""
    state, query = st.session_state, {key: st.query_params.get_all(key) for key in st.query_params}
    stamp = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})", query.get(STAMP, [""])[-1])
    number, revision = map(int, stamp.groups()) if stamp else (0, 0)
    if "address" not in state or number > _view().entry:
        state["address"] = _arrival(number, query, tell)
    view = _view()
    moves = state.pop("moves", {}).get(view.entry, {})
    view.last_moved = next(reversed(moves), view.last_moved)
    # A browser reports every control, also one whose new value is still on its way there. It has the revision a few
    # renders before the value, so the replaced value is a move only if the request has no other cause.
    for key, control in view.controls.items():
        is_shown = number == view.entry and control.revision <= revision
        if is_shown and key in state and state[key] != control.value:
            if state[key] == control.replaced and _changed_widgets() > 1:
                continue
            with suppress(KeyError):  # a value among the options of other data is no move
                control.value, moves[key] = state[key], _texts(state[key], control.options)
    if moves:
        view.notes.clear()
    change(**moves)
    view.tell = tell
    for text in view.notes:
        tell(text)


def linked(key: str, options: Options, default: Any, worded: Callable[[Any], str] | None = None) -> str:
    """Make the control with this key show the address, and return the key. Call it before the control is drawn.

    A value that is not among the ``options``, as after a change of data, gives way to ``default``. A list as default
    means several values. ``worded`` is the control's ``format_func``, if the data can change what that gives.
    """
    state, view = st.session_state, _view()
    value, control = linked_value(key, options, default), view.controls.get(key)
    if key in view.query:
        if control is None and view.entry == 0:
            for text in filter(None, view.query[key]):
                if parsed(text, options) is None:
                    note(left_out(key, text))
        view.query[key] = _texts(value, options) if value != default or key in OPTIONS else []
    wording = worded(value) if worded else ""  # the browser shows a new wording only if the value is set again
    if control is None or (control.value, control.wording) != (value, wording) or state.get(key) != value:
        view.revision += 1
        state[key], control = value, _Control(options, value, wording, view.revision, state.get(key))
    view.controls[key], control.options = control, options
    change()
    return key


def linked_value(key: str, options: Options, default: Any) -> Any:
    """What `linked` would give the control."""
    texts = _view().query.get(key, [])
    found = [value for text in texts if (value := parsed(text, options)) is not None]
    if isinstance(default, list):
        return list(dict.fromkeys(found)) if texts else [each for each in default if each in options]
    return found[-1] if found else default


def linked_texts(key: str) -> list[str]:
    return _view().query.get(key, [])


def linked_text(key: str) -> str:
    """The text under this key; "" if there is none."""
    return "".join(linked_texts(key)[-1:])


def sidebar_values() -> dict[str, Any]:
    return {key: linked_value(key, options, DEFAULTS[key]) for key, options in OPTIONS.items()}


def change(**values: Any) -> None:
    """Write these values into the present entry of the history. None takes a key out."""
    view = _view()
    view.query = _changed(view.query, values)
    _send(view.query)


def open_page(page: str, *, in_place: bool = False, **values: Any) -> NoReturn:
    """Go to a page with the sidebar as it is, but for these values: as a new entry, or ``in_place`` of this one."""
    shared = {key: texts for key, texts in _view().query.items() if key in SHARED}
    _send(_changed(shared, values) | {SAME_ENTRY if in_place else NEW_ENTRY: [page]})
    st.stop()


def take_moves(number: int, values: Mapping[str, Any]) -> None:
    """Sliders that a script released at the entry of this number. For a callback, which comes before `begin_run`."""
    st.session_state.setdefault("moves", {}).setdefault(number, {}).update(values)


def last_moved() -> str:
    """The key of the script's slider that was last released at this entry, or ""."""
    return _view().last_moved


def note(text: str) -> None:
    """Say what a link asked for in vain, until the visitor moves on."""
    view = _view()
    if text not in view.notes:
        view.notes.append(text)
        view.tell(text)


def entry() -> int:
    """The number of the browser's last arrival."""
    return _view().entry


def visit() -> str:
    """Names the server's session, which a restart or a long absence ends."""
    return st.session_state.setdefault("visit", token_hex(4))


def query_text() -> str:
    """The query of a link to this view."""
    return urlencode(_view().query, doseq=True)


def _view() -> _View:
    return st.session_state["address"]


def _changed_widgets() -> int:
    """How many widgets the request changes. Streamlit tells that only to the callbacks of each."""
    state = get_session_state()._state
    return sum(map(state._widget_changed, list(state._new_widget_state)))


def _arrival(number: int, query: Query, tell: Callable[[str], object]) -> _View:
    query = migrated_query(query)
    values, notes = read_settings({key: texts[-1] for key, texts in query.items() if texts})
    values = {key: value for key, value in DEFAULTS.items() if key not in SUITED} | values
    others = {key: texts for key, texts in query.items() if key not in (*OPTIONS, STAMP, NEW_ENTRY, SAME_ENTRY)}
    return _View(number, {key: _texts(value) for key, value in values.items()} | others, notes, tell)


def _changed(query: Query, values: Mapping[str, Any]) -> Query:
    """The shared keys come first."""
    if "data" in values and _texts(values["data"]) != query["data"]:
        values = dict.fromkeys([*OF_DATA, *SUITED]) | dict(values)
    query = {key: [] for key in SHARED} | query | {key: _texts(value) for key, value in values.items()}
    return {key: texts for key, texts in query.items() if texts}


def _texts(value: Any, options: Options = ()) -> list[str]:
    if isinstance(value, list | tuple):
        return [spelled(each, options) for each in value] or [""]
    return [] if value is None else [spelled(value, options)]


def _send(query: Query) -> None:
    view = _view()
    stamped = query | {STAMP: [f"{view.entry}.{view.revision}"]}
    if stamped != {key: st.query_params.get_all(key) for key in st.query_params}:
        st.query_params.from_dict(stamped)
