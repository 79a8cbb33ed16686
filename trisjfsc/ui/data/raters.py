"""How well the raters agree, by label and by rater."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.data.spelling import counted, quoted
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.workspace import Workspace


def draw_agreement(space: Workspace) -> None:
    if (votes := space.data.votes) is None:
        return
    labels = votes.by_label().set_axis(space.data.label_names).rename_axis("label").sort_values("alpha")
    raters = votes.by_rater().rename_axis("rater").sort_values("kappa")
    if not labels["rows"].any():
        st.markdown("**No row has two votes, so there is no agreement to measure.**")
        return
    unanimous = np.nansum(labels["unanimous"] * labels["rows"]) / labels["rows"].sum()
    st.container(key="prose_agreement").markdown(
        f"**The {len(votes.raters):,} raters are unanimous on {unanimous:.0%} of the cells that several judged.** "
        f"They agree least on {literal(quoted(labels.index[0]))}. "
        f"{counted(labels['ties'].sum(), 'cell')} tied, and a tie is an unknown label."
    )
    left, right = st.columns([4, 5])
    with left:
        _table(labels, {"alpha": "Agreement α"}, {"unanimous": "percent"})
        reading(
            "By label, on the rows with two votes or more. Krippendorff's α is 1 if all agree, and 0 at chance.",
            labels.reset_index(),
            "agreement-by-label",
        )
    with right:
        _table(raters, {"kappa": "Agreement κ"}, {"agreement": "percent", "tags": "%.2f"})
        reading(
            "By rater, with their tags a row, against the majority of the others: Cohen's κ, the share of equal cells, "
            "and the tags that they added or missed.",
            raters.reset_index(),
            "agreement-by-rater",
        )


def _table(table: pd.DataFrame, bars: dict[str, str], formats: dict[str, str]) -> None:
    config = {
        name: st.column_config.ProgressColumn(bars[name], format="%.2f", min_value=0, max_value=1)
        if name in bars
        else st.column_config.NumberColumn(
            {"agreement": "Equal"}.get(name, name.capitalize()), format=formats.get(name)
        )
        for name in table
    }
    st.dataframe(
        table.rename_axis(str(table.index.name).capitalize()).round(3),
        column_order=[*bars, *table.columns.drop(list(bars))],
        column_config=config,
    )
