import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from trisjfsc import AutoTriSJFSC, Model, Noise, Preparation, TriSJFSC, load_model, make_trial, read_frame
from trisjfsc.data import Source
from trisjfsc.data.dataset import assemble
from trisjfsc.data.features.words import CEILING, Vocabulary, split_words
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.measures import measures
from trisjfsc.data.schema.roles import FEATURE_TAGS, LABEL, WORDS
from trisjfsc.data.spelling import folded
from trisjfsc.evaluation.noised import noised_dataset
from trisjfsc.prediction.model_file import model_bytes

RNG = np.random.default_rng(0)
Y = (RNG.random((90, 2)) < 0.4).astype(int)
SCRIPTS = {  # what stands between words, a word for each label, and other words
    "English": (" ", "late broken the parcel came today"),
    "Chinese": ("", "迟到 破损 包裹 今天 我们 收到"),
    "Japanese": ("", "おくれた こわれた 荷物 今日 わたし ダンボール"),
    "Thai": ("", "ล่าช้า ชำรุด พัสดุ วันนี้ เรา ได้รับ"),
    "Hindi": (" ", "देरी टूटा पार्सल आज हमें मिला"),
}


def reviews(script="English"):
    between, words = SCRIPTS[script][0], np.array(SCRIPTS[script][1].split())
    rng = np.random.default_rng(1)
    texts = [between.join(rng.permutation([*words[:2][row == 1], *rng.choice(words[2:], 4)])) for row in Y]
    return pd.DataFrame({"price": rng.uniform(5, 9, 90).round(2), "review": texts, "a": Y[:, 0], "b": Y[:, 1]})


def loaded(table):
    roles = {"review": WORDS, "owns": FEATURE_TAGS, "a": LABEL, "b": LABEL}
    return assemble("table", table, table[["a", "b"]].to_numpy(float), ["a", "b"], roles, fingerprint="")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<p class="x">Fish &amp; CHIPS</p><script>go()</script>, 1 < 2!', "fish chips 1 2 !"),
        ("Don’t STRASSE Straße 😀❤️", "don't strasse strasse 😀 ❤"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("iPhone很好。", "iphone 很 好 很好"),
        ("ดีมาก", "ดีม มา าก ดีมา มาก"),
    ],
)
def test_the_words_of_a_text(text, words):
    assert split_words(text) == words.split()


def test_the_weights_are_capped_tf_idf():
    texts = reviews()["review"].tolist()
    expected = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform([*texts, "once"]).toarray()
    vocabulary, learned = Vocabulary.learned([*texts, "once"], 100)
    for weights in (learned, vocabulary.weights([*texts, "once"])):
        np.testing.assert_allclose(weights.toarray(), np.minimum(expected / CEILING, 1))


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_planted_words_are_learned(script):
    trial = make_trial(loaded(reviews(script)))
    model = TriSJFSC(scale=False).fit(trial.X_train, trial.Y_train)
    assert trial.score(model)["micro_f1"] > 0.95
    for feature, word in zip(model.coef_.argmax(axis=1), SCRIPTS[script][1].split(), strict=False):
        assert trial.feature_names[feature].removeprefix("review: ") in folded(word)


def test_the_vocabulary_is_the_training_rows_and_the_output_is_sparse():
    table = reviews()
    table.loc[60:, "review"] += " zebra"
    table.loc[3, ["price", "review"]] = np.nan
    data = loaded(table)
    preparation = Preparation().fit(data.features[:60], data.Y[:60])
    assert set(data.feature_names) - set(preparation.get_feature_names_out()) == {"review: zebra"}
    prepared = preparation.transform(data.features[:60])
    assert sparse.issparse(prepared)
    assert (prepared.min(), prepared.max()) == (0, 1)
    assert preparation.set_output(transform="pandas").transform(data.features).shape == (90, 7)
    assert len(Preparation(max_words=3).fit(data.features).low_) == 4


@pytest.mark.parametrize("estimator", [TriSJFSC(), AutoTriSJFSC()])
def test_a_saved_model_scores_new_texts(estimator):
    model = Model.fit(loaded(reviews()), estimator)
    saved = load_model(io.BytesIO(model_bytes(model)))
    content = b"review,price\nThe <b>LATE</b> parcel came,6\nbroken parcel came today,7\n,7\n404,8\n"
    rows = read_frame(Source("new.csv", content))
    assert saved.predict(rows)[:2].tolist() == [[1, 0], [0, 1]]
    np.testing.assert_allclose(saved.decision_function(rows), model.decision_function(rows))


def test_words_can_be_inspected_and_noised():
    data = loaded(reviews())
    assert measures(data)["encoded_features"] == 7
    [giveaway] = [finding for finding in examine(data) if finding.kind == "giveaways"]
    assert (giveaway.columns, giveaway.remedies) == (("review",), ())
    assert noised_dataset(data, Noise("feature", 0.2), 0).feature_names == data.feature_names


def test_several_answers_and_skipped_questions():
    rows = ['often,"car, bicycle",1,0', ",car,0,1", "never,,1,0", ',"skates, Car",0,1', ",bicycle,1,1"]
    data = loaded(pd.read_csv(io.StringIO("\n".join(["q,owns,a,b", *rows]))))
    assert [name.lower() for name in data.feature_names] == [
        *("q=never", "q=often", "q=(blank)", "owns=bicycle", "owns=car", "owns=skates")
    ]
    assert data.X[1:4].tolist() == [[0, 0, 1, 0, 1, 0], [1, 0, 0, 0, 0, 0], [0, 0, 1, 0, 1, 1]]
    preparation = Preparation.from_dict(Preparation().fit(data.features).to_dict())
    with pytest.warns(UserWarning, match="'boat'"):
        new = preparation.transform(pd.DataFrame({"q": [None], "owns": ["boat,SKATES"]}))
    assert new.tolist() == [[0, 0, 1, 0, 0, 1]]
