import io
import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from trisjfsc import Model, explain, load, load_model
from trisjfsc.data.features.grams import CHARACTERS, Grams, Tokens
from trisjfsc.prediction import wide_ridge
from trisjfsc.prediction.model_file import model_bytes

STEMS = {"late": "opozn", "broken": "uszkodz"}


def notes(n_rows, seed=0):
    """Each label has a stem, whose endings hardly ever repeat."""
    rng = np.random.default_rng(seed)
    Y = (rng.random((n_rows, 2)) < 0.4).astype(int)

    def text(tags):
        stems = [stem for stem, tag in zip(STEMS.values(), tags, strict=True) if tag] + ["paczk"]
        words = [stem + "".join(rng.choice(list("aeiouymch"), 4)) for stem in stems]
        return " ".join(rng.permutation([*words, *rng.choice(["to", "jest", "moja", "dzis", "znowu", "ale"], 3)]))

    return pd.DataFrame(Y, columns=list(STEMS)).assign(note=list(map(text, Y)))


ROWS = notes(120)
ROWS.loc[0, "note"] += " kowalski"
MODEL = Model.fit(load(ROWS, labels=list(STEMS), roles={"note": "words"}), card=False)


def test_character_grams_are_those_of_scikit_learn():
    texts = [text.replace("to", "toto") for text in ROWS["note"]]
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True).fit(texts)
    grams, weights = Grams.learned(CHARACTERS, Tokens.of(texts), 10**6)
    assert grams.terms == theirs.get_feature_names_out().tolist()
    for ours in (weights, grams.weights(Tokens.of(texts))):
        np.testing.assert_allclose(ours.toarray(), theirs.transform(texts).toarray(), atol=1e-6)


@pytest.mark.parametrize("exact_rows", [120, 60])
def test_the_ridge_is_that_of_scikit_learn(monkeypatch, exact_rows):
    monkeypatch.setattr(wide_ridge, "EXACT_ROWS", exact_rows)
    monkeypatch.setattr(wide_ridge, "PENALTIES", (0.7,))
    X, Y = Grams.learned(CHARACTERS, Tokens.of(ROWS["note"]), 10**6)[1], ROWS[list(STEMS)].to_numpy(float)
    weights = np.random.default_rng(0).uniform(0.5, 1, 120)
    predictor, held_out = wide_ridge.wide_ridge(X, Y, weights, np.arange(120), 0)
    theirs = Ridge(0.7 * X.toarray().var(axis=0).sum()).fit(X.toarray(), Y, weights)
    np.testing.assert_allclose(predictor.scores(X), theirs.predict(X.toarray()), atol=0.02)
    assert np.square(predictor.scores(X) - Y).mean() < np.square(held_out - Y).mean() < Y.var() / 2


def test_characters_know_new_forms_of_a_word_also_from_the_file():
    new, loaded = notes(200, seed=1), load_model(io.BytesIO(model_bytes(MODEL)))
    assert CHARACTERS in [view.kind for view in MODEL.blend.views]
    assert (MODEL.predict(new) == new[list(STEMS)]).to_numpy().mean() > 0.97
    assert loaded.predictions(new.rename(columns={"note": "Note "})).equals(MODEL.predictions(new))
    assert np.isfinite(loaded.predict_proba(pd.DataFrame({"note": ["", None]}))).all()
    np.testing.assert_allclose(explain(MODEL, new[:3]).scores, MODEL.decision_function(new[:3]))


def test_what_only_one_text_holds_is_not_in_the_file():
    with ZipFile(io.BytesIO(model_bytes(MODEL))) as archive:
        header = json.dumps(json.loads(archive.read("model.json")))
    assert "opozn" in header
    assert "kowal" not in header


def test_a_text_that_says_nothing_is_left_out():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, 200))
    rows = pd.DataFrame({"x": x[0], "y": x[1], "note": notes(200)["note"], "a": (x[0] > 0) * 1, "b": (x[1] > 0) * 1})
    model = Model.fit(load(rows, labels=["a", "b"], roles={"note": "words"}), card=False)
    assert model.blend is None
