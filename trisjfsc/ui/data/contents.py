"""The measures of a data set, and its downloads."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.export import dataset_arff, dataset_csv, zip_bytes
from trisjfsc.data.inspection.measures import MEASURES, measures
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.noised import noised_dataset
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.ui.data.heavy import from_data
from trisjfsc.ui.elements import download, reading
from trisjfsc.ui.workspace import Workspace


def draw_measures(space: Workspace) -> None:
    values = from_data("measures", space.data, "Measuring.", measures, space.data)
    table = pd.DataFrame(
        [(measure.title, values[key], measure.meaning) for key, measure in MEASURES.items()],
        columns=["Measure", "Value", "Meaning"],
    )
    st.table(table.assign(Value=table["Value"].map(_number)), hide_index=True, border="horizontal")
    reading("As the R package mldr defines them. Unknown labels count as absent here.", table, "measures")


def draw_downloads(space: Workspace) -> None:
    data, noise, seed = space.data, space.settings.noise, space.settings.seed
    _downloads("As read", "data", data, CLEAN, 0)
    if noise.share:
        _downloads("As noised", "noised", data, noise, seed)
    st.caption(
        f"The noised copy has the sidebar's noise in {noise.share:.0%} of all rows, as on Suspect rows. Feature noise "
        "is added in each column's own units, and turns categories into their 0/1 columns."
        if noise.share
        else "Add noise in the sidebar to get a noised copy too."
    )


def _downloads(title: str, name: str, data: Dataset, noise: Noise, seed: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title}**", width=90)
        for label, file in {"CSV": f"{name}.csv", "ARFF with XML": f"{name}.zip"}.items():
            content = partial(from_data, (file, noise, seed), data, "Writing.", _content, file, data, noise, seed)
            download(label, content, file, key=file)


def _content(file: str, data: Dataset, noise: Noise, seed: int) -> bytes:
    data = noised_dataset(data, noise, seed) if noise.share else data
    return dataset_csv(data) if file.endswith(".csv") else zip_bytes(dataset_arff(data))


def _number(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if value == round(value) else f"{value:,.4f}"
