"""Any registered method, fitted and scored on a workspace's trial."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from trisjfsc.experiments.registry import METHODS
from trisjfsc.ui.workspace import Workspace


def method_key(space: Workspace, name: str) -> Hashable:
    return "scores", space.trial_key, name, tuple(_arguments(space, name).items())


def method_scores(space: Workspace, name: str) -> dict[str, float]:
    """Every metric on all held-out rows."""
    trial = space.trial
    estimator = METHODS[name].build(trial.seed, **_arguments(space, name))
    return trial.score(estimator.fit(trial.X_train, trial.training_labels_for(estimator)))


def unknown_label_notice(space: Workspace, names: Sequence[str]) -> None:
    """Say which methods are given unknown labels as absent ones, if there are any."""
    unable = [
        name for name in names if not METHODS[name].build(**_arguments(space, name)).accepts_unknown_labels
    ]
    if unable and (space.settings.noise.kind == "hide" or np.isnan(space.data.Y).any()):
        st.info(f"{', '.join(unable)} cannot leave unknown labels out, and will take them as absent.")


def _arguments(space: Workspace, name: str) -> dict[str, Any]:
    return space.settings.estimator_arguments() if METHODS[name].follows_sliders else {}
