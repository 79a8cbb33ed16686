"""The sidebar's controls for noise, parameters and solver."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS, Settings
from trisjfsc.figures.theme import TERMS
from trisjfsc.model import Parameters
from trisjfsc.ui.link import linked, sidebar_values
from trisjfsc.ui.link_table import DEFAULTS, OPTIONS, parsed
from trisjfsc.ui.live.components import draw_sliders, mount, slider

TERM_OF = {"mu1": "shared", "mu2": "specific", "lambda1": "fidelity", "lambda2": "graph"}
LIVE_SLIDERS = {key: SETTINGS[key].options for key in ("share", "size", *PARAMETERS)}


def live_controls(n_labels: int) -> None:
    """The noise and the four parameters."""
    _selectbox("noise")
    for key in LIVE_SLIDERS:
        _linked(key)
    st.session_state["live_sliders"] = sliders = _live_sliders(n_labels)
    draw_sliders("sidebar", sliders)


def docked_slider() -> None:
    """For a page that follows the sliders: on a phone, one of them stays in view."""
    mount("dock", "dock", {"sliders": st.session_state["live_sliders"]}, LIVE_SLIDERS)


def _live_sliders(n_labels: int) -> list[dict[str, Any]]:
    settings = Settings.from_keys(sidebar_values())
    looks: dict[str, dict[str, Any]] = {key: {"colour": TERMS[term].colour} for key, term in TERM_OF.items()}
    looks["share"] = {"narrow": True}
    looks["size"] = {"narrow": True, "disabled": not NOISE_KINDS[settings.noise_kind].sized}
    looks["mu2"]["note"] = _band(settings.parameters, n_labels)
    return [
        slider(
            each.key, each.title, each.options, list(map(each.shown, each.options)), help=each.help, **looks[each.key]
        )
        for each in map(SETTINGS.__getitem__, LIVE_SLIDERS)
    ]


def run_controls(splits: list[str], *, is_rare: bool) -> None:
    """The row weights are in plain sight where labels are rare."""
    if is_rare:
        _selectbox("weights")
    seed = SETTINGS["seed"]
    left, right = st.columns([2, 5])
    left.number_input(seed.title, seed.options[0], seed.options[-1], key=_linked("seed"), help=seed.help)
    with right:
        _selectbox("solver")
    with st.expander("Advanced"):
        k = SETTINGS["k"]
        st.slider(k.title, k.options[0], k.options[-1], key=_linked("k"), help=k.help)
        _selectbox("split", splits)
        if not is_rare:
            _selectbox("weights")


def unknown_label_control(data: Dataset) -> None:
    if count := np.isnan(data.Y).sum():
        st.radio(
            f"{count:,} unknown labels",
            OPTIONS["unknown"],
            format_func={"keep": "Leave out", "absent": "Treat as absent"}.__getitem__,
            key=_linked("unknown"),
            horizontal=True,
            help="Only the certified solver and AutoTriSJFSC can leave unknown labels out of a fit.",
        )


def _band(parameters: Parameters, n_labels: int) -> str:
    low, high = parameters.band(n_labels)
    return f"Both heatmaps can fill for {low:g} < μ₁ < {high:.3g}." if low < high else ""


def _linked(key: str) -> str:
    """Until there is data to suit, a parameter shows the step that is nearest to its default."""
    default = parsed(str(DEFAULTS[key]), OPTIONS[key]) if key in PARAMETERS else DEFAULTS[key]
    return linked(key, OPTIONS[key], default)


def _selectbox(key: str, options: Sequence[Any] | None = None) -> Any:
    setting = SETTINGS[key]
    return st.selectbox(
        setting.title, options or setting.options, format_func=setting.shown, key=_linked(key), help=setting.help
    )
