"""How often the sidebar's model selects the same features again, beside how often it selects decoys."""

import pandas as pd
import streamlit as st

from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.plots.features import MOST_BARS, stability_figure
from trisjfsc.selection.stability import (
    DECOY_QUANTILE,
    RESAMPLE_SHARE,
    RESAMPLES,
    Refit,
    selected_on_resample,
    stability_table,
)
from trisjfsc.ui.elements import literal, plot, reading
from trisjfsc.ui.methods import sidebar_model
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import finished_fit
from trisjfsc.ui.workspace import Workspace, describe

PENALTIES = {"shared": "μ₁", "specific": "μ₂"}


def draw(space: Workspace) -> None:
    st.caption(f"{literal(describe(space))} TriS-JFSC at the sidebar's settings, refitted beside shuffled decoys.")
    with st.spinner("Solving…"):
        fit = finished_fit(space)
    trial, estimator = space.trial, sidebar_model(space)

    def draw_refits(refits: dict[int, Refit], key: str) -> None:
        table = stability_table(fit, list(refits.values()), trial)
        st.markdown(_verdict(table))
        for column, kind in zip(st.columns(2), ("shared", "specific"), strict=True):
            with column:
                plot(stability_figure(table, kind), f"{key}_{kind}")
        reading(
            f"The {MOST_BARS} strongest of each kind, over {len(refits)} certified refits on {RESAMPLE_SHARE:.0%} "
            f"of the training rows, with μ adjusted. The best {1 - DECOY_QUANTILE:.0%} of the decoys, which mean "
            "nothing, reach the dashed line. A pale bar does not pass it.",
            table,
            key,
        )

    work_through(
        "stability",
        range(RESAMPLES),
        lambda resample: ("resample", space.key(Stage.SOLVE), resample),
        lambda resample: selected_on_resample(trial, estimator, resample),
        draw_refits,
    )


def _verdict(table: pd.DataFrame) -> str:
    above = (table["selected_again"] > table["decoy_level"]).sum()
    verdict = (
        f"**{above:,} of the {len(table):,} selections are more stable than the decoys.** Of the features that mean "
        f"nothing, {1 - DECOY_QUANTILE:.0%} or more can get that far too: Drivers is the stricter test."
    )
    for kind in table.loc[table["decoy_level"] == 1, "kind"].unique():
        verdict += f" Some {kind} decoys are selected every time, so none can be beaten: raise **{PENALTIES[kind]}**."
    return verdict
