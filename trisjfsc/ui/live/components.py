"""Mounting a browser script in the page, and taking in the moves of its sliders."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from trisjfsc.ui.link import entry, take_moves, visit
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.live.routes import SCRIPTS_PATH

# Streamlit takes one script as text. This one hands over to a module of assets/scripts, which can import others.
_LOADER = """export default async component => {
    const module = await import(new URL(component.data.script, document.baseURI).href);
    return module.default(component);
}"""
_component = st.components.v2.component("live", js=_LOADER, isolate_styles=False)


def mount(script: str, key: str, data: Mapping[str, Any], sliders: Mapping[str, Sequence[Any]] | None = None) -> Any:
    """Run the default export of assets/scripts/``script``.js with this data, and return its trigger "action", if any.

    ``sliders`` holds the steps of each slider that it shows or follows. Each must be `linked`; the script gets their
    ``values``, and a release changes the address.
    """
    state, sliders, key = st.session_state, sliders or {}, f"live_{key}"
    shared = {
        "script": f"{SCRIPTS_PATH}/{script}.js",
        "values": {name: state[name] for name in sliders},
        "serial": state.get("move_serial", 0),  # of the last move that these values include
        "entry": entry(),
        "visit": visit(),
    }
    callbacks: dict[str, Any] = {"on_move_change": partial(_take_move, key, sliders), "on_action_change": lambda: None}
    return _component(key=key, data={**data, **shared}, **callbacks).get("action")


def slider(key: str, title: str, options: Sequence[Any], texts: Sequence[str], **look: Any) -> dict[str, Any]:
    """One slider for `draw_sliders`. ``look`` may give its help, colour, note, narrow and disabled."""
    return {"key": key, "title": title, "options": list(options), "texts": list(texts), **look}


def draw_sliders(key: str, sliders: Sequence[Mapping[str, Any]]) -> None:
    """Sliders that tell the page's scripts of every step, and the server of the release."""
    mount("sliders", key, {"sliders": sliders}, {each["key"]: each["options"] for each in sliders})


def _checked_values(given: object, sliders: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """Sliders' values from a browser, as the steps that they are."""
    if not (isinstance(given, dict) and given.keys() <= sliders.keys()):
        raise BadRequestError("The request names a slider that is not there.")
    if not all(type(value) in (int, float, str) and value in sliders[key] for key, value in given.items()):
        raise BadRequestError("A value is no step of its slider.")
    return {key: sliders[key][sliders[key].index(value)] for key, value in given.items()}


def checked_position(given: object, sliders: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """A value from a browser for every slider, in their order."""
    values = _checked_values(given, sliders)
    if values.keys() != sliders.keys():
        raise BadRequestError("The request lacks a slider's value.")
    return {key: values[key] for key in sliders}


def _take_move(key: str, sliders: Mapping[str, Sequence[Any]]) -> None:
    state = st.session_state
    move = state[key].get("move") or {}
    try:
        values, serial, number = _checked_values(move["values"], sliders), int(move["serial"]), int(move["entry"])
    except (BadRequestError, KeyError, OverflowError, TypeError, ValueError):
        return
    take_moves(number, values)
    state["move_serial"] = max(serial, state.get("move_serial", 0))
