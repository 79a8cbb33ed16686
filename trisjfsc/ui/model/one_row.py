"""Typing a text or editing a row, to see its tags, their chances and the reasons."""

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.data.arrays import Floats
from trisjfsc.data.dataset import digest
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.inspection.rows import named_rows
from trisjfsc.data.spelling import as_text
from trisjfsc.figures.plots.card import reasons_figure
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.reasons import reasons
from trisjfsc.ui import cache
from trisjfsc.ui.elements import chart, label_choice, literal
from trisjfsc.ui.link import linked
from trisjfsc.ui.model.choice import Chosen
from trisjfsc.ui.pictures import dropped
from trisjfsc.ui.progress import computed
from trisjfsc.ui.work.queue import uses_encoder

MOST_LETTERS = 20_000
SUREST = 0.99  # a fitted chance is never shown as certain


def draw(chosen: Chosen) -> None:
    model, encoding = chosen.model, chosen.model.preparation.encoding_
    assert model.cuts is not None
    if dropped.takes_pictures(model) and dropped.draw(model, ("tagged picture", chosen.key, *chosen.moved.items())):
        return
    row = _edited(encoding, *_first_row(chosen))
    key = "reasons", chosen.key, digest(*(as_text(cells)[0] for _, cells in row.items()))
    if encoding.encoders:  # the server itself never loads torch
        chances, changes, doubts = computed(key, "Scoring.", _explained, chosen.fitted, row)
    else:
        chances, changes, doubts = cache.get_or_compute(key, lambda: _explained(chosen.fitted, row))
    for doubt in doubts:
        st.warning(literal(doubt))
    table = pd.DataFrame(
        {"label": model.label_names, "tagged": chances >= model.cuts, "chance": chances, "cut": model.cuts}
    )
    table = table.sort_values(["tagged", "chance"], ascending=False)
    table["chance"] = table["chance"].clip(upper=SUREST)
    tags = [f"{literal(each.label)} ({each.chance:.0%})" for each in table[table["tagged"]].itertuples()]
    st.markdown(f"**Tags:** {', '.join(tags)}" if tags else "**No tag:** no label's chance reaches its cut.")
    left, right = st.columns([2, 3], gap="large")
    columns = {"chance": st.column_config.ProgressColumn(min_value=0, max_value=100, format="%.0f%%", color="violet")}
    columns["cut"] = st.column_config.NumberColumn(format="%.0f%%")
    left.dataframe(
        table.assign(chance=100 * table["chance"], cut=100 * table["cut"]), hide_index=True, column_config=columns
    )
    with right:
        _draw_reasons(changes, int(table.index[0]))


@uses_encoder
def _explained(model: Model, row: pd.DataFrame) -> tuple[Floats, pd.DataFrame, list[str]]:
    return model.predict_proba(row)[0], reasons(model, row), model.preparation.doubts(row)


def _draw_reasons(changes: pd.DataFrame, likeliest: int) -> None:
    if changes.empty:
        return
    label = label_choice("Reasons for", "why", list(changes), "The first label in the table")
    name = changes.columns[likeliest if label is None else label]
    caption = f"The chance of {literal(name)}, less what it would be without that word, or with that value missing."
    numbers = changes[[name]].reset_index(allow_duplicates=True)
    chart(reasons_figure(changes[name]), caption, numbers, "reasons", f"The reasons for {name}")


def _first_row(chosen: Chosen) -> tuple[pd.DataFrame, str]:
    """A row of the data or, if that lacks the model's columns, an empty one; and a name for it."""
    data, columns = chosen.space.data, chosen.model.preparation.encoding_.columns
    if not set(columns) <= set(data.frame):
        return pd.DataFrame(np.nan, [0], columns), chosen.owner
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = linked("example", range(1, len(data.Y) + 1), 1)
        place = st.number_input("Start from example", 1, len(data.Y), key=key, width=180) - 1
        seen = "" if chosen.is_saved else " The model has learned from it, and is surer of it than of a new row."
        st.caption(f"This is {literal(named_rows(data, np.array([place])))}. Change it, or write your own.{seen}")
    return data.frame.iloc[[place]][columns].reset_index(drop=True), f"{chosen.owner}_{data.fingerprint}_{place}"


def _edited(encoding: Encoding, first: pd.DataFrame, name: str) -> pd.DataFrame:
    """Texts get a box each, and the other columns one line of a table. A picture stays as it is."""
    texts, worded = {}, [*encoding.categories, *encoding.answers]
    for place, column in enumerate(encoding.vocabularies):
        text, key = as_text(first[column])[0][:MOST_LETTERS], f"typed_{name}_{place}"
        texts[column] = st.text_area(literal(column), text, key=key, max_chars=MOST_LETTERS, persist_state="session")
    cells = first.drop(columns=[*encoding.vocabularies, *encoding.encoders])
    if len(cells.columns):
        choices = {
            column: st.column_config.SelectboxColumn(options=list(filter(None, values)))
            for column, values in encoding.categories.items()
        }
        cells = _with(cells, {column: as_text(cells[column])[0] for column in worded})
        cells = st.data_editor(cells, hide_index=True, column_config=choices, key=f"edited_{name}")
    row = _with(pd.concat([cells, first[first.columns.difference(cells.columns)]], axis=1), texts)
    row.attrs = first.attrs  # the picture's vector
    return row


def _with(row: pd.DataFrame, texts: dict[str, str]) -> pd.DataFrame:
    row = row.copy()
    for column, text in texts.items():
        row[column] = text
    return row
