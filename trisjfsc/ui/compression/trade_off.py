"""Accuracy and training time against the number of codes, beside no compression."""

import pandas as pd
import streamlit as st

from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.compression import (
    COMPRESSORS,
    ENOUGH,
    UNCOMPRESSED,
    CompressionFit,
    Recipe,
    chance_scores,
    compression_comparison,
    curve_fits,
    enough_codes,
    enough_score,
)
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.measurement import Measurement, measure
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import HALVES, Subset
from trisjfsc.figures.paper.files import with_settings
from trisjfsc.figures.plots.compression import off_scale, trade_off_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import chart
from trisjfsc.ui.methods import export_button, rows_behind, stamped, with_source
from trisjfsc.ui.progress import computed, work_through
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
        answer, level = "", None
        if finished:
            known = "chance", space.key(Stage.TRIAL), recipe.alpha, subset
            guessing, margin = computed(known, "Guessing.", chance_scores, space.trial, recipe, subset).loc[metric]
            enough = enough_score(runs, metric, guessing, margin)
            answer = _enough_sentence(runs, n_labels, metric, guessing, enough)
            level = ("Guessing", guessing) if enough is None else ("Enough", enough)
        st.markdown(answer + _chosen_sentence(runs, codes, n_labels, metric))
        accuracy, speed = st.columns(2, gap="medium")
        cut_off = " Compressed sensing is far worse, and runs off the scale." if off_scale(runs, metric) else ""
        with accuracy:
            chart(
                trade_off_figure(runs, metric, f"{title}, {subset} rows", codes, level),
                f"{'Higher' if METRICS[metric].higher_is_better else 'Lower'} is better. A curve can pass the grey "
                f"line, as few codes also leave out noise. One split and {rows}: change the seed before you trust a "
                f"small gap.{cut_off}",
                lambda: stamped(with_settings(runs, comparison), space),
                f"{key}_accuracy",
            )
        with speed:
            chart(
                trade_off_figure(runs, "seconds", "Training, CPU seconds", codes).update_yaxes(rangemode="tozero"),
                "The time to find the codes and to fit the regressor. Below the grey line, compression saves "
                "time. Expect that with many labels, and a fit for each target.",
                lambda: stamped(with_settings(runs, comparison), space),
                f"{key}_time",
            )
        st.caption(METHODS_READING)
        if finished:
            export_button(comparison, [metric], "compression")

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
        f"**With {counted(codes, 'code')}, RLC has {compressed[metric]:.3f}** ({METRICS[metric].title}) "
        f"and trains in {compressed['seconds']:.2g} s. "
        f"All {n_labels:,} labels give {full[metric]:.3f} in {full['seconds']:.2g} s."
    )


def _enough_sentence(runs: pd.DataFrame, n_labels: int, metric: str, guessing: float, enough: float | None) -> str:
    if enough is None:
        return (
            f"**No fit is clearly better than guessing** ({METRICS[metric].title}: {guessing:.3f}), with or without "
            "compression, on these held-out rows. So this metric cannot say how many codes suffice; another may.\n\n"
        )
    line = f"reach {enough:.3f}, the dashed line: {ENOUGH:.0%} of the way from guessing ({guessing:.3f}) to the best"
    fewest = {method: enough_codes(runs, method, metric, enough) for method in COMPRESSORS}
    if all(count in (None, n_labels) for count in fewest.values()):
        return f"**These labels do not compress.** Of the numbers of codes tried below {n_labels:,}, none {line}.\n\n"
    listed = ", ".join(f"{count} for {method}" for method, count in fewest.items() if count)
    lacking = [method for method, count in fewest.items() if not count]
    none = f" None suffices for {', '.join(lacking)}." if lacking else ""
    return f"**Codes that suffice: {listed}.** They are the fewest tried that {line}.{none}\n\n"
