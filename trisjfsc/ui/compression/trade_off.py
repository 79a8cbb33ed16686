"""Accuracy and training time against the number of codes, beside no compression."""

import pandas as pd
import streamlit as st

from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.compression import (
    COMPRESSORS,
    NEAR_ENOUGH,
    UNCOMPRESSED,
    CompressionFit,
    Recipe,
    compression_comparison,
    curve_fits,
    enough_codes,
)
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.measurement import Measurement, measure
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import HALVES, Subset
from trisjfsc.figures.plots.compression import off_scale, trade_off_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import chart
from trisjfsc.ui.methods import export_button, rows_behind, stamped, with_source
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.workspace import Workspace

METHODS_READING = (
    "**PLST** takes as codes the directions in which the labels vary most, and **CPLST** those that the features "
    "predict best. **RLC** is CPLST with less say for outlying rows. **Compressed sensing** mixes the labels at random."
)


def draw_trade_off(space: Workspace, codes: int, recipe: Recipe, metric: str, subset: Subset) -> None:
    settings, n_labels, title = space.settings, len(space.data.label_names), METRICS[metric].title
    fits = curve_fits(n_labels, codes)
    design = Design([settings.seed], [settings.noise.canonical()], split=settings.split, subset=subset)

    def draw(results: dict[CompressionFit, Measurement], key: str) -> None:
        comparison = with_source(compression_comparison(results, recipe, design, space.data), space)
        runs, finished = comparison.runs, len(results) == len(fits)
        if not (rows := rows_behind(runs, metric, subset)):
            return
        enough = _enough_sentence(runs, n_labels, metric) if finished else ""
        st.markdown(enough + _chosen_sentence(runs, codes, n_labels, metric))
        accuracy, speed = st.columns(2, gap="medium")
        cut_off = " Compressed sensing is far worse, and runs off the scale." if off_scale(runs, metric) else ""
        with accuracy:
            chart(
                trade_off_figure(runs, metric, f"{title}, {subset} rows", codes),
                f"{'Higher' if METRICS[metric].higher_is_better else 'Lower'} is better. A curve can pass the grey "
                f"line, as few codes also leave out noise. One split and {rows}: change the seed before you trust a "
                f"small gap.{cut_off}",
                lambda: stamped(runs, space),
                f"{key}_accuracy",
            )
        with speed:
            chart(
                trade_off_figure(runs, "seconds", "Training, CPU seconds", codes).update_yaxes(rangemode="tozero"),
                "The time to find the codes and to fit the regressor. Below the grey line, compression saves "
                "time. Expect that with many labels, and a fit for each target.",
                lambda: stamped(runs, space),
                f"{key}_time",
            )
        st.caption(METHODS_READING)
        if finished:
            export_button(comparison, metric, "compression")

    work_through(
        "compression",
        fits,
        lambda fit: ("compression", space.key(Stage.TRIAL), fit, *recipe.arguments(fit.method).values()),
        lambda fit: measure(recipe.contender(fit), space.trial, (), HALVES),
        draw,
    )


def _chosen_sentence(runs: pd.DataFrame, codes: int, n_labels: int, metric: str) -> str:
    chosen = runs[runs["top"] == codes].set_index("method")
    if UNCOMPRESSED not in chosen.index:
        return ""
    compressed, full = chosen.loc["RLC"], chosen.loc[UNCOMPRESSED]
    return (
        f"**With {counted(codes, 'code')}, RLC has {METRICS[metric].title.lower()} {compressed[metric]:.3f}** "
        f"and trains in {compressed['seconds']:.2g} s. "
        f"All {n_labels:,} labels give {full[metric]:.3f} in {full['seconds']:.2g} s."
    )


def _enough_sentence(runs: pd.DataFrame, n_labels: int, metric: str) -> str:
    fewest = {method: enough_codes(runs, method, metric) for method in COMPRESSORS}
    if all(count in (None, n_labels) for count in fewest.values()):
        return (
            f"**These labels do not compress.** No number of codes tried below {n_labels:,} comes within "
            f"{NEAR_ENOUGH:.0%} of the best score. Labels compress when they go together, as the digits' do.\n\n"
        )
    listed = ", ".join(f"{count} for {method}" for method, count in fewest.items() if count)
    lacking = [method for method, count in fewest.items() if not count]
    none = f" None suffices for {', '.join(lacking)}." if lacking else ""
    return (
        f"**Codes that suffice: {listed}.** That is the fewest tried that come within {NEAR_ENOUGH:.0%} of the "
        f"method's best score, or of no compression if that is better.{none}\n\n"
    )
