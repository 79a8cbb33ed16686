"""Each medium draws what the one description says."""

from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import trisjfsc
from trisjfsc.figures.charts.curves import COLLAPSED, kept_panel, noise_panel
from trisjfsc.figures.charts.heatmaps import Layout
from trisjfsc.figures.frames.heatmaps import HeatmapFramer
from trisjfsc.figures.plots.curves import robustness_figure
from trisjfsc.figures.plots.heatmaps import weight_figure

RUNS = pd.DataFrame(
    [
        ("Ridge", 0.2, 0, 5, 0.1, True),
        ("Ridge", 0.2, 0, 9, 0.3, False),
        ("Ridge", 0.2, 1, 5, 0.6, False),
        ("Ridge", 0.2, 1, 9, 0.6, False),
        ("Ridge", 0.0, 0, 5, 0.9, False),
    ],
    columns=["method", "share", "seed", "top", "micro_f1", "collapsed"],
).assign(kind="label", kept=lambda runs: runs["top"], ranked=7)


def test_a_heatmap_has_the_same_cells_live_in_plotly_and_in_a_notebook():
    weights = dict(zip("WM", np.random.default_rng(0).random((2, 30, 25)), strict=True))
    names = [f"x{place}" for place in range(30)], [f"y{place}" for place in range(25)]
    layout = Layout.strongest(weights)
    frame = HeatmapFramer(*names).frame(*weights.values(), layout)
    display = trisjfsc.WeightsDisplay(weights).plot(max_features=18)
    for image, (name, heatmap) in zip(display.images_, layout.heatmaps(weights, *names).items(), strict=True):
        assert np.all(np.diff(np.linalg.norm(frame[name][name], axis=1)) < 0)
        np.testing.assert_allclose(weight_figure(heatmap).data[0].z, frame[name][name], rtol=1e-6)
        np.testing.assert_array_equal(image.get_array(), frame[name][name])
    plt.close(display.figure_)


def test_unselected_features_follow_the_selected_the_planted_first_and_then_the_promising():
    W, planted = np.array([[0.0], [0], [0], [-1]]), np.array([[False], [False], [True], [False]])
    layout = Layout.strongest({"W": W}, planted={"W": planted}, promise=np.array([1, 2, 0, 0]))
    assert layout.features["W"].tolist() == [3, 2, 1, 0]


def test_a_curves_spread_is_that_of_the_splits():
    curve = noise_panel(RUNS, "micro_f1", "label").curves["Ridge"]
    assert curve.index.tolist() == [0, 20]
    assert curve["mean"].tolist() == pytest.approx([0.9, 0.4])
    assert curve["std"].tolist() == pytest.approx([0, np.std([0.2, 0.6], ddof=1)])
    assert kept_panel(RUNS, "micro_f1").curves["Ridge"]["filled"].to_dict() == {5: False, 9: True}


def test_a_collapsed_point_is_crossed_and_each_name_is_in_the_legend_once():
    traces = robustness_figure(
        pd.concat([RUNS, RUNS.assign(kind="feature")]), {"micro_f1": "F1"}, ["label", "feature"]
    ).data
    assert [(trace.name == COLLAPSED, list(trace.x)) for trace in traces if trace.showlegend] == [
        (False, [0, 20]),
        (True, [20]),
    ]


@pytest.mark.filterwarnings("ignore:Glyph 27")
def test_any_name_gives_a_well_formed_drawing(tmp_path):
    methods = {'a\x1b "ℓ" <b> $x^$': trisjfsc.Ridge(), "BR": trisjfsc.BR()}
    trisjfsc.benchmark(methods, trisjfsc.wavy_regions(), splits=2, jobs=1, progress=False).save(tmp_path)
    assert 'a "ℓ" <b> $x^$' in ElementTree.parse(tmp_path / "average_precision-means.svg").getroot().itertext()
