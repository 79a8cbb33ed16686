"""Every view of every page survives a change of data, with its controls at their far ends."""

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import PAGES, go_to, run, table_csv, upload, visit

FEATURES = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 8)).round(2))
LABELS = pd.DataFrame(FEATURES.to_numpy() @ np.random.default_rng(1).normal(size=(8, 22)) > 0)
LARGE = {"large.csv": FEATURES.add_prefix("f").join(LABELS.add_prefix("tag")).to_csv(index=False).encode()}
SMALL = {"small.csv": table_csv(30)}


def show(app, page, views):
    go_to(app, page)
    for key, view in views:
        app.session_state[key] = view
        assert not run(app).error, app.error[0].value


@pytest.mark.parametrize("page", PAGES)
def test_a_page_survives_smaller_data(page, controls):
    app = upload(visit("learn"), SMALL)
    controls.clear()
    show(app, page, [])
    titles = {tab.label for tab in app.tabs}
    views = [(key, view) for key, (options, _) in controls.items() for view in options if view in titles]
    show(app, page, views)
    on_small = dict(controls)
    show(upload(app, LARGE), page, views)
    assert app.session_state["workspace"].data.Y.shape[1] == 22
    far_ends = {
        key: [list(options)[-1]] if isinstance(default, list) else list(options)[-1]
        for key, (options, default) in controls.items()
        if options and on_small.get(key, [None])[0] != options
    }
    for leaves_the_page in (True, False):
        upload(app, LARGE)
        for key, value in far_ends.items():
            app.session_state[key] = value
        for slider in [*app.main.slider, *app.main.number_input]:
            if slider.key not in controls and slider.max is not None:  # one that is not in the address
                slider.set_value(type(slider.value)(slider.max))
        run(app)
        if leaves_the_page:
            go_to(app, "learn" if page == "data" else "data")
        show(upload(app, SMALL), page, views)
        assert app.session_state["workspace"].data.name == "small.csv"


def test_a_link_to_an_upload_keeps_its_number_of_codes(controls):
    app = visit("compression", data="upload", file="large.csv", codes="17")
    assert upload(app, LARGE).session_state["codes"] == 17
