"""The audit claims nothing before checks, learns from them, and measures its flags before they are accepted."""

from functools import cache

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from trisjfsc import DataError, audit_labels, load
from trisjfsc.label_noise.checks import logistic_mode

_RNG = np.random.default_rng(0)
X = _RNG.standard_normal((700, 4))
TRUE = (X[:, :3] > 0.3).astype(float)
JUDGED = (X[:, :3] + _RNG.normal(0, 0.5, TRUE.shape) > 0.3).astype(float)  # errs on hard cases alone


@cache
def audited():
    return audit_labels(X, JUDGED)


def checked(audit, truth, n_checks):
    for _ in range(n_checks // 5):
        decisions, cells = audit.decisions.copy(), audit.first_cells(5)
        decisions[cells] = truth[cells]
        audit = audit.after(decisions)
    return audit


def test_before_any_check_there_is_an_order_but_no_count_or_chance():
    audit = audited()
    ranking = audit.ranking(50)
    assert (TRUE != JUDGED)[tuple(zip(*ranking.index, strict=True))].mean() > 0.9
    assert ranking["chance"].isna().all()
    assert "%" not in audit.report()
    assert "about" not in audit.report()
    assert not audit.outlook()


def test_the_same_labels_are_mistakes_or_chance_as_the_checks_say():
    judged, recorded = (checked(audited(), truth, 30) for truth in (TRUE, JUDGED))
    assert judged.flagged.sum() > 30
    assert judged.chance_wrong[judged.flagged].mean() == pytest.approx(
        (TRUE != JUDGED)[judged.flagged].mean(), abs=0.15
    )
    assert judged.errors_left[1] <= (TRUE != JUDGED).sum() - 30 <= judged.errors_left[2]
    assert "should find about" in judged.summary()
    assert not recorded.flagged.any()
    assert "0 of 30 checked cells were wrong" in recorded.summary()
    assert "no longer worth going on" in recorded.summary()


def test_habits_are_learned_by_direction_and_by_label():
    only_extra = np.minimum(TRUE, JUDGED)
    assert (checked(audited(), only_extra, 30).ranking(20)["given"] == 1).all()
    only_first = np.column_stack([TRUE[:, 0], JUDGED[:, 1:]])
    assert (checked(audited(), only_first, 30).ranking(10)["label"] == audited().label_names[0]).all()


def test_the_argument_learns_as_the_method_does():
    later = checked(audited(), TRUE, 10)
    np.testing.assert_allclose(audit_labels(X, JUDGED, decisions=later.decisions).chance_wrong, later.chance_wrong)
    assert not later.chance_wrong[~np.isnan(later.decisions)].any()


def test_outcomes_are_surprising_and_not_wrong():
    audit = audit_labels(X, JUDGED, outcomes=True)
    assert set(audit.ranking()["reason"]) == {"surprisingly absent", "surprisingly present"}
    assert "wrong" not in audit.report()


def test_the_mode_is_that_of_penalised_logistic_regression():
    y = (_RNG.random(len(X)) < expit(X[:, 0])).astype(float)
    peer = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-9).fit(X, y)
    np.testing.assert_allclose(
        logistic_mode(X, np.zeros(len(X)), y, np.full(4, 0.5)).parameters, peer.coef_[0], atol=1e-3
    )


def test_a_spot_check_measures_the_flags_and_says_what_accepting_them_does():
    audit = checked(audited(), TRUE, 30)
    samples = [audit.spot_check(size=20, random_state=seed) for seed in range(100)]
    drawn = {cell for sample in samples for cell in sample.index}
    assert drawn <= set(audit.table().index)
    assert len(drawn) > 0.9 * audit.flagged.sum()

    cells, decisions = tuple(zip(*samples[0].index, strict=True)), np.full(TRUE.shape, np.nan)
    with pytest.raises(DataError, match="20 undecided cells"):
        audit.bulk_change(samples[0], decisions)
    decisions[cells] = JUDGED[cells]
    decisions[cells[0][:15], cells[1][:15]] = 1 - JUDGED[cells][:15]
    change = audit.bulk_change(samples[0], decisions)
    assert (change.precision, change.low, change.high) == pytest.approx((0.75, 0.568, 0.873), abs=1e-3)
    assert change.cells.sum() == audit.flagged.sum() - 20
    assert change.counts["after"].tolist() == change.labels.sum(axis=0).tolist()
    assert change.counts.eval("tags + added - removed == after").all()
    with pytest.raises(DataError, match="not of this audit's flags"):
        audit.after(decisions).bulk_change(samples[0], decisions)


def test_rejections_clear_a_table_of_outcomes_and_its_rare_label_is_never_flagged(shared_data):
    labels = ["churned", "returned", "late", "complaint", "fraud", "stockout"]
    data = load(shared_data / "exports" / "orders.csv", labels=labels).take(slice(1000))
    audit, fraud = audit_labels(data), data.label_names.index("fraud")
    assert not audit.flagged[:, fraud].any()
    assert not checked(audit, 1 - data.Y, 20).flagged[:, fraud].any()
    assert checked(audit, data.Y, 20).flagged.any(axis=1).mean() <= 0.02
