import numpy as np
import pytest

from trisjfsc.evaluation.noise import NOISE_KINDS, Noise, NoiseKind, noisy_features, noisy_labels

RNG = np.random.default_rng(0)
X = RNG.random((400, 30))
Y = (RNG.random((400, 20)) < 0.3).astype(float)


def test_feature_noise_has_the_stated_share_and_size():
    noised, rows = noisy_features(X, Noise("feature", 0.25, 0.4), seed=1)
    assert rows.sum() == 100
    assert np.array_equal(noised[~rows], X[~rows])
    assert (noised - X)[rows].std() == pytest.approx(0.4, rel=0.05)
    assert not noisy_labels(Y, Noise("feature", 0.25), seed=1)[1].any()


def test_label_noise_inverts_whole_rows():
    noised, rows = noisy_labels(Y, Noise("label", 0.1), seed=1)
    assert rows.sum() == 40
    assert np.array_equal(noised, np.where(rows[:, None], 1 - Y, Y))
    assert not noisy_features(X, Noise("label", 0.1), seed=1)[1].any()


def test_hybrid_noise_draws_its_two_sets_of_rows_apart():
    noise = Noise("hybrid", 0.3)
    both = noisy_features(X, noise, 1)[1] & noisy_labels(Y, noise, 1)[1]
    assert both.mean() == pytest.approx(0.3**2, abs=0.04)


@pytest.mark.parametrize("kind", ["flip", "hide"])
def test_labels_are_hit_with_the_size_as_probability(kind):
    noised, _ = noisy_labels(Y, Noise(kind, 0.5, 0.2), seed=1)
    assert (noised != Y).mean() == pytest.approx(0.5 * 0.2, abs=0.01)
    assert np.isnan(noised).any() == (kind == "hide")


def test_swapped_rows_get_real_label_sets():
    noised, rows = noisy_labels(Y, Noise("swap", 0.2), seed=1)
    assert rows.sum() == 80
    assert set(map(tuple, noised)) <= set(map(tuple, Y))


@pytest.mark.parametrize("kind", NOISE_KINDS)
def test_a_larger_share_keeps_the_noise_of_a_smaller(kind):
    for add, clean in ((noisy_features, X), (noisy_labels, Y)):
        (less, rows), (more, _) = (add(clean, Noise(kind, share), 4) for share in (0.1, 0.3))
        np.testing.assert_array_equal(less[rows], more[rows])


@pytest.mark.parametrize("arguments", [("pink", 0.1), ("label", 1.5), ("feature", 0.1, -1)])
def test_impossible_noise_is_refused(arguments):
    with pytest.raises(ValueError, match="The noise"):
        Noise(*arguments)


@pytest.mark.parametrize(("kind", "sign"), [("missing", -1), ("extra", 1)])
def test_tags_go_missing_or_are_added_in_proportion_to_the_size(kind, sign):
    Y = (np.random.default_rng(0).random((400, 200)) < 0.1).astype(float)
    Y[0] = np.nan
    some, change = (np.nan_to_num(noisy_labels(Y, Noise(kind, share, 0.3), 0)[0] - Y) for share in (0.5, 1))
    assert set(np.unique(change)) == {0, sign}
    assert sign * change.sum() / np.nansum(Y) == pytest.approx(0.3, abs=0.03)
    assert np.array_equal(some[some.any(axis=1)], change[some.any(axis=1)])


def test_a_new_kind_is_one_entry_and_an_unknown_one_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="not 'erase'"):
        Noise("erase", 0.5)
    monkeypatch.setitem(NOISE_KINDS, "erase", NoiseKind("Erased", "drops all tags", lambda Y, rows, *_: 0 * Y[rows]))
    assert not noisy_labels(Y, Noise("erase", 1), seed=0)[0].any()
