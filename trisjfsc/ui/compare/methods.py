"""The table of methods, with the paper's figures beside ours where it has some."""

from itertools import product

import pandas as pd
import streamlit as st

from trisjfsc.data import PAPER_SETS
from trisjfsc.evaluation.comparison import compare, mean_and_spread
from trisjfsc.evaluation.measurement import Measurement
from trisjfsc.evaluation.registry import ABLATIONS, METHODS, MODEL
from trisjfsc.metrics import METRICS
from trisjfsc.reproduction.published import published_scores
from trisjfsc.ui.elements import method_choice, metric_choice, metric_reading, reading, splits_choice
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.methods import measure_method, method_key, shown_subset, unknown_label_notice
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace) -> None:
    methods_column, metric_column, splits_column = st.columns([4, 2, 1.2])
    with methods_column:
        methods = method_choice([MODEL, *ABLATIONS, "BR", "ML-kNN", "Ridge", "AutoTriSJFSC"], "methods")
    with metric_column:
        metric = metric_choice()
    with splits_column:
        seeds = range(space.settings.seed, space.settings.seed + splits_choice())
    tune = st.toggle(
        "Tune each method",
        key=linked("tuned", TOGGLE, False),
        help="Each method searches its settings on each split's training rows. This is fairer, and slower.",
    )
    if not methods:
        st.info("Pick at least one method.")
    unknown_label_notice(space, methods)
    settings = (
        "Each method is tuned on each split's training rows."
        if tune
        else "TriS-JFSC and its ablations (nF: no feature selection; nG: a quadratic graph term) have the sidebar's "
        "parameters, AutoTriSJFSC tunes itself, and the rest have their defaults."
    )

    def show(scores: dict[tuple[int, str], Measurement], key: str) -> None:
        runs = pd.DataFrame(
            {"seed": seed, "method": name, "seconds": result.seconds, **result.metrics[shown_subset()]}
            for (seed, name), result in scores.items()
        )
        table = compare(runs, list(METRICS))
        published, remark = _published(space)
        table = table.merge(published, how="left", on=["method", "metric"])
        st.dataframe(_shown(table[table["metric"] == metric], metric), hide_index=True, placeholder="–")
        reading(
            f"{metric_reading(metric)} Means ± standard deviations on {shown_subset()} rows. {settings} A difference "
            f"is “within noise” unless it exceeds its 95% margin over the paired splits. {remark}",
            table,
            key,
        )

    work_through(
        "table",
        sorted(product(seeds, methods), key=lambda job: METHODS[job[1]].slow),
        lambda job: method_key(space.but(seed=job[0]), job[1], tune),
        lambda job: measure_method(space.but(seed=job[0]), job[1], tune),
        show,
    )


def _published(space: Workspace) -> tuple[pd.DataFrame, str]:
    scores = published_scores()
    own = scores[scores["dataset"] == space.origin.key].drop(columns="dataset")
    if space.origin.key not in PAPER_SETS:
        return own, "Pick one of the paper's sets to see its published figures here."
    birds = " Those of Birds seem to count a twentieth label, “no bird”." * (space.origin.key == "birds")
    return own, f"Published figures are for tuned methods on clean data, over ten splits.{birds}"


def _shown(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    table = table.sort_values("rank", kind="stable")
    reference = table["reference"].iloc[0]
    shown = {
        "Rank": table["rank"],
        "Method": [METHODS[name].title for name in table["method"]],
        METRICS[metric].title: list(map(mean_and_spread, table["mean"], table["std"])),
        f"Against {reference}": [
            "–" if row.method == reference else f"{row.difference:+.3f}  {row.verdict}" for row in table.itertuples()
        ],
        "Margin": table["margin"].where(table["method"] != reference).round(3),
        "Seconds a fit": table["seconds"].round(2),
    }
    if table["published_mean"].notna().any():
        shown["Published"] = list(map(mean_and_spread, table["published_mean"], table["published_std"]))
    return pd.DataFrame(shown)
