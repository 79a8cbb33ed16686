"""Scoring a file, and giving it back with the tags."""

import pandas as pd
import streamlit as st

from trisjfsc.data import DataError, Source
from trisjfsc.data.dataset import digest
from trisjfsc.data.spelling import counted
from trisjfsc.data.steps import steps_told_to
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.tagged_file import TaggedFile, tagged_file
from trisjfsc.ui.elements import download, literal, reading, refusal
from trisjfsc.ui.model.choice import Chosen
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.kept_uploads import kept_uploads
from trisjfsc.ui.work.queue import uses_encoder
from trisjfsc.ui.work.worker import report

SHOWN_ROWS, SHOWN_COLUMNS = 1000, 2  # of the file's own


def draw(chosen: Chosen) -> None:
    origin, title = chosen.space.origin, "Rows with the same feature columns, in any order. Labels are not needed."
    if not (sources := kept_uploads(title, "new_rows", several=True, owner=(origin.key, origin.files))):
        return
    key = "tagged file", chosen.key, *chosen.moved.items(), *((file.name, digest(file.content)) for file in sources)
    try:
        tagged = computed(key, "Scoring.", _tagged, chosen.model, sources)
    except DataError as error:
        refusal(error, "The model and your review are as they were.")
        return
    for note in tagged.notes:
        st.warning(literal(note))
    with st.container(horizontal=True, vertical_alignment="center"):
        n_tagged = int((tagged.added.iloc[:, 0] != "").sum())
        st.markdown(f"Of {counted(len(tagged.added), 'row')}, **{n_tagged:,}** got a tag.", width="stretch")
        title = "Download your file with the tags"
        download(title, lambda: tagged.content, tagged.name, type="primary", key="download_tagged")
    own = tagged.rows.iloc[:SHOWN_ROWS, :SHOWN_COLUMNS]
    own = own.astype(dict.fromkeys(own.select_dtypes("category"), object))
    own.attrs = {}
    st.dataframe(pd.concat([own, tagged.added.head(SHOWN_ROWS)], axis=1), hide_index=True)
    more = f" The first {SHOWN_ROWS:,} rows are shown." if len(tagged.added) > SHOWN_ROWS else ""
    reading(
        f"Your file's first columns, and those that it gains.{more} The CSV has a column of 0 and 1 for each label.",
        tagged.predictions,
        "predictions",
    )


@uses_encoder
def _tagged(model: Model, sources: list[Source]) -> TaggedFile:
    with steps_told_to(report):
        return tagged_file(model, *sources)
