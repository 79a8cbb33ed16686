"""Each lesson's task can be solved, and the answer to its prediction and its explanation are true."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from trisjfsc import planted_demo
from trisjfsc.teaching.lessons import (
    LESSONS,
    band,
    bound,
    chance,
    compression,
    enhancement,
    features,
    missing,
    norms,
    pictures,
)

# Positions that solve each task, and near misses on either side.
TASKS = {
    "norms": ([(0.3, 40)], [(0.2, 40), (0.45, 40)]),
    "band": ([(16,)], [(12.5,), (20,)]),
    "enhancement": ([(10, 0.15), (3.2, 0.3)], [(6.3, 0.15), (16, 0.15)]),
    "bound": ([(0.5,)], [(0.01,), (1,)]),
    "features": ([(0.15,)], [(0.1,), (0.2,)]),
    "compression": ([(2, 0), (3, 0.3)], [(1, 0), (2, 0.3)]),
    "chance": ([(8, 0.1)], [(6.3, 0.1), (10, 0.1), (20, 0.1)]),
    "missing": ([(70, 0.3)], [(20, 0.3), (200, 0.3)]),
    "pictures": ([(0, 12.5, 0.3), (3, 8, 0.3)], [(0, 12.5, 0.25), (0, 12.5, 0.35)]),
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_task_can_be_solved_and_is_not_at_the_start(name):
    lesson, (solutions, misses) = LESSONS[name], TASKS[name]
    start = tuple(slider.start for slider in lesson.sliders)
    assert {start, *solutions, *misses} <= set(lesson.positions)
    assert [position for position in [start, *solutions, *misses] if lesson.check(*position).solved] == solutions


def test_the_norm_stays_where_squares_follow():
    near, far = norms.cloud(0.2, 20), norms.cloud(0.2, 40)
    assert far.mean[0] - near.mean[0] == pytest.approx(0.2 * 20)
    assert far.median_error == pytest.approx(near.median_error, abs=0.01)
    assert norms.cloud(0.45, 40).median_error < 2


def test_both_kinds_exist_only_in_the_band():
    below, inside, above = (band.fitted(mu1).fit for mu1 in (5, 8, 25))
    assert (below.W.any(), below.M.any(), above.W.any()) == (True, False, False)
    planted = planted_demo().planted
    assert above.M[planted.shared].any(axis=1).all()
    np.testing.assert_array_equal(inside.W.any(axis=1), planted.shared)
    np.testing.assert_array_equal(inside.M != 0, planted.specific)


def test_wrong_labels_are_outvoted_and_then_all_collapses():
    alone, voted, collapsed = (enhancement.fitted(lambda2, 0.15) for lambda2 in (0, 0.32, 25))
    noised = alone.trial.label_noised
    np.testing.assert_array_equal(enhancement.wrong_rows(alone), noised)
    assert enhancement.wrong_rows(voted).sum() < 0.5 * noised.sum() < 0.5 * enhancement.wrong_rows(collapsed).sum()
    assert np.ptp(collapsed.fit.enhanced_labels, axis=0).max() < 0.01


def test_the_papers_solver_may_stop_while_falling_or_flatten_too_high():
    falling, flat, good = map(bound.both_solvers, (0.01, 0.5, 1.0))
    assert falling.last_fall > 0.05
    assert "still falling" in LESSONS["bound"].check(0.01).reason
    assert flat.last_fall < 0.01 < 0.1 < flat.excess
    assert good.excess < 0.01
    for both, lambda1 in ((falling, 0.01), (flat, 0.5)):
        best = both.certified.latest
        assert best.lower_bound <= best.objective <= 1.00101 * best.lower_bound
        assert best.objective == pytest.approx(lambda1 * good.certified.latest.objective, rel=2e-3)


@pytest.mark.parametrize("size", [0.3, 0.5])
def test_each_fault_shows_on_one_axis_only(size):
    rows = features.symptoms(size)
    for fault, shows, hides in ((features.LABELS, "residual", "distance"), (features.FEATURES, "distance", "residual")):
        assert roc_auc_score(rows[fault], rows[shows]) > 0.9
        assert roc_auc_score(rows[fault], rows[hides]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("share", [0, 0.3])
def test_three_codes_keep_the_accuracy_and_the_methods_stay_close(share):
    table = compression.precisions(share)
    assert compression.kept_share(1, share) < 0.97 < 0.98 < compression.kept_share(3, share)
    assert (table["RLC"] - table["PLST"]).abs().max() < 0.02


def test_the_model_selects_from_shuffled_labels_and_the_decoy_test_does_not():
    real, shuffled = chance.selection(2.0, shuffled=False), chance.selection(2.0, shuffled=True)
    assert (real.useful.sum(), shuffled.useful.sum()) == (21, 0)
    assert shuffled.selected.mean() > 0.7
    assert not (shuffled.q_values <= 0.05).any()
    kept = real.q_values <= 0.1
    assert kept[real.useful].mean() > 0.8
    assert (~real.useful[kept]).mean() < 0.2


@pytest.mark.parametrize(("tag", "thing"), list(enumerate(pictures.THINGS)))
def test_the_rainbow_is_shared_and_outlasts_a_tags_own_thing(tag, thing):
    def effects(mu1, share):
        return [pictures.effect(each, tag, mu1, share) for each in ("rainbow", thing)]

    np.testing.assert_allclose(effects(12.5, 0), [[0.9, 0], [0, 0.9]], atol=0.05)
    np.testing.assert_allclose(effects(12.5, 0.35), [[0.4, 0], [0, 0]], atol=0.1)
    np.testing.assert_allclose(effects(16, 0), [[0, 0.9], [0, 0.9]], atol=0.05)
    assert sum(effects(16, 0.35)[0]) < 0.1


def test_the_top_of_the_list_is_nearly_all_missing_tags():
    search = missing.search(0.3)
    assert not search.given[search.ranks < missing.CHECKED.options[-1]].any()
    assert search.lost[search.given == 0].mean() == pytest.approx(1 / 8, abs=0.02)
    assert search.found(40) >= 36


@pytest.mark.parametrize("share", missing.SHARE.options)
def test_at_any_share_several_lengths_of_the_list_solve_the_task_but_not_the_longest(share):
    solved = [LESSONS["missing"].check(checked, share).solved for checked in missing.CHECKED.options]
    assert sum(solved) >= 2
    assert not solved[-1]
