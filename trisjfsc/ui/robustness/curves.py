"""Each method's accuracy, and each selector's selection, against each kind of noise."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from trisjfsc.evaluation.comparison import NO_NOISE
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.registry import PREDICTORS
from trisjfsc.evaluation.robustness import curve_noises, curve_points
from trisjfsc.evaluation.selections import PARTS, PLANTED, SURVIVAL, measure_key
from trisjfsc.figures.paper.files import with_settings
from trisjfsc.figures.plots.curves import robustness_figure
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import chart, metric_reading
from trisjfsc.ui.finished_points import finished_points
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.methods import PartialComparison, compare_methods, export_button, rows_behind, stamped
from trisjfsc.ui.workspace import Workspace

SELECTION_CHARTS = {  # the title of each, and what a selection is set beside
    SURVIVAL: ("How much of the clean selection survives", "the same method's without noise"),
    PLANTED: ("What is found of the planted features", "the planted features"),
}
COLLAPSE = "Crosses mark those points: a flat line there is no resistance to noise."
TUNE_AGAIN = "What suits clean rows can be too sparse for noisy ones, which “Tune again at each noise level” avoids."


def draw_curves(
    space: Workspace, methods: Sequence[str], kinds: Sequence[str], seeds: range, metric: str, tune: bool, best: int
) -> None:
    settings = space.settings
    noises = curve_noises(kinds, settings.noise.size)
    design = Design(seeds, noises, split=settings.split, subset=shown_subset(), best=best)
    filters = [name for name in methods if name not in PREDICTORS]
    filtering = f" After {' and '.join(filters)}, ML-kNN predicts from the features kept." if filters else ""

    def show(so_far: PartialComparison) -> None:
        runs = finished_points(so_far.comparison.runs, ["method", "noise", "share"], len(seeds))
        so_far.warn_of_collapse(COLLAPSE if tune else f"{COLLAPSE} {TUNE_AGAIN}")
        if runs.empty:
            return
        points, measures = curve_points(runs, kinds), so_far.comparison.selection_measures

        def numbers() -> pd.DataFrame:
            return stamped(with_settings(runs, so_far.comparison), space)

        if rows := rows_behind(runs, metric, design.subset):
            st.markdown(_answer(runs, settings.noise.kind, metric, best))
            chart(
                robustness_figure(points, {metric: METRICS[metric].title}, kinds),
                f"{metric_reading(metric)} A method resists the noise if its line starts well and stays so. Lines "
                f"are means over the splits, each on {rows}, and bands are one standard deviation. "
                f"{so_far.settings}{filtering}",
                numbers,
                so_far.key,
                f"{METRICS[metric].title} against noise",
            )
        for reference, (title, beside) in SELECTION_CHARTS.items():
            parts = {
                key: _part_title(part, best) for part in PARTS if (key := measure_key(reference, part)) in measures
            }
            if parts:
                st.markdown(f"**{title}**")
                chart(
                    robustness_figure(points, parts, kinds),
                    f"Each selection beside {beside}, as agreement beyond chance (Cohen's kappa): 1 is the same "
                    "selection, and 0 is what a random one of its size would share. Losing a feature and adding one "
                    "both lower it. Only TriS-JFSC tells shared features from specific cells. A line is missing "
                    "where the selection to compare with is nothing or everything.",
                    numbers,
                    f"{so_far.key}_{reference}",
                    title,
                )
        if so_far.finished:
            export_button(so_far.comparison, [metric, *measures], "robustness")

    compare_methods("robustness", space, methods, design, tune, show, selections=True)


def _part_title(part: str, best: int) -> str:
    return f"Best {best} features" if part == "features" else PARTS[part].capitalize()


def _answer(runs: pd.DataFrame, kind: str, metric: str, best: int) -> str:
    """The first method, from no noise to the most of this kind."""
    method = runs["method"].iloc[0]
    own = runs[(runs["method"] == method) & runs["noise"].isin([NO_NOISE, kind])]
    keys = {measure_key(SURVIVAL, part): _part_title(part, best).lower() for part in PARTS}
    means = own.reindex(columns=["share", metric, *keys]).groupby("share").mean()
    if len(means) < 2 or means.index[0]:
        return ""
    clean, noisy = means.iloc[0], means.iloc[-1]
    kept = ", ".join(f"{noisy[key]:z.2f} for its {words}" for key, words in keys.items() if pd.notna(noisy[key]))
    return (
        f"**With {NOISE_KINDS[kind].title.lower()} in {means.index[-1]:.0%} of the rows, {method} goes from "
        f"{clean[metric]:.3f} to {noisy[metric]:.3f}** ({METRICS[metric].title})."
        + (f" What survives of its selection, from 0 (chance) to 1 (all): {kept}." if kept else "")
    )
