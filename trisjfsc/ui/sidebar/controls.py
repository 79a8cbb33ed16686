"""The sidebar's controls for noise, parameters and solver. Their values live in the session state."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.evaluation.noise import NOISE_KINDS, Noise
from trisjfsc.evaluation.settings import SOLVERS, Settings
from trisjfsc.figures.theme import TERMS
from trisjfsc.model import Parameters
from trisjfsc.tuning.splits import SPLITS
from trisjfsc.ui.link import OPTIONS


@dataclass(frozen=True)
class Slider:
    title: str
    term: str
    help: str


SLIDERS = {
    "mu1": Slider(
        "Shared feature sparsity μ₁",
        "shared",
        "The price of a feature that serves all labels (a row of W). Raise it to keep fewer.",
    ),
    "mu2": Slider(
        "Specific feature sparsity μ₂",
        "specific",
        "The price of a feature that serves one label (a cell of M). Raise it to keep fewer.",
    ),
    "lambda1": Slider(
        "Trust in given labels λ₁",
        "fidelity",
        "The price of moving the enhanced labels Ŷ away from the given ones. Below 1, the model overrules them.",
    ),
    "lambda2": Slider(
        "Neighbour agreement λ₂",
        "graph",
        "The price of neighbouring rows having different enhanced labels. Near λ₁, all rows end up alike.",
    ),
}


def current_settings() -> Settings:
    state = st.session_state
    return Settings(
        parameters=Parameters(**{key: state[key] for key in SLIDERS}),
        noise=Noise(state["noise"], state["share"], state["size"]),
        seed=state["seed"],
        solver=state["solver"],
        n_neighbors=state["k"],
        split=state["split"],
    )


def noise_controls() -> None:
    kind = st.selectbox(
        "Noise in the training rows",
        OPTIONS["noise"],
        format_func=lambda key: NOISE_KINDS[key].title,
        key="noise",
        help="\n\n".join(f"**{kind.title}**: {kind.meaning}." for kind in NOISE_KINDS.values()),
    )
    share, size = st.columns([4, 3], gap="medium")
    share.select_slider(
        "Noisy rows",
        OPTIONS["share"],
        format_func="{:.0%}".format,
        key="share",
        help="The share of training rows that get the noise. Held-out rows stay clean.",
    )
    size.select_slider(
        "Noise size",
        OPTIONS["size"],
        format_func="{:g}".format,
        key="size",
        disabled=not NOISE_KINDS[kind].sized,
        help="The standard deviation added to features that run from 0 to 1, or the chance that a label is hit.",
    )


def parameter_controls(n_labels: int) -> None:
    st.html(f"<style>{''.join(_coloured(key, TERMS[slider.term].colour) for key, slider in SLIDERS.items())}</style>")
    for key, slider in SLIDERS.items():
        st.select_slider(slider.title, OPTIONS[key], format_func="{:g}".format, key=key, help=slider.help)
        if key == "mu2":
            _band(st.session_state["mu1"], st.session_state["mu2"], n_labels)


def splits_for(data: Dataset, *, sampled: bool) -> list[str]:
    return [split for split in SPLITS if split != "file" or (len(data.part_sizes) > 1 and not sampled)]


def run_controls(splits: list[str]) -> None:
    seed, solver = st.columns([2, 5])
    seed.number_input(
        "Seed",
        0,
        OPTIONS["seed"][-1],
        key="seed",
        help="Draws the split into training and held-out rows, and the noise.",
    )
    solver.selectbox(
        "Solver",
        OPTIONS["solver"],
        format_func=SOLVERS.__getitem__,
        key="solver",
        help="The certified solver proves how close it is to the optimum. The paper's can stop short of it.",
    )
    with st.expander("Advanced"):
        st.slider(
            "Neighbours a row k",
            1,
            OPTIONS["k"][-1],
            key="k",
            help="Each row is joined to its k nearest rows.",
        )
        st.selectbox(
            "Split",
            splits,
            format_func=SPLITS.__getitem__,
            key="split",
            help="Two thirds of the rows train the model. Stratifying gives both parts their share of each label.",
        )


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
