"""How well each selecting method's best features predict, and which they are."""

import streamlit as st

from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.registry import MODEL, SELECTORS
from trisjfsc.figures.paper.files import with_settings
from trisjfsc.figures.plots.curves import top_features_figure
from trisjfsc.selection.top_features import AT_RANDOM, kept_counts, ranking_table
from trisjfsc.ui.elements import chart, method_choice, metric_choice, metric_reading, reading
from trisjfsc.ui.finished_points import finished_points
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.methods import PartialComparison, compare_methods, export_button, rows_behind, seeds_choice, stamped
from trisjfsc.ui.workspace import Workspace

PLACES_SHOWN = 10


def draw(space: Workspace) -> None:
    methods_column, metric_column, splits_column = st.columns([4, 2, 1.2])
    with methods_column:
        methods = method_choice([MODEL, "RFS", "Mutual information", "ReliefF"], "selectors", SELECTORS)
    with metric_column:
        metric = metric_choice(space)
    with splits_column:
        seeds = seeds_choice(space)
    settings, top = space.settings, kept_counts(len(space.trial.feature_names))
    design = Design(seeds, [settings.noise.canonical()], top, settings.split, subset=shown_subset())

    def show(so_far: PartialComparison) -> None:
        runs = finished_points(so_far.comparison.runs, ["method"], len(seeds))
        so_far.warn_of_collapse("It selects nothing, so its order is random.")
        if len(runs) and (rows := rows_behind(runs, metric, design.subset)):
            chart(
                top_features_figure(runs, metric),
                "Each method ranks the features, and ML-kNN learns from the best few. A hollow marker lies beyond "
                f"what the method selects: the other places are filled at random. {metric_reading(metric)} Means over "
                f"the splits, each on {rows}. {so_far.settings}",
                lambda: stamped(with_settings(runs, so_far.comparison), space),
                so_far.key,
            )
        _draw_names(so_far, space)
        if so_far.finished:
            export_button(so_far.comparison, [metric], "features-kept")

    compare_methods("kept", space, [*methods, AT_RANDOM], design, False, show)


def _draw_names(so_far: PartialComparison, space: Workspace) -> None:
    rankings = {
        so_far.comparison.titles[fit.method]: measurement.best_features
        for fit, measurement in so_far.measurements.items()
        if fit.seed == space.settings.seed and fit.method != AT_RANDOM
    }
    if len(table := ranking_table(rankings)):
        st.markdown("**Each method's best features**")
        st.dataframe(table.head(PLACES_SHOWN), hide_index=True, height="content", placeholder="–")
        reading(
            "On the first split's training rows. The download has the whole ranking.",
            lambda: stamped(table, space),
            f"{so_far.key}_features",
        )
