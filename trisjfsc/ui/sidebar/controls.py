"""The sidebar's controls for noise, parameters and solver. Their values live in the session state."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.figures.theme import TERMS
from trisjfsc.model import Parameters
from trisjfsc.tuning.splits import SPLITS
from trisjfsc.ui.link import OPTIONS

TERM_OF = {"mu1": "shared", "mu2": "specific", "lambda1": "fidelity", "lambda2": "graph"}


def noise_controls() -> None:
    kind = _selectbox("noise")
    for column, key in zip(st.columns([4, 3], gap="medium"), ("share", "size"), strict=True):
        with column:
            _slider(key, disabled=key == "size" and not NOISE_KINDS[kind].sized)


def parameter_controls(n_labels: int) -> None:
    st.html(f"<style>{''.join(_coloured(key, TERMS[term].colour) for key, term in TERM_OF.items())}</style>")
    for key in PARAMETERS:
        _slider(key)
        if key == "mu2":
            _band(st.session_state["mu1"], st.session_state["mu2"], n_labels)


def splits_for(data: Dataset, *, sampled: bool) -> list[str]:
    return [split for split in SPLITS if split != "file" or (len(data.part_sizes) > 1 and not sampled)]


def run_controls(splits: list[str]) -> None:
    seed = SETTINGS["seed"]
    left, right = st.columns([2, 5])
    left.number_input(seed.title, seed.options[0], seed.options[-1], key=seed.key, help=seed.help)
    with right:
        _selectbox("solver")
    with st.expander("Advanced"):
        _slider("k")
        _selectbox("split", splits)


def unknown_label_control(data: Dataset) -> None:
    if count := np.isnan(data.Y).sum():
        st.radio(
            f"{count:,} unknown labels",
            OPTIONS["unknown"],
            format_func={"keep": "Leave out", "absent": "Treat as absent"}.__getitem__,
            key="unknown",
            horizontal=True,
            persist_state="session",
            help="Only the certified solver and AutoTriSJFSC can leave unknown labels out of a fit.",
        )


def _band(mu1: float, mu2: float, n_labels: int) -> None:
    top = Parameters(mu1, mu2).band(n_labels)[1]
    place = "inside" if mu2 < mu1 < top else "below: M is empty" if mu1 <= mu2 else "above: W is empty"
    st.caption(
        f"Band {mu2:g} < μ₁ < {top:.3g}: **{place}**",
        help=f"Both heatmaps can be filled only for μ₂ < μ₁ < √c·μ₂, with c = {n_labels} labels. "
        "Outside this band, one kind of feature is always the cheaper one.",
    )


def _coloured(key: str, colour: str) -> str:
    """CSS that gives a slider the colour of its term."""
    return f".st-key-{key} label p::before {{ content: '● '; color: {colour}; }}"


def _selectbox(key: str, options: Sequence[Any] | None = None) -> Any:
    setting = SETTINGS[key]
    return st.selectbox(
        setting.title, options or setting.options, format_func=setting.shown, key=key, help=setting.help
    )


def _slider(key: str, *, disabled: bool = False) -> None:
    setting = SETTINGS[key]
    st.select_slider(
        setting.title, setting.options, format_func=setting.shown, key=key, help=setting.help, disabled=disabled
    )
