"""Any registered method, fitted and scored on a workspace's trial."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from trisjfsc.evaluation.measurement import Measurement, fit_and_measure, tuned
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import Subset
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.progress import allow_stop
from trisjfsc.ui.workspace import Workspace


def estimator_for(space: Workspace, name: str) -> MultiLabelEstimator:
    """The method, with the sidebar's parameters if it follows them."""
    return METHODS[name].build(space.settings.seed, **_arguments(space, name))


def method_key(space: Workspace, name: str, tune: bool = False) -> Hashable:
    # A search replaces the sliders' values.
    stage = (Stage.SEARCH if tune else Stage.SOLVE) if METHODS[name].follows_sliders else Stage.TRIAL
    return "measurement", name, tune, space.key(stage)


def measure_method(space: Workspace, name: str, tune: bool = False) -> Measurement:
    estimator = estimator_for(space, name)
    if tune:
        estimator = tuned(estimator, space.trial, lambda _: allow_stop())
    return fit_and_measure(estimator, space.trial)


def subset_choice() -> None:
    st.toggle(
        "Show test rows",
        key=linked("test_rows", TOGGLE, False),
        help="The held-out rows are halved. Tune on the validation half, and look at the test half last.",
    )


def shown_subset() -> Subset:
    return "test" if st.session_state.get("test_rows") else "validation"


def unknown_label_notice(space: Workspace, names: Sequence[str]) -> None:
    """Say which methods are given unknown labels as absent ones, if there are any."""
    unable = [name for name in names if not estimator_for(space, name).accepts_unknown_labels]
    if unable and (space.settings.noise.kind == "hide" or np.isnan(space.data.Y).any()):
        st.info(f"{', '.join(unable)} cannot leave unknown labels out, and will take them as absent.")


def warn_of_test_rows() -> None:
    if shown_subset() == "test":
        st.warning("These are test scores. If you choose settings by them, they are no longer a fair estimate.")


def _arguments(space: Workspace, name: str) -> dict[str, Any]:
    return space.settings.estimator_arguments() if METHODS[name].follows_sliders else {}
