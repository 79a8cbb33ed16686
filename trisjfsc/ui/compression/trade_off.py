"""Accuracy and training time against the number of codes, beside no compression."""

import streamlit as st

from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.compression import (
    UNCOMPRESSED,
    CompressionFit,
    CompressionResult,
    Recipe,
    curve_fits,
    measure,
    result_table,
)
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import Subset
from trisjfsc.figures.compression import trade_off_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import chart
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.workspace import Workspace


def draw_trade_off(space: Workspace, codes: int, recipe: Recipe, metric: str, subset: Subset) -> None:
    trial = space.trial
    n_labels, title = len(trial.label_names), METRICS[metric].title

    def draw(results: dict[CompressionFit, CompressionResult], key: str) -> None:
        table = result_table(results, subset)
        compressed, full = (
            results.get(CompressionFit("RLC", codes)),
            results.get(CompressionFit(UNCOMPRESSED, n_labels)),
        )
        if compressed and full:
            st.markdown(
                f"**With {counted(codes, 'code')}, RLC has {title.lower()} {compressed.metrics[subset][metric]:.3f}** "
                f"and trains in {compressed.seconds:.2g} s. All {n_labels:,} labels give "
                f"{full.metrics[subset][metric]:.3f} in {full.seconds:.2g} s."
            )
        accuracy, speed = st.columns(2, gap="medium")
        with accuracy:
            chart(
                trade_off_figure(table, metric, f"{title}, {subset} rows", codes),
                f"{'Higher' if METRICS[metric].higher_is_better else 'Lower'} is better. Where a curve meets the "
                f"dashed line, more codes add little. One split and {len(trial.held_out(subset)[1]):,} clean {subset} "
                "rows: change the seed before you trust a small gap.",
                table,
                f"{key}_accuracy",
            )
        with speed:
            chart(
                trade_off_figure(table, "seconds", "Training, CPU seconds", codes).update_yaxes(rangemode="tozero"),
                "The time to find the codes and to fit the regressor. Below the dashed line, compression saves "
                "time. Expect that with many labels, and a fit for each target.",
                table,
                f"{key}_time",
            )

    work_through(
        "compression",
        curve_fits(n_labels, codes),
        lambda fit: ("compression", space.key(Stage.TRIAL), fit, *recipe.arguments(fit.method).values()),
        lambda fit: measure(trial, fit, recipe),
        draw,
    )
