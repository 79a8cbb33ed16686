import math

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import address, arrive, charts, table_csv, upload, visit
from trisjfsc.evaluation import robustness, sweeps
from trisjfsc.ui import progress
from trisjfsc.ui.features import stability

VIEWS = {
    "explore": (
        "view",
        ["Each label", "Enhanced labels", "Replay", "Pinned run", "Take it away"],
    ),
    "data": (
        "show",
        ["columns", "rows", "Measures", "Labels", "Co-occurrence", "A feature by label", "Map of rows", "Download"],
    ),
    "features": ("view", ["Drivers", "Keeping only these", "Why this prediction?", "Stability"]),
    "compare": ("comparison", ["One parameter", "Two parameters", "Features kept", "Methods"]),
    "suspects": ("check", ["Wrong labels", "Odd features"]),
    "model": ("use", ["card", "cuts", "row", "file"]),
    "robustness": ("view", [""]),
    "compression": ("view", [""]),
}
MARKUP = ("<b>x</b>", "**y**", "![z](z)", "=a", "<i>b")
AWKWARD = {
    "markup": table_csv(40, MARKUP),
    "one label, one feature": b"x,a\n" + b"".join(b"%.1f,%d\n" % (row**1.5, row > 6) for row in range(14)),
    "more features than rows": pd.DataFrame(np.random.default_rng(0).normal(size=(15, 40)))
    .add_prefix("x")
    .assign(a=lambda table: table["x0"] > 0, b=lambda table: table["x1"] > 0)
    .to_csv(index=False)
    .encode(),
    "few rows, unknown labels": b"x,y,a,b\n1.5,2,1,0\n2,1,?,1\n3,5,0,0\n4,4,1,?\n5,0,0,1\n6,3,1,1\n",
}


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    """What can go wrong does so at the ends of a range, so the values between them are left out."""
    monkeypatch.setattr(sweeps, "STEPS_DOWN", (sweeps.STEPS_DOWN[0], sweeps.STEPS_DOWN[-1]))
    monkeypatch.setattr(sweeps, "TRUSTS", [sweeps.TRUSTS[0], sweeps.TRUSTS[-1]])
    monkeypatch.setattr(robustness, "SHARES", (robustness.SHARES[0], robustness.SHARES[-1]))
    monkeypatch.setattr(stability, "RESAMPLES", 3)
    monkeypatch.setattr(progress, "DRAW_SECONDS", math.inf)  # the first frame and the last


@pytest.mark.parametrize("file", AWKWARD)
def test_every_view_copes_with_awkward_data(file):
    app = upload(visit("data", splits="1", share="0.2"), {"own.csv": AWKWARD[file]})
    for page, (key, views) in VIEWS.items():
        for view in views:
            specifications = charts(arrive(app, page, address(app) | {key: view})).values()
            # Plotly does not draw `meta`. It holds plain text, which a saved picture gets as text nodes.
            drawn = str([(each["data"], each["layout"] | {"meta": None}) for each in specifications])
            assert app.session_state["workspace"].data.name == "own.csv"
            assert "<b>x" not in drawn, (page, view)
            assert "<i>b" not in drawn, (page, view)
            assert not app.error, (page, view, app.error[0].value)
