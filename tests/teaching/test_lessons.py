"""Each lesson's “What to notice”, put to the test."""

import numpy as np
from sklearn.metrics import roc_auc_score

from trisjfsc import planted_demo
from trisjfsc.teaching import lessons


def test_the_norm_stays_where_squares_follow():
    near, far = lessons.cloud(0.3, 10), lessons.cloud(0.3, 40)
    assert far.mean[0] - near.mean[0] > 8
    assert max(np.linalg.norm(cloud.median) for cloud in (near, far, lessons.cloud(0.45, 40))) < 2


def test_both_kinds_exist_only_in_the_band():
    below, inside, above = (lessons.band(mu1).fit for mu1 in (5, 8, 16))
    assert (below.W.any(), below.M.any(), above.W.any(), above.M.any()) == (True, False, False, True)
    planted = planted_demo().planted
    np.testing.assert_array_equal(inside.W.any(axis=1), planted.shared)
    np.testing.assert_array_equal(inside.M != 0, planted.specific)


def test_wrong_labels_are_outvoted_and_then_all_collapses():
    alone, voted, collapsed = (lessons.enhancement(lambda2, 0.15) for lambda2 in (0, 0.32, 10))
    noised = alone.trial.label_noised
    np.testing.assert_array_equal(alone.wrong, noised)
    assert voted.wrong[noised].mean() < 0.5
    assert voted.wrong.sum() < 0.6 * noised.sum()
    assert np.ptp(collapsed.fit.enhanced_labels, axis=0).max() < 0.01


def test_the_papers_solver_rests_above_the_bracket():
    excess = {}
    for lambda1 in (0.01, 0.1, 1):
        runs = lessons.both_solvers(lambda1)[1]
        certified, paper = runs["certified"].latest, runs["paper"].latest
        assert certified.lower_bound <= certified.objective <= 1.00101 * certified.lower_bound
        excess[lambda1] = paper.objective / certified.objective - 1
    assert 0.01 < excess[1] < min(excess[0.1], excess[0.01]) / 2


def test_each_fault_shows_on_one_axis_only():
    rows = lessons.symptoms(0.3)[1]
    for fault, shows, hides in (
        ("wrong labels", "residual", "distance"),
        ("corrupted features", "distance", "residual"),
    ):
        assert roc_auc_score(rows[fault], rows[shows]) > 0.95
        assert roc_auc_score(rows[fault], rows[hides]) < 0.62


def test_three_codes_keep_the_accuracy_and_the_methods_stay_close():
    clean, noisy = (
        lessons.squeeze(share).pivot(index="codes", columns="method", values="average_precision") for share in (0, 0.3)
    )
    kept = clean["RLC"] / clean["RLC"][7]
    assert kept[1] < 0.96 < 0.99 < kept[3]
    assert max((table["RLC"] - table["PLST"]).abs().max() for table in (clean, noisy)) < 0.02
