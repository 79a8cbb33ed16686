"""The built-in drawings, whose features are stored."""

import numpy as np
import pytest

from trisjfsc import Patches, TriSJFSC, make_trial, rainbows
from trisjfsc.data.catalogue.drawings import KINDS_FILE
from trisjfsc.data.catalogue.drawings.pen import THING_OF_TAG, drawing, things_in
from trisjfsc.data.pretrained import encoders
from trisjfsc.review.tag_map import tag_map


def covered(row, thing):
    """(12, 12) the patches whose centres lie in the thing's box."""
    (left, top, right, bottom), centres = things_in(row)[thing], (np.arange(12) + 0.5) / 12
    return np.outer((top < centres) & (centres < bottom), (left < centres) & (centres < right))


@pytest.fixture(scope="module")
def data():
    return rainbows()


@pytest.fixture(scope="module")
def fitted(data):
    trial = make_trial(data)
    rows = data.features.iloc[trial.test_rows[:20]]
    model = TriSJFSC(mu1=12.5, mu2=8, lambda2=0, scale=False).fit(trial.X_train, trial.Y_train)
    return trial.test_rows[:20], model, Patches.of(data.album, rows["picture"]).prepared(trial.preparation, rows)


def test_they_need_no_extra(monkeypatch):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    data = rainbows()
    patches = Patches.of(data.album, data.features["picture"].iloc[[5, 2]])
    np.testing.assert_allclose(patches.vectors.mean(axis=(1, 2)), data.X[[5, 2]])
    assert patches.pictures[1].tobytes() == drawing(2).tobytes()
    assert make_trial(data).X_train.shape[1] == data.X.shape[1]


def test_the_stored_kinds_are_those_that_the_backbone_gives(picture_encoder):
    from trisjfsc.data.pretrained.networks import picture_network

    patches = picture_network(encoders.allowed_encoder(encoders.PICTURES)[1]).patches([drawing(0), drawing(319)])
    with np.load(KINDS_FILE) as stored:
        nearest = np.linalg.norm(patches[..., None, :] - stored["centres"], axis=-1).argmin(axis=-1)
        assert (nearest == stored["kinds"][[0, 319]]).mean() > 0.95


def test_the_shared_map_peaks_on_the_rainbow_and_the_specific_on_the_tags_own_thing(fitted):
    rows, model, maps = fitted
    for tag, own in enumerate(THING_OF_TAG.values()):
        for thing, weights in (("rainbow", model.shared_coef_), (own, model.specific_coef_)):
            having = [(row, each) for row, each in zip(rows, maps.of(weights), strict=True) if thing in things_in(row)]
            assert np.mean([each[covered(row, thing), tag].max() == each[..., tag].max() for row, each in having]) > 0.8


def test_the_maps_of_any_function_have_its_values_as_means_and_follow_its_gradient(fitted):
    _, model, maps = fitted
    linear, scores = maps.of(model.coef_.T), maps.X @ model.coef_.T
    np.testing.assert_allclose(maps.of_scores(lambda X: X @ model.coef_.T), linear, atol=1e-3)
    curved, level = maps.of_scores(lambda X: np.tanh(X @ model.coef_.T)), np.tanh(scores)[:, None, None]
    np.testing.assert_allclose(curved.mean(axis=(1, 2)), np.tanh(scores), atol=1e-9)
    np.testing.assert_allclose(curved, level + (1 - level**2) * (linear - scores[:, None, None]), rtol=0.03, atol=0.03)


def test_the_map_of_a_doubted_tag_finds_its_thing_whatever_the_row_says_and_none_in_shuffled_tags(data):
    row = next(row for row in range(320) if {"tree", "sun"} <= things_in(row).keys())
    patches, tags = Patches.of(data.album, data.features["picture"].iloc[[row]]), data.Y[:, 2]
    found = tag_map(data, tags, row, patches)
    assert found[covered(row, "tree")].max() == found.max()
    np.testing.assert_array_equal(found, tag_map(data, np.where(np.arange(320) == row, 0, tags), row, patches))
    by_chance = tag_map(data, np.random.default_rng(0).permutation(tags), row, patches)
    assert by_chance[covered(row, "tree")].max() < found.max() / 3
