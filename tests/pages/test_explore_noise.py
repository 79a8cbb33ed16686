"""What Explore opens on, and what it shows of a selection under noise."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.pages.board import ask
from tests.pages.visit import address, download, text, upload, visit
from trisjfsc import Noise, TriSJFSC, kiosk_demo, make_trial
from trisjfsc.evaluation.settings import SETTINGS

SLIDERS = {"mu1": 8, "mu2": 5, "lambda1": 1, "lambda2": 0.02}


@pytest.fixture(scope="module")
def kiosk():
    return visit(data="kiosk", **SLIDERS)


def fitted(share):
    trial = make_trial(kiosk_demo(), Noise("hybrid", share))
    return TriSJFSC(**SLIDERS, scale=False).fit(trial.X_train, trial.Y_train)


def test_a_newcomer_gets_a_purpose_and_a_selection_and_the_formula_on_request():
    app = visit()
    assert ask(app)["meaning"].startswith("The model uses 14 of 30 features")
    assert all(words in text(app.main) for words in ("Try first", "Generated data"))
    assert "minimises" not in text(app)
    opened = visit(formula="true", finer="true")
    assert "minimises" in text(opened)
    assert address(opened)["finer"] == "true"


def test_a_link_with_parameters_and_no_data_means_the_planted_demo():
    assert address(visit("learn", **SLIDERS))["data"] == "demo"


def test_the_curves_are_the_kappas_of_the_librarys_fits(kiosk):
    charts, clean, noisy = ask(kiosk, "path", slider="share")["charts"], fitted(0), fitted(0.2)
    planted = kiosk_demo().planted
    references = {
        "clean": (clean.shared_coef_.any(axis=1), clean.specific_coef_ != 0),
        "planted": (planted.shared, planted.specific),
    }
    table = pd.read_csv(BytesIO(download(kiosk, "noise.csv")), index_col="share")
    for name, masks in references.items():
        found = noisy.shared_coef_.any(axis=1), noisy.specific_coef_ != 0
        for line, reference, mask in zip(charts[name]["lines"], masks, found, strict=True):
            kappa = pytest.approx(cohen_kappa_score(reference.ravel(), mask.ravel()))
            assert line["y"][line["x"].index(20)] == kappa
            assert table[f"kappa_{name}_{line['name']}"][0.2] == kappa


def test_the_heatmaps_hold_what_noise_took_and_a_drag_does_not_wait_for_it(kiosk):
    frame = ask(kiosk, share=0.45)
    for name, weights in {"W": fitted(0).shared_coef_, "M": fitted(0).specific_coef_}.items():
        assert np.sum(frame["heatmaps"][name]["clean"]) == np.count_nonzero(weights) > 0
    assert ask(kiosk)["heatmaps"]["W"]["clean"] is None
    unseen = {"share": 0.1, "lambda2": 0.0016}
    assert ask(kiosk, **unseen, layout=frame["layout"])["heatmaps"]["W"]["clean"] is None
    assert "Noise has added" in ask(kiosk, **unseen)["kinds"]


def test_a_setting_that_noise_makes_poor_gets_an_offer_that_holds_on_other_rows(kiosk):
    assert not ask(kiosk, "advice", share=0.02)["message"]
    advice = ask(kiosk, "advice", share=0.27)
    assert advice["message"].startswith("These settings are poor at 27% noise. Lower prices")
    assert "poor" not in ask(kiosk, "advice", share=0.27, **advice["moves"])["message"]
    tested = visit(data="kiosk", test_rows="true", share=0.27, **SLIDERS)
    before, after = (ask(tested, **moves)["accuracy"]["bars"][0]["value"] for moves in ({}, advice["moves"]))
    assert after > before + 0.05


def test_the_map_shows_the_frames_and_its_ridge_joins_the_best(kiosk):
    chart = ask(kiosk, "map", slider="mu1")["charts"]["map"]
    tiles = {(tile["x"], tile["y"]): tile["text"] for tile in chart["tiles"]["each"] if tile["text"] != "–"}
    ridge = dict(zip(chart["lines"][0]["x"], chart["lines"][0]["y"], strict=True))
    assert 50 not in ridge  # half the rows are inverted
    for x, y in ridge.items():
        assert tiles[x, y] == max(shown for (column, _), shown in tiles.items() if column == x)
    frame = ask(kiosk, share=0.2, mu1=SETTINGS["mu1"].options[int(ridge[20])])
    assert f"{frame['accuracy']['bars'][0]['value']:.3f}" == tiles[20, ridge[20]]
    assert pd.read_csv(BytesIO(download(kiosk, "map.csv")))["on_ridge"].sum() == len(ridge)


def test_random_labels_open_on_nothing_and_get_no_ridge_and_no_offer():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(240, 12)).round(3)).add_prefix("x")
    table[["a", "b", "c"]] = rng.integers(0, 2, (240, 3))
    app = upload(visit(), {"random.csv": table.to_csv(index=False).encode()})
    assert ask(app)["empty"] == ["W", "M"]
    for share in (0, 0.2):
        assert ask(app, "advice", share=share)["message"].startswith("No selection beats chance")
    assert not ask(app, "map", slider="mu1")["charts"]["map"]["lines"][0]["x"]
