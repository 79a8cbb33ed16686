import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse
from scipy.stats import false_discovery_control
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from trisjfsc import DataError, DecoySelector, Preparation, Ridge, load
from trisjfsc.evaluation.noise import Noise
from trisjfsc.selection.decoys import DecoyTest, stand_in_groups
from trisjfsc.selection.drivers import described
from trisjfsc.selection.evidence import decoys_above, q_values
from trisjfsc.selection.observations import Observations


def planted(n=300, d=12, seed=0):
    """Label 0 rises with x0, label 1 falls with x1, and label 2 rises with x0 and x2."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    scores = np.c_[X[:, 0], -X[:, 1], X[:, 0] + X[:, 2]] + 0.3 * rng.normal(size=(n, 3))
    return X, (scores > 0).astype(float)


def links(selector):
    return {tuple(cell) for cell in np.argwhere(selector.link_support_).tolist()}


PLANTED = {(0, 0), (1, 1), (0, 2), (2, 2)}


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([DecoySelector(0.5, n_shuffles=2)])
def test_it_passes_scikit_learns_check(estimator, check):
    check(estimator)


def test_planted_links_are_found_with_their_direction_on_any_scale():
    X, Y = planted()
    selector = DecoySelector().fit(X * 10.0 ** np.arange(-6, 6) + 3, pd.DataFrame(Y, columns=list("abc")))
    assert links(selector) == PLANTED
    table = selector.table().set_index("feature")
    assert table.loc[["x0", "x1"], ["verdict", "raises", "lowers"]].to_numpy().tolist() == [
        ["linked", "a; c", ""],
        ["linked", "", "b"],
    ]
    assert selector.evidence_.sentence(1, 0.1).startswith("b goes with lower x1 (q ≤ ")


def test_a_feature_that_adds_nothing_to_another_is_only_related():
    X, Y = planted()
    X[:, 3] += 0.6 * X[:, 1]
    selector = DecoySelector().fit(X, Y)
    assert selector.get_support()[3]
    assert not selector.link_support_[3].any()


def test_a_true_features_close_neighbour_is_only_related_but_twins_do_not_cancel_each_other():
    X, Y = planted()
    X[:, 3] = 0.9 * X[:, 1] + 0.44 * X[:, 3]
    X[:, 4] = X[:, 2]
    selector = DecoySelector(n_shuffles=5).fit(X, Y)
    assert links(selector) - {(2, 2), (4, 2)} == PLANTED - {(2, 2)}
    assert selector.link_support_[[2, 4], 2].any()
    assert selector.get_support()[:5].all()
    assert selector.groups_[[1, 2]].tolist() == selector.groups_[[3, 4]].tolist()


def test_a_stand_in_for_a_curve_is_related_though_it_has_no_slope():
    X, _ = planted(600)
    X = np.r_[X, -X]
    X[:, 1] = X[:, 0] + 0.3 * X[:, 1]
    selector = DecoySelector(n_shuffles=5).fit(X, np.abs(X[:, 0]) > 1)
    assert selector.evidence_.verdicts(0.1)[:3].tolist() == ["linked", "related", "chance"]


def test_a_rare_word_that_decides_a_label_is_linked():
    X, Y = planted(600)
    X[:, 5] = Y[:, 1] = np.arange(600) < 4
    assert (5, 1) in links(DecoySelector(n_shuffles=5).fit(X, Y))


def test_a_weak_link_is_found_on_many_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 5))
    Y = np.c_[X[:, 0] + rng.normal(size=20_000), 0.06 * X[:, 1] + rng.normal(size=20_000)] > 0
    assert links(DecoySelector(0.3, n_shuffles=2).fit(X, Y)) == {(0, 0), (1, 1)}


def test_constant_features_give_nothing():
    X, Y = planted(40)
    assert not DecoySelector(n_shuffles=2).fit(0 * X, Y).get_support().any()


def test_shuffled_labels_seldom_give_anything():
    X, Y = planted(100, 20)
    fits = [DecoySelector(n_shuffles=10).fit(X, np.random.default_rng(seed).permutation(Y)) for seed in range(10)]
    empty = [fit for fit in fits if not fit.get_support().any()]
    assert len(empty) >= 8
    assert not empty[0].link_support_.any()
    assert empty[0].evidence_.summary(0.1).startswith("Nothing here is better than chance")


def test_sparse_features_and_unknown_labels():
    rng = np.random.default_rng(0)
    X = (rng.random((900, 250)) < 0.03) * 1.0
    X[:, :2] = rng.random((900, 2)) < 0.4
    Y = np.where(rng.random((900, 2)) < 0.2, np.nan, X[:, :2])
    selector = DecoySelector(0.2, n_shuffles=5).fit(sparse.csr_matrix(X), Y)
    assert links(selector) == {(0, 0), (1, 1)}
    assert sparse.issparse(selector.transform(sparse.csr_matrix(X)))


def test_rare_labels_get_their_own_features_and_a_random_one_none():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 6))
    selector = DecoySelector(n_shuffles=5).fit(X, np.c_[X[:, 0] > 2.1, X[:, 1] < -2.1, rng.random(2000) < 0.01])
    assert links(selector) == {(0, 0), (1, 1)}


def test_the_result_does_not_depend_on_n_jobs_and_progress_is_reported():
    X, Y = planted(80)
    steps = []
    one = DecoySelector(n_shuffles=3).fit(X, Y, progress=steps.append)
    with parallel_config("threading"):  # starting processes would take longer than all other tests here
        two = DecoySelector(n_shuffles=3, n_jobs=2).fit(X, Y)
    assert steps == [1 / 3, 2 / 3, 1]
    np.testing.assert_array_equal(one.evidence_.weights, two.evidence_.weights)
    np.testing.assert_array_equal(one.q_values_, two.q_values_)


def test_a_frame_is_judged_by_column_and_a_category_is_a_group():
    rng = np.random.default_rng(0)
    shop, size, word = rng.choice(list("pqrs"), 200), rng.normal(size=200), rng.choice(["late", "fine"], 200)
    table = pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(200)],
            "noise": rng.normal(size=200),
            "shop": shop,
            "size": np.where(rng.random(200) < 0.1, np.nan, size),
            "note": [
                f"{each} parcel {other}" for each, other in zip(word, rng.choice(["red", "old"], 200), strict=True)
            ],
        }
    )
    labels = pd.DataFrame({"a": shop == "q", "b": size > 0, "c": word == "late"}) ^ (rng.random((200, 3)) < 0.1)
    data = load(table.join(labels), labels=list(labels), roles={"note": "words"})
    pipeline = make_pipeline(DecoySelector(0.05), Preparation(), Ridge()).fit(data.features, data.Y)
    selector = pipeline[0]
    assert list(selector.get_feature_names_out()) == ["shop", "size", "note"]
    assert links(selector) == {(2, 0), (3, 1), (4, 2)}
    groups = selector.table().set_index("feature")["group"]
    assert set(groups.filter(like="shop=")) == {"shop=q"}
    assert selector.evidence_.sentence(0, 0.05).startswith("y0 goes with shop=q (")
    assert pipeline.score(data.features, data.Y) > 0.9


@pytest.mark.parametrize("noise", [Noise(), Noise("hybrid", 0.1)])
def test_a_words_link_is_found_and_plotted_on_a_whole_data_set(noise):
    word = np.random.default_rng(0).choice(["late", "fine", "lost"], 300)
    table = pd.DataFrame({"note": [f"a {each} parcel" for each in word], "a": word == "late", "b": word == "lost"})
    data = load(table, labels=["a", "b"], roles={"note": "words"})
    test = DecoyTest(Observations.of_data(data, 0, noise), 0)
    assert sparse.issparse(test.rows.X) == (noise == Noise())
    driver = described(data, test, test.run(10), 0.1)["a"].drivers[0]
    assert driver.names == ("late",)
    assert driver.rates[0].share < 0.3 < 0.7 < driver.rates[-1].share


def test_groups_gather_round_the_strongest_and_do_not_chain():
    angles = np.radians([0, 35, 70, 105])  # neighbours correlate at 0.82, the next ones at 0.34
    Z = np.sqrt(2) * np.cos(np.linspace(0, 2 * np.pi, 50, endpoint=False)[:, None] + angles)
    assert stand_in_groups(Z, np.array([1, 0, 2, 3]), [None] * 4).tolist() == [1, 1, 1, 3]


def test_q_values_are_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random(40).round(1) ** 3
    np.testing.assert_allclose(q_values(len(p) * p), false_discovery_control(p), atol=1e-11)
    decoys = [np.array([1.0, 3.0]), np.array([2.0])]
    assert decoys_above(np.array([4.0, 2.0, 0.0]), decoys).tolist() == [0.5, 1.5, np.inf]


@pytest.mark.parametrize("share", [0, 1, 10, -0.1, np.nan, "0.1", None])
def test_a_share_outside_0_to_1_is_refused(share):
    with pytest.raises(ValueError, match="false_share must be a number above 0 and below 1"):
        DecoySelector(share).fit(*planted())


def test_data_that_cannot_tell_is_refused():
    X, Y = planted(30)
    with pytest.raises(DataError, match="No label varies"):
        DecoySelector().fit(X, 0 * Y)
    Y[9:] = np.nan
    with pytest.raises(DataError, match=r"too few labelled rows.*at least 10"):
        DecoySelector().fit(X, Y)


def test_copies_of_rows_are_no_evidence():
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(80, 20)), rng.random((80, 3)) < 0.4
    once = DecoySelector(n_shuffles=5).fit(features, labels)
    repeated = DecoySelector(n_shuffles=5).fit(np.tile(features, (8, 1)), np.tile(labels, (8, 1)))
    np.testing.assert_allclose(repeated.q_values_, once.q_values_)
    assert not repeated.get_support().any()
