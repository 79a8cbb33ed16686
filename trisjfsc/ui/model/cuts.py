"""Moving a label's cut, by hand or to a wanted precision."""

import pandas as pd
import streamlit as st

from trisjfsc.figures.plots.card import cut_figure
from trisjfsc.ui.elements import chart, literal
from trisjfsc.ui.link import change, linked
from trisjfsc.ui.model.choice import CUT_OPTIONS, Chosen

WANTED = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]


def draw(chosen: Chosen) -> None:
    card = chosen.model.card
    assert card is not None
    left, right = st.columns([2, 3], gap="large")
    with left:
        names = dict(enumerate(card.labels))
        label = st.selectbox(
            "Label", list(names), format_func=names.__getitem__, key=linked("label", names, 0, names.__getitem__)
        )
        key, curve = chosen.cut_key(label), card.curve(names[label]).set_index("cut", drop=False)
        cut = st.select_slider(
            "Tag a row from this chance up",
            CUT_OPTIONS,
            format_func="{:.0%}".format,
            key=linked(key, CUT_OPTIONS, chosen.own_cut(label)),
            help="The cut holds for every tab, and for the model that you download.",
        )
        st.markdown(f"At this cut, {_outcome(curve.loc[cut])}")
        if cut != chosen.own_cut(label):
            st.button(f"Back to {chosen.own_cut(label):.0%}", "own_cut", on_click=change, kwargs={key: None})
        wanted = st.selectbox(
            "I want its tags to be", WANTED, format_func="{:.0%} right".format, key=linked("right", WANTED, 0.9)
        )
        if (needed := card.cut_for(names[label], wanted)) is None:
            st.markdown(f"No cut makes the tags of {literal(names[label])} {wanted:.0%} right.")
        else:
            st.markdown(f"That takes a cut of {needed:.0%}. Then {_outcome(curve.loc[needed])}")
            st.button("Use that cut", "use_cut", on_click=change, kwargs={key: needed}, disabled=needed == cut)
    with right:
        chart(
            cut_figure(curve, cut),
            "A higher cut gives fewer tags, of which more are right. The bands are 95% intervals. A cut that is "
            "picked from this chart looks a little better here than it will on new rows.",
            curve,
            "cuts",
            f"Precision and recall of {names[label]} at each cut",
        )


def _outcome(row: pd.Series) -> str:
    if not row["tagged"]:
        return "no row is tagged."
    right, found = (
        f"**{row[name]:.0%}** ({row[f'{name} low']:.0%} to {row[f'{name} high']:.0%})"
        for name in ("precision", "recall")
    )
    return f"{right} of the tags are right" + (
        "." if pd.isna(row["recall"]) else f", and {found} of the cases are found."
    )
