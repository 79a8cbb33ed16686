"""A live lesson, with the ways to take it elsewhere."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.figures.frames.heatmaps import PALETTE
from trisjfsc.figures.frames.lessons import PICTURES
from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.elements import csv_button
from trisjfsc.ui.handout import handout_button
from trisjfsc.ui.learn import content
from trisjfsc.ui.link import linked, open_page
from trisjfsc.ui.link_table import DEFAULTS
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount

PAGE_TITLES = {"explore": "Explore", "compression": "Label compression", "suspects": "Suspect rows"}


def draw(name: str, bar: DeltaGenerator) -> None:
    """The buttons go into ``bar``. The script asks for its own frames, so nothing here waits for a solve."""
    lesson = LESSONS[name]
    values = {each.key: st.session_state[linked(each.key, each.options, each.start)] for each in lesson.sliders}
    handle = open_channel("lesson", name, lambda: partial(content.answer, name))
    data = content.outline(name) | {"handle": handle, "palette": PALETTE}
    mount("lesson", f"lesson_{name}", data, content.steps(name))
    setup = lesson.setup(*values.values())
    with bar:
        sliders = "; ".join(f"{each.title}: {each.shown(values[each.key])}" for each in lesson.sliders)
        csv_button(lambda: PICTURES[name](*values.values()).numbers, name, made_with=f"{lesson.title}. {sliders}.")
        handout_button(lambda: content.handout(name, values), f"lesson-{name}")
        if st.button(f"Open in {PAGE_TITLES[setup.page]}", type="primary", key="open", icon=":material/tune:"):
            query: dict[str, Any] = DEFAULTS | {"data": setup.data} | setup.settings.by_key() | dict(setup.query)
            open_page(setup.page, **query)


@st.dialog("The model in one picture", width="large")
def overview() -> None:
    words, picture = st.columns([2, 3], gap="large", vertical_alignment="center")
    words.markdown((ASSETS / "lessons" / "overview.md").read_text(encoding="utf-8"))
    # Inline, so that its text takes the theme's colour. The file is ours.
    picture.markdown((ASSETS / "lessons" / "model.svg").read_text(encoding="utf-8"), unsafe_allow_html=True)
