"""The sidebar's settings and the page's own controls, in the page address.

Streamlit's own binding leaves defaults out of the address, though ours depend on the data, and writes a control's
display text. So the address is read once, on arrival, and written whole after each run.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from urllib.parse import urlencode

import streamlit as st

from trisjfsc.data import PAPER_SETS, DataError, Edits
from trisjfsc.data.migrations import migrated_query, stable_text
from trisjfsc.evaluation.settings import SETTINGS

UPLOAD, DRAWN = "upload", "playground"
_DATA_OPTIONS = {"data": ["demo", "digits", "regions", *PAPER_SETS, UPLOAD, DRAWN], "unknown": ["keep", "absent"]}
# The sidebar's keys and values stand in users' links, so they must keep their meaning.
OPTIONS: dict[str, Sequence[Any]] = _DATA_OPTIONS | {key: setting.options for key, setting in SETTINGS.items()}
DEFAULTS = {key: options[0] for key, options in _DATA_OPTIONS.items()} | {
    key: setting.default for key, setting in SETTINGS.items()
}
CHOICES_VERSION = "1"  # an upload's key "choices" holds this, a colon, and the arguments of `load` as JSON
MAX_SCHEMA = 1500  # characters. A longer one is left out of a link, and proposed again from the choices.
_ORIGIN_KEYS = ("file", "choices", "schema", "points")
TOGGLE = {False: "false", True: "true"}

Query: TypeAlias = dict[str, list[str]]
Options: TypeAlias = Sequence[Any] | Mapping[Any, str]  # a mapping gives each value's text in a link


@dataclass
class _PageControls:
    """One visitor's controls of the pages."""

    unread: Query  # what a link asked of controls that have not been drawn yet
    page: str | None = None
    values: dict[tuple[str | None, str], Any] = field(default_factory=dict)  # by page and key
    wordings: dict[str, str] = field(default_factory=dict)  # of the values that the browser shows, by key
    drawn: Query = field(default_factory=dict)  # in this run; with no text where a control is at its default


def enter_page(page: str) -> None:
    """Call before a page runs. Two pages may use one key, each for a control of its own."""
    controls = _controls()
    if controls.page not in (None, page):
        for key in controls.drawn:
            st.session_state.pop(key, None)
        controls.drawn = {}
        # After a reload, Back leads to a page of which only its address knows.
        unknown = {key: texts for key, texts in _page_query().items() if (page, key) not in controls.values}
        controls.unread = unknown | controls.unread
    controls.drawn |= controls.unread
    write_address()  # the page may take long, and the sidebar's part is known already
    controls.page, controls.drawn = page, {}


def linked(key: str, options: Options, default: Any, worded: Callable[[Any], str] | None = None) -> str:
    """Tie the control with this key to the address, and return the key. Call it before the control is drawn.

    The control starts as the link says, survives a visit to another page, and falls back to ``default`` while
    its value is not among the ``options``, as after a change of data. A list as default means several values.
    ``worded`` is the control's ``format_func``, if the data can change what that gives for one value.
    """
    state, controls = st.session_state, _controls()
    several, place = isinstance(default, list), (controls.page, key)
    value = state.get(key, controls.values.get(place, default))
    if texts := controls.unread.get(key):
        found = [each for text in texts if (each := parsed(stable_text(key, text), options)) is not None]
        value = list(dict.fromkeys(found)) if several else found[-1] if found else value
        if "awaited" not in state:  # else it is meant for an upload that has yet to come
            del controls.unread[key]
    value = [each for each in value if each in options] if several else value if value in options else default
    # The browser shows the new wording of a value only if that is set again.
    wording = worded(value) if worded else ""
    if key not in state or state[key] != value or controls.wordings.get(key, wording) != wording:
        state[key] = value
    controls.wordings[key] = wording
    texts = [spelled(each, options) for each in (value if several else [value])] or [""]
    controls.values[place], controls.drawn[key] = value, [] if value == default else texts
    return key


def linked_text(key: str) -> str:
    """A text that the page keeps in the address under this key, with no control; "" if there is none."""
    controls = _controls()
    if key in controls.unread:
        st.session_state[key] = controls.unread.pop(key)[-1]
    text = st.session_state.get(key, controls.values.get((controls.page, key), ""))
    st.session_state[key] = controls.values[controls.page, key] = text
    controls.drawn[key] = [text] if text else []
    return text


def ask_of_page(**texts: str) -> None:
    """Set controls of the page that is drawn next, as a link would."""
    _controls().unread |= {key: [text] for key, text in texts.items()}


def swap_controls(page: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Give a page's controls these values, and the others their defaults. Returns what they held."""
    controls = _controls()
    held = {key: controls.values.pop((at, key)) for at, key in list(controls.values) if at == page}
    controls.values |= {(page, key): value for key, value in values.items()}
    if controls.page == page:
        for key in held:
            st.session_state.pop(key, None)
    return held


def unread(key: str) -> list[str]:
    """What the link says of a control that has not been drawn yet, in its stable spelling."""
    return [stable_text(key, text) for text in _controls().unread.get(key, [])]


def read_settings(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The sidebar's values in a query, and a note for each that could not be taken as written."""
    values, notes = {}, []
    for key in OPTIONS.keys() & query.keys():
        text = query[key]
        value = parsed(text, OPTIONS[key])
        if value is None:
            notes.append(f"The link's {key}={text} is not a possible setting, and was left out.")
            continue
        values[key] = value
        if _is_number(value) and value != _number(text):
            notes.append(f"The link's {key}={text} lies between the steps of its control; {value:g} is used.")
    return values, sorted(notes)


def read_choices(query: Query) -> Edits:
    """The edits to the schema of a link's files. Raises DataError."""
    if not (texts := migrated_query(query).get("choices")):
        return Edits()
    version, _, text = texts[-1].partition(":")
    if version != CHOICES_VERSION:
        raise DataError("they are damaged, or were written by a newer version of this app.")
    return Edits.from_json(text)


def query_text() -> str:
    """The query of a link to this view, as far as it is drawn."""
    return urlencode(_query(), doseq=True)


def write_address() -> None:
    """Call once the controls are drawn. A link to an upload stays as it is until the files have come."""
    wanted = _query()
    if "awaited" not in st.session_state and wanted != _address():
        st.query_params.from_dict(wanted)


def parsed(text: str, options: Options) -> Any:
    """The option that a link's text stands for, or the nearest one if they are numbers; else None."""
    if isinstance(options, range) or (not isinstance(options, Mapping) and all(map(_is_number, options))):
        with suppress(ValueError, IndexError):
            number = _number(text)
            if options[0] <= number <= options[-1]:
                return round(number) if isinstance(options, range) else min(options, key=lambda o: abs(o - number))
        return None
    by_text = {spelled(value, options): value for value in options}
    return by_text.get(text, by_text.get(text.lower()))


def spelled(value: object, options: Options = ()) -> str:
    """A value as it stands in a link."""
    if isinstance(options, Mapping):
        return options[value]
    return f"{value:g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)


def _query() -> Query:
    origin = st.session_state["workspace"].origin
    sidebar = {key: [spelled(st.session_state[key])] for key in OPTIONS}
    schema, of_data = origin.schema, {"file": list(origin.files), "points": [origin.points] if origin.points else []}
    if schema and schema.edits != Edits():
        of_data["choices"] = [f"{CHOICES_VERSION}:{schema.edits.to_json()}"]
    if schema and len(schema.packed) <= MAX_SCHEMA:
        of_data["schema"] = [schema.packed]
    query = sidebar | of_data | _controls().drawn
    return {key: texts for key, texts in query.items() if texts}


def _address() -> Query:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def _page_query() -> Query:
    """The address without the sidebar's part."""
    return {key: texts for key, texts in _address().items() if key not in (*OPTIONS, *_ORIGIN_KEYS)}


def _controls() -> _PageControls:
    if "page_controls" not in st.session_state:
        st.session_state["page_controls"] = _PageControls(_page_query())
    return st.session_state["page_controls"]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _number(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
