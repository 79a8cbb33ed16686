"""How well each selecting method's best features predict."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.top_features import AT_RANDOM, kept_figure
from trisjfsc.selection.top_features import kept_curve
from trisjfsc.ui.elements import method_choice, metric_choice, metric_reading, plot, reading
from trisjfsc.ui.methods import estimator_for, method_key, shown_subset, unknown_label_notice
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> None:
    methods_column, metric_column = st.columns([5, 2])
    with methods_column:
        offered = [name for name, method in METHODS.items() if method.selects_features]
        methods = method_choice(["TriS-JFSC", "RFS", "SFUS", "JFSC"], "selectors", offered)
    with metric_column:
        metric = metric_choice()
    unknown_label_notice(space, methods)
    trial = space.trial

    def curve(name: str) -> pd.DataFrame:
        if name == AT_RANDOM:
            importances = 1 + np.random.default_rng(trial.seed).random(len(trial.feature_names))
        else:
            estimator = estimator_for(space, name)
            importances = estimator.fit(trial.X_train, trial.training_labels_for(estimator)).feature_importances_
        return pd.DataFrame(kept_curve(trial, importances)).assign(method=name)

    def show(curves: dict[str, pd.DataFrame], key: str) -> None:
        table = pd.concat(curves.values())
        table = table[table["subset"] == shown_subset()]
        plot(kept_figure(table, metric), key)
        reading(
            "Each method ranks the features, and one ridge regression learns from the best few. A curve ends where "
            f"its method selects no more. {metric_reading(metric)} One split, on {shown_subset()} rows. TriS-JFSC has "
            "the sidebar's parameters, and the others their defaults.",
            table,
            key,
        )

    work_through(
        "kept",
        [AT_RANDOM, *methods],
        lambda name: ("kept", space.key(Stage.TRIAL) if name == AT_RANDOM else method_key(space, name)),
        curve,
        show,
    )
