"""The page's answer, and the card in full."""

import streamlit as st

from trisjfsc.data.spelling import counted
from trisjfsc.figures.plots.card import card_figure
from trisjfsc.prediction.card import NO_CARD, worded_table
from trisjfsc.prediction.model_file import SUFFIX, model_bytes
from trisjfsc.ui.elements import chart, download, literal, pager
from trisjfsc.ui.model.choice import Chosen

LABELS_A_PAGE = 20
OLD_FILE = "This file holds no card and no chances. It scores as it always did. Fit the model again to get them."


def draw_answer(chosen: Chosen) -> None:
    model = chosen.model
    with st.container(horizontal=True, vertical_alignment="center", key="prose_card"):
        if model.card:
            st.markdown(model.card.summary(model.cuts, literal), width="stretch")
        else:
            st.info(OLD_FILE if chosen.is_saved and model.cuts is None else NO_CARD)
        download(
            "Download the model",
            lambda: model_bytes(model),
            f"model{SUFFIX}",
            help="The file holds weights, the card, your cuts, and the names of columns, categories and words, but no "
            "training rows.",
            type="primary",
            key="download_model",
        )
    moved = f" You have moved {counted(len(chosen.moved), 'cut')}." if chosen.moved else ""
    st.caption(chosen.origin + moved)


def draw(chosen: Chosen) -> None:
    card = chosen.model.card
    assert card is not None
    table = card.table(chosen.model.cuts)
    first = LABELS_A_PAGE * pager("Labels", len(table), LABELS_A_PAGE)
    chart(
        card_figure(table.iloc[first : first + LABELS_A_PAGE]),
        "Precision is the share of a label's tags that are right, and recall the share of its cases that are found. "
        f"F1 balances the two. {card.method}",
        table,
        "card",
    )
    st.dataframe(worded_table(table), hide_index=True)
