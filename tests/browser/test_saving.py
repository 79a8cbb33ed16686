"""Charts as files, and what may cover a control or drop a name."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
from matplotlib.image import imread
from playwright.sync_api import expect

from benchmarks.driving import settle, upload

SVG = "{http://www.w3.org/2000/svg}"


def saved(page, chart, kind):
    chart.locator(".save summary").first.click()
    with page.expect_download() as download:
        chart.get_by_role("button", name=kind).first.click()
    return download.value.path()


def words(file):
    return " ".join("".join(text.itertext()) for text in ElementTree.parse(file).iter(f"{SVG}text"))


def test_live_and_plotly_charts_save_with_every_name_and_their_settings(open_app, tmp_path):
    rng, labels = np.random.default_rng(0), [f"<i>&{number} name" for number in range(12)]
    X = rng.random((150, 3))
    table = pd.DataFrame(X[:, np.arange(12) % 3] + rng.random((150, 12)) > 1, columns=labels).astype(int)
    table.assign(x=X[:, 0], y=X[:, 1], z=X[:, 2]).to_csv(tmp_path / "own.csv", index=False)
    page = open_app("?data=regions&view=enhanced&share=0.2&seed=7")
    upload(page, tmp_path / "own.csv")
    expect(page.locator(".heatmap").first).to_contain_text("<i>&")
    settle(page)

    live = words(saved(page, page.locator(".heatmap").first, "SVG"))
    assert all(each in live for each in ("Shared features", "<i>&", "own", "in 20% of the rows", "μ₁=", "seed: 7"))
    assert "Click" not in live
    assert "lower bound" in words(saved(page, page.locator(".objective"), "SVG"))  # its legend

    plot = page.get_by_test_id("stPlotlyChart").first
    still = words(saved(page, plot, "SVG"))
    assert all(each in still for each in ("Labels as given", "seed: 7"))
    assert (still.count("noised "), still.count("<i>&")) == (12, 12)
    pixels = imread(saved(page, plot, "PNG"), format="png")
    assert (np.abs(pixels[..., :3] - np.array([123, 111, 214]) / 255).max(axis=2) < 0.02).mean() > 0.05  # the cells


def test_a_toolbar_stays_within_its_table_and_idle_sliders_are_hidden(open_app):
    page = open_app("compare?data=regions&comparison=methods&methods=Ridge&splits=1")
    table = page.get_by_test_id("stDataFrame")
    table.hover()
    assert table.get_by_test_id("stElementToolbar").bounding_box()["y"] >= table.bounding_box()["y"]
    expect(page.locator("#slider-share")).to_be_visible()
    expect(page.locator("#slider-mu1")).to_be_hidden()
