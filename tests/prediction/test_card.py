import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, precision_score, recall_score

from trisjfsc import DataError, Model, TriSJFSC, load, load_model, tagged_file
from trisjfsc.data import Source, from_arrays
from trisjfsc.data.intervals import interval
from trisjfsc.prediction.card import GUESSED, PREDICTED, TOO_FEW, Card, Outcomes
from trisjfsc.prediction.counts import beats_guessing, counts_at
from trisjfsc.prediction.model_file import model_bytes

RNG = np.random.default_rng(0)
X = RNG.normal(size=(240, 3))
Y = np.column_stack([X[:, 0] + RNG.normal(0, 0.6, 240) > 0.3, RNG.random(240) < 0.3, np.arange(240) < 2])
DATA = from_arrays(X, Y, label_names=["sign", "coin", "rare"])
STEPS = []
MODEL = Model.fit(DATA, progress=STEPS.append)


def test_the_figures_are_those_of_scikit_learn_and_scipy():
    y, margins = Y[:, :1], X[:, :1]
    card = Card.of(["a"], np.array([0.5]), Outcomes(y * 1.0, np.arange(240), margins, margins, margins - 1), 240)
    row, tags = card.table([0.73]).iloc[0], margins >= np.log(0.73 / 0.27)
    assert (row["precision"], row["recall"]) == pytest.approx((precision_score(y, tags), recall_score(y, tags)))
    assert row["average precision"] == pytest.approx(average_precision_score(y, margins))
    assert row["logistic recall"] == pytest.approx(recall_score(y, margins >= 1))
    exact = binomtest(int((tags & y).sum()), int(y.sum())).proportion_ci(method="wilson")
    assert (row["recall low"], row["recall high"]) == pytest.approx(exact)


def test_intervals_cover_and_chance_is_not_beaten_where_groups_agree():
    rng, groups, covered, beaten = np.random.default_rng(0), np.arange(25).repeat(12), [], []
    for _ in range(200):
        present, margins = (rng.random(25) < 0.5)[groups], rng.normal(size=25)[groups] + rng.normal(0, 0.3, 300)
        _, hits, _, worth = counts = counts_at(present, margins, np.zeros(1), groups)
        low, high = interval(hits / present.sum(), worth)
        covered.append(low <= 0.5 <= high)
        beaten.append(beats_guessing(counts[:, 0], 300, present.sum(), 1))
    assert 0.92 < np.mean(covered) < 1
    assert np.mean(beaten) < 0.02


def test_the_card_says_what_cannot_be_predicted():
    assert MODEL.card.verdicts == [PREDICTED, GUESSED, TOO_FEW]
    assert "Cannot be predicted: 'coin'." in MODEL.card.summary()
    assert MODEL.card.table()["cases"].tolist() == Y.sum(axis=0).tolist()
    assert sorted(STEPS) == STEPS
    assert len(set(STEPS)) == 6


def test_a_few_sure_hits_beat_guessing_though_the_other_cases_rank_last():
    y, margins = np.zeros((130, 1)), np.linspace(0.2, -5, 130)[:, None]
    y[[0, 1, 2, 3, -3, -2, -1]] = 1
    card = Card.of(["a"], np.array([0.5]), Outcomes(y, np.arange(130), margins, margins, margins), 130)
    assert card.verdicts == [PREDICTED]


def test_none_of_many_random_labels_is_predicted_however_common():
    rng = np.random.default_rng(0)
    y, margins = rng.random((300, 200)) < np.linspace(0.1, 0.9, 200), rng.normal(np.linspace(-1, 3, 200), 1, (300, 200))
    found = Outcomes(y * 1.0, np.arange(300), margins, margins, margins)
    assert set(Card.of(list(map(str, range(200))), np.full(200, 0.5), found, 300).verdicts) == {GUESSED}


def test_a_scored_file_says_which_tags_are_guesses():
    file = Source("new.csv", DATA.features.to_csv(index=False).encode())
    assert "guesses, by the card: 'coin'." in tagged_file(MODEL.with_cuts({"coin": 0.01}), file).notes[-1]


def test_a_label_that_only_the_group_gives_away_is_not_predicted():
    rng, customer = np.random.default_rng(0), np.arange(40).repeat(5)
    frame = pd.DataFrame(rng.normal(size=(40, 6))[customer] + rng.normal(0, 0.35, (200, 6)), columns=list("uvwxyz"))
    frame = frame.assign(customer=customer, a=(rng.random(40) < 0.5)[customer] * 1, b=(frame["x"] > 0) * 1)
    card = Model.fit(load(frame, labels=["a", "b"], roles={"customer": "group"})).card
    assert (card.verdicts, card.n_groups) == ([GUESSED, PREDICTED], 40)


def test_a_moved_cut_is_kept_in_the_file_with_the_card():
    cut = MODEL.card.cut_for("sign", 0.9)
    model = load_model(io.BytesIO(model_bytes(MODEL.with_cuts({"sign": cut}))))
    before, after = MODEL.card.table().iloc[0], model.card.table(model.cuts).iloc[0]
    assert before["precision"] < 0.9 <= after["precision"]
    assert after["recall"] < before["recall"]
    assert model.card.table().equals(MODEL.card.table())
    np.testing.assert_array_equal(model.predict(DATA.frame)[:, 0], MODEL.predict_proba(DATA.frame)[:, 0] >= cut)
    assert MODEL.card.cut_for("coin", 0.9) is None


@pytest.mark.parametrize(("cuts", "message"), [({"other": 0.5}, "no label 'other'"), ({"sign": 90}, "from 0 to 1")])
def test_impossible_cuts_are_refused(cuts, message):
    with pytest.raises(DataError, match=message):
        MODEL.with_cuts(cuts)


def test_trisjfsc_gets_chances_and_keeps_its_threshold():
    model = Model.fit(DATA, TriSJFSC(0.1, 0.1))
    np.testing.assert_array_equal(model.predict(DATA.frame), model.decision_function(DATA.frame) >= 0.5)
    assert model.predict_proba(DATA.frame).mean(axis=0) == pytest.approx(Y.mean(axis=0), abs=0.03)


def test_a_few_rows_give_a_model_without_a_card():
    model = Model.fit(from_arrays(X[:8], Y[:8, :2]))
    assert model.card is None
    assert model.predict_proba(DATA.frame).shape == (240, 2)
