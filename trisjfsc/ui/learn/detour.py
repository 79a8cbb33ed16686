"""A lesson's run on another page. It borrows the sidebar and that page's controls, and keeps what they held."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.teaching.lessons.lesson import Setup
from trisjfsc.ui.assets import PAGES
from trisjfsc.ui.link import DEFAULTS, ask_of_page, swap_controls
from trisjfsc.ui.sidebar.panel import move_controls


@dataclass(frozen=True)
class Detour:
    lesson: str
    data: str  # the lesson's
    sidebar: dict[str, Any]  # the visitor's own values
    tuned_for: dict[str, dict[str, Any]]  # and their parameters on each data set
    controls: dict[str, dict[str, Any]]  # and the controls of each borrowed page, by its path


def begin(lesson: str, setup: Setup) -> None:
    state = st.session_state
    own = state.get("detour")
    if not own or own.data != state["data"]:  # else the sidebar is still a lesson's
        own = Detour(lesson, setup.data, dict(state["sidebar_values"]), dict(state["tuned_for"]), {})
    path = "" if setup.page == "explore" else setup.page  # the first page has none
    controls = {path: swap_controls(path, {})} | own.controls
    state["detour"] = replace(own, lesson=lesson, data=setup.data, controls=controls)
    move_controls(**DEFAULTS | {"data": setup.data} | setup.settings.by_key())
    ask_of_page(**setup.query)
    st.switch_page(PAGES / f"{setup.page}.py")


def draw_way_back(page: str) -> None:
    """One line above every page, until the visitor has taken their own settings back or let them go."""
    state, line = st.session_state, st.empty()
    if not (detour := state.get("detour")):
        return
    with line.container(horizontal=True, vertical_alignment="center", key="way_back"):
        st.caption(f"Lesson “{LESSONS[detour.lesson].title}” has set the sidebar.", width="content")
        if page != "learn" and _button("Back to the lesson", "school", "to_lesson"):
            ask_of_page(lesson=detour.lesson)
            st.switch_page(PAGES / "learn.py")
        _button("Restore my data and settings", "undo", "restore", on_click=_restore)
        _button("Keep these", "close", "keep", on_click=state.pop, args=("detour", None))


def _button(title: str, icon: str, key: str, **action: Any) -> bool:
    return st.button(title, key=f"detour_{key}", icon=f":material/{icon}:", type="tertiary", size="small", **action)


def _restore() -> None:
    if detour := st.session_state.pop("detour", None):
        st.session_state["tuned_for"] = detour.tuned_for
        move_controls(**detour.sidebar)
        for path, values in detour.controls.items():
            swap_controls(path, values)
