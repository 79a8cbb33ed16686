"""Taking the points elsewhere: to Explore, or into a file."""

from dataclasses import asdict

import streamlit as st

from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.sketch import Sketch
from trisjfsc.tuning.splits import MIN_ROWS
from trisjfsc.ui.elements import csv_button
from trisjfsc.ui.link import open_page
from trisjfsc.ui.link_table import DRAWN
from trisjfsc.ui.playground.desk import Desk

IN_EXPLORE = "Explore learns from two thirds of these points, and scales them anew, so its numbers differ."


def buttons(desk: Desk) -> bool:
    """Returns whether Explore was asked for."""
    csv_button(lambda: desk.sketch.table(), "playground", "Download the points")
    return st.button("Open in Explore", icon=":material/open_in_new:", type="tertiary", help=IN_EXPLORE)


def open_in_explore(sketch: Sketch) -> None:
    if sketch.obstacle or len(sketch.points) < MIN_ROWS:
        st.toast(sketch.obstacle or f"Explore needs at least {MIN_ROWS} points.", icon=":material/info:")
        return
    settings = {"share": 0.0, "solver": "certified", "k": sketch.n_neighbors, **asdict(sketch.parameters)}
    open_page("explore", data=DRAWN, points=write_key(sketch), **settings)
