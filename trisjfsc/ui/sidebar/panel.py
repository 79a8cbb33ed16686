"""The sidebar: data, noise and parameters, chosen once for every page."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from trisjfsc.data import DataError, Dataset, Schema
from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.settings import PARAMETERS, Settings
from trisjfsc.model.rare_labels import needs_weights
from trisjfsc.ui import cache
from trisjfsc.ui.data.messages import upload_messages
from trisjfsc.ui.elements import literal
from trisjfsc.ui.link import DEFAULTS, DRAWN, UPLOAD, read_choices, read_settings
from trisjfsc.ui.sidebar import controls
from trisjfsc.ui.sidebar.data_choice import choose_data, credit
from trisjfsc.ui.sidebar.upload import visitors_upload
from trisjfsc.ui.workspace import Workspace

SUITED = (*PARAMETERS, "weights")  # to each data set


def move_controls(**values: Any) -> None:
    """Set controls, by their keys in `link.OPTIONS`, on the next run. They win over suggested values."""
    st.session_state["moves"] = values


def draw_sidebar() -> None:
    """Draw the controls, and leave the `Workspace` that they describe for the page."""
    state = st.session_state
    messages = st.container()
    if "suggested_for" not in state:
        _arrive()
    # st.switch_page clears the widgets, so what they held is put back.
    state.update({key: value for key, value in state.get("sidebar_values", {}).items() if key not in state})
    moves = state.get("moves", {})
    state.update(moves)
    with st.sidebar:
        data = choose_data(messages)
        moves = moves | _link_to_upload()
        state.update({key: value for key, value in moves.items() if key != "data"})
        controls.unknown_label_control(data)
        space = _workspace(data)
        splits = controls.splits_for(data, sampled=space.is_sampled)
        if state["split"] not in splits:
            state["split"] = DEFAULTS["split"]
        if state.get("suggested_for") != data.fingerprint:
            _suggest(_workspace(data), moves, state.get("tuned_for", {}).get(data.fingerprint))
        state.update(suggested_for=data.fingerprint, moves={})
        controls.live_controls(data.Y.shape[1])
        controls.run_controls(
            splits, is_rare=cache.get_or_compute(("rare", data.fingerprint), lambda: needs_weights(data.Y))
        )
        st.button("Reset", icon=":material/restart_alt:", on_click=_reset, help="Start again on this data.")
        credit(data)
    state.setdefault("tuned_for", {})[data.fingerprint] = {key: state[key] for key in SUITED}
    state.update(workspace=_workspace(data), sidebar_values={key: state[key] for key in DEFAULTS})
    with messages:
        _messages()
        upload_messages(visitors_upload(), is_shown=state["data"] == UPLOAD)


def _arrive() -> None:
    values, notes = read_settings(st.query_params)
    st.session_state.update(DEFAULTS, link_notes=notes, suggested_for=None)
    if values.get("data") == DRAWN:
        st.session_state["points"] = st.query_params.get("points", "")
    if values.get("data") == UPLOAD:
        awaited: dict[str, Any] = {"file": st.query_params.get_all("file"), "values": values}
        try:
            query = {key: st.query_params.get_all(key) for key in st.query_params}
            awaited["choices"] = read_choices(query)
            awaited["schema"] = Schema.unpacked(query["schema"][-1]) if query.get("schema") else None
        except DataError as error:
            notes.append(
                f"The link's {'schema was' if 'choices' in awaited else 'choices were'} left out: {error.text}"
            )
        st.session_state["awaited"] = awaited
    else:
        move_controls(**values)


def _link_to_upload() -> dict[str, Any]:
    """The settings of a link to uploaded files, once all of those have come."""
    state = st.session_state
    awaited = state.get("awaited")
    if awaited is None or state["data"] == DEFAULTS["data"]:
        return {}
    arrived = set(_origin().files)
    if not arrived or not arrived < set(awaited["file"]):
        del state["awaited"]
    return awaited["values"] if arrived & set(awaited["file"]) else {}


def _messages() -> None:
    for note in st.session_state.pop("link_notes", []):
        st.warning(literal(note), icon=":material/link:")
    if awaited := st.session_state.get("awaited"):
        files = literal(" and ".join(awaited["file"]) or "an uploaded file")
        st.info(
            f"This link was made with {files}. Upload the same, and the link's settings come back.",
            icon=":material/upload:",
        )


def _origin() -> Origin:
    state = st.session_state
    origin, in_use = Origin(state["data"]), visitors_upload().in_use
    if state["data"] == UPLOAD and in_use and in_use.data:
        origin = Origin(UPLOAD, in_use.names, in_use.data.schema)
    if state["data"] == DRAWN:
        origin = Origin(DRAWN, points=state["points"])
    return replace(origin, unknown_as_absent=state["unknown"] == "absent")


def _workspace(data: Dataset) -> Workspace:
    origin = _origin()
    if origin.unknown_as_absent:
        data = cache.get_or_compute(("absent", data.fingerprint, origin.files), data.with_unknown_as_absent)
    return Workspace(data, Settings.from_keys(st.session_state), origin)


def _suggest(space: Workspace, keep: dict[str, Any], tuned: dict[str, Any] | None) -> None:
    """Move the parameter sliders, but for those in ``keep``, to where they last were on this data, or else suit it."""
    if keep.keys() >= set(PARAMETERS):
        st.session_state["weights"] = keep.get("weights", DEFAULTS["weights"])  # links of release 0.1 have none
        return
    # Data that cannot be fitted can still be inspected; the pages that fit it give the reason.
    with suppress(DataError), st.spinner("Choosing starting values…"):
        values = tuned or space.suggested(keep.get("weights")).settings.by_key()
        st.session_state.update({key: values[key] for key in SUITED if key not in keep})


def _reset() -> None:
    staying = {"data", *SUITED}
    move_controls(**{key: value for key, value in DEFAULTS.items() if key not in staying})
    st.session_state["tuned_for"].pop(st.session_state["suggested_for"], None)
    st.session_state["suggested_for"] = None
