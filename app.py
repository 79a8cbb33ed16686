"""The app's entry point: navigation and the shared sidebar."""

from itertools import chain

import streamlit as st
from threadpoolctl import threadpool_limits

from trisjfsc.data import DataError
from trisjfsc.ui.assets import ASSETS, PAGES
from trisjfsc.ui.elements import refusal
from trisjfsc.ui.housekeeping import housekeeping, note_visitor
from trisjfsc.ui.launch import host_check
from trisjfsc.ui.learn.detour import draw_way_back
from trisjfsc.ui.link import enter_page, write_address
from trisjfsc.ui.live.routes import live_routes
from trisjfsc.ui.sidebar.panel import draw_sidebar

# By menu of the top bar. Those without one stand in the bar itself.
TITLES = {
    "": {"explore": "Explore", "playground": "Playground", "learn": "Learn"},
    "Your data": {"data": "Data", "features": "Features", "suspects": "Suspect rows"},
    "Experiments": {"robustness": "Robustness", "compare": "Compare", "compression": "Label compression"},
}

# Each visitor has a thread. Threads inside BLAS would only fight them for the cores.
threadpool_limits(1)


def main() -> None:
    note_visitor()
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    st.logo(ASSETS / "logo.svg")
    for sheet in ("style.css", "live.css"):
        st.html(ASSETS / sheet)
    pages = {
        menu: [st.Page(PAGES / f"{name}.py", title=title) for name, title in titles.items()]
        for menu, titles in TITLES.items()
    }
    page = st.navigation(pages, position="top")
    draw_sidebar()
    enter_page(page.url_path)
    draw_way_back(page.url_path)
    try:
        page.run()
    except DataError as error:
        refusal(error)
    write_address()


# A callable entry point turns off Streamlit's own routing of pages/, which would skip the sidebar.
app = st.App(main, routes=live_routes(chain(*TITLES.values())), middleware=[host_check()], lifespan=housekeeping)
