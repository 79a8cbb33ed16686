"""Driving the app without a browser."""

import base64
import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import streamlit as st
from streamlit.testing.v1 import AppTest

from app import TITLES
from trisjfsc.ui.link import NEW_ENTRY, SAME_ENTRY, STAMP
from trisjfsc.ui.link_table import SHARED

PAGES = [page for menu in TITLES.values() for page in menu]


def visit(page="explore", **query):
    """A new visitor who arrives at a page by a link. These helpers do the browser's part, as address.js does."""
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
    app.switch_page(f"../../pages/{page}.py").query_params.update(query)
    app.page, app.arrivals, app.left_at = page, 0, {}
    return run(app)


def address(app):
    return {key: value for key, value in app.query_params.items() if key != STAMP}


def arrive(app, page, query):
    """As by Back or Forward."""
    app.left_at[app.page] = {key: value for key, value in address(app).items() if key not in SHARED}
    app.page, app.arrivals = page, app.arrivals + 1
    app.switch_page(f"../../pages/{page}.py").query_params = query | {STAMP: f"{app.arrivals}.0"}
    return run(app)


def go_to(app, page):
    """By the top bar."""
    shared = {key: value for key, value in address(app).items() if key in SHARED}
    return arrive(app, page, address(app) if page == app.page else shared | app.left_at.get(page, {}))


def run(app):
    app.downloads, download_button, before = {}, st.download_button, address(app)

    def noted(label, data, file_name, *arguments, **options):
        app.downloads[file_name] = data
        return download_button(label, data, file_name, *arguments, **options)

    with patch.object(st, "download_button", noted):
        app.run()
    assert not app.exception, [*app.exception[0].stack_trace, app.exception[0].message]
    query = address(app)
    if page := query.pop(NEW_ENTRY, None) or query.pop(SAME_ENTRY, None):
        app.query_params = before
        return arrive(app, page, query)
    return app


def move(app, **sliders):
    """Release sliders at these values. They are browser scripts, which leave their values in the state."""
    for key, value in sliders.items():
        app.session_state[key] = value
    return run(app)


def upload(app, files):
    """Put these files, {name: bytes}, in the sidebar's upload box."""
    app.sidebar.file_uploader[0].set_value([(name, data, "text/plain") for name, data in files.items()])
    return run(app)


def download(app, name):
    """The content of a file that the last run offered."""
    return app.downloads[name]()


def charts(app):
    """Each plotly chart's specification by its key, with arrays decoded."""
    return {
        chart.proto.id.split("-", 2)[2]: json.loads(chart.proto.spec, object_hook=_decoded)
        for chart in app.get("plotly_chart")
    }


def text(app):
    kinds = ("markdown", "caption", "info", "warning", "error", "success")
    return "\n".join(element.value for kind in kinds for element in getattr(app, kind))


def table_csv(n_rows=60, names=("x", "y", "z", "a", "b"), seed=0):
    """Three features and two labels that follow from them."""
    X = np.random.default_rng(seed).normal(size=(n_rows, 3)).round(3)
    rows = [f"{x},{y},{z},{int(x > 0)},{int(x + y > 0)}" for x, y, z in X]
    return "\n".join([",".join(names), *rows]).encode()


def _decoded(value):
    if "bdata" not in value:
        return value
    array = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    return array.reshape([int(size) for size in value["shape"].split(",")]) if "shape" in value else array
