import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from trisjfsc import audit_labels
from trisjfsc.label_noise.near_copies import near_copies


@pytest.mark.parametrize(("n_rows", "n_copies"), [(100, 2), (60, 8), (2600, 2)])
def test_copies_with_rounding_errors_are_joined_and_other_rows_are_not(n_rows, n_copies):
    rng, originals = np.random.default_rng(0), np.tile(np.arange(n_rows), n_copies)
    X = rng.random((n_rows, 12))
    assert len(set(near_copies(X))) > 0.97 * n_rows
    groups = near_copies(X[originals] + rng.normal(0, 1e-3, (len(originals), 12)))
    assert (groups == groups[originals]).mean() > 0.97
    assert len(set(groups)) > 0.97 * n_rows


def test_clusters_and_categories_are_no_copies():
    rng = np.random.default_rng(0)
    clusters = np.repeat(rng.random((5, 2)), 6, axis=0) + rng.normal(0, 1e-3, (30, 2))
    categories = np.column_stack([np.repeat(np.eye(40), 8, axis=0), rng.random(320)])
    assert len(set(near_copies(clusters))) == 30
    assert (np.bincount(near_copies(categories)) == 8).sum() <= 4


def test_a_text_sent_twice_with_a_word_changed_does_not_vouch_for_its_tags():
    rng = np.random.default_rng(0)
    true, wrong = rng.random((150, 2)) < 0.5, rng.random((150, 2)) < 0.1
    words = [[f"w{number}" for number in rng.integers(0, 400, 14)] for _ in range(150)]
    texts = [
        f"{'invoice ' * int(a)}{'password ' * int(b)}{' '.join(own)} {end}"
        for end in ("thanks", "please")
        for (a, b), own in zip(true, words, strict=True)
    ]
    audit = audit_labels(pd.DataFrame({"text": texts}), np.tile(true ^ wrong, (2, 1)))
    assert roc_auc_score(np.tile(wrong, (2, 1)).ravel(), audit.chance_wrong.ravel()) > 0.95
    assert (audit.similar_rows % 150 != np.arange(300)[:, None] % 150).mean() > 0.99
