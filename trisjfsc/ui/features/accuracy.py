"""What is lost by keeping only the features that beat the decoys."""

import numpy as np
import streamlit as st

from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.plots.features import kept_figure
from trisjfsc.selection.kept_features import kept_accuracy, loss_sentences
from trisjfsc.ui.elements import chart, literal
from trisjfsc.ui.features.decoy_test import share_choice, training_evidence
from trisjfsc.ui.held_out import shown_subset, subset_choice, warn_of_test_rows
from trisjfsc.ui.progress import computed
from trisjfsc.ui.workspace import Workspace, describe


def draw(space: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        share = share_choice()
        subset_choice()
    st.caption(
        f"{literal(describe(space))} Here the features are chosen on the training rows alone, so there may be "
        "fewer than under Drivers."
    )
    warn_of_test_rows()
    evidence = training_evidence(space)
    if evidence is None:
        return
    subset = shown_subset()
    key = "kept accuracy", space.key(Stage.TRIAL), share, subset
    table = computed(key, "Fitting with each choice of features.", kept_accuracy, space.trial, evidence, share, subset)
    st.markdown("\n".join(f"- {sentence}" for sentence in loss_sentences(table)))
    unknown = " In their fits, an unknown label counts as absent." if np.isnan(space.trial.Y_train).any() else ""
    chart(
        kept_figure(table),
        f"Two simple methods, untuned, on the {subset} rows; further right is better. An AUC says how well a label's "
        f"rows are ranked above the others: 0.5 is chance.{unknown}",
        table,
        "kept",
    )
