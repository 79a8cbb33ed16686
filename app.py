"""The app's entry point: navigation and the shared sidebar."""

import streamlit as st
from threadpoolctl import threadpool_limits

from trisjfsc.data import DataError, DownloadNeeded
from trisjfsc.ui.assets import ASSETS, PAGES
from trisjfsc.ui.data.embedding import offer_download
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.housekeeping import housekeeping, note_visitor
from trisjfsc.ui.launch import host_check
from trisjfsc.ui.link import begin_run
from trisjfsc.ui.live.routes import live_routes
from trisjfsc.ui.sidebar.panel import draw_sidebar
from trisjfsc.ui.workspace import NoDataError

# By menu of the top bar. Those without one stand in the bar itself.
TITLES = {
    "": {"explore": "Explore", "playground": "Playground", "learn": "Learn"},
    "Your data": {"data": "Data", "features": "Features", "suspects": "Suspect rows", "model": "Model"},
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
    st.session_state["page_title"] = page.title
    notes = st.container()
    begin_run(lambda note: notes.warning(literal(note), icon=":material/link:"))
    draw_sidebar()
    try:
        page.run()
    except DownloadNeeded as need:
        offer_download(need)
    except DataError as error:
        refusal(error)
    except NoDataError:
        pass  # the sidebar has said what is lacking


# A callable entry point turns off Streamlit's own routing of pages/, which would skip the sidebar.
app = st.App(main, routes=live_routes(), middleware=[host_check()], lifespan=housekeeping)
