import math
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from trisjfsc.evaluation import significance
from trisjfsc.evaluation.comparison import Comparison, place_of, run_table
from trisjfsc.evaluation.significance import corrected_t, friedman, holm
from trisjfsc.evaluation.trial import CLEAN


def comparison(values):
    """From an array of data sets × methods × splits."""
    sizes = {"rows": 50, "held_out_rows": 50, "training_rows": 100}
    return Comparison(
        run_table(
            place_of(f"set {data}", "ABCDE"[method], CLEAN, seed, seed)
            | {"average_precision": value, "hamming_loss": value, **sizes}
            for (data, method, seed), value in np.ndenumerate(values)
        )
    )


def test_the_corrected_test_is_a_widened_t_test():
    differences, widening = [0.01, 0.03, 0.02, 0.0, 0.04], math.sqrt(1 + 5 / 2)
    plain = stats.ttest_1samp(differences, 0)
    interval = plain.confidence_interval()
    expected = (interval.high - interval.low) / 2 * widening, 2 * stats.t.sf(plain.statistic / widening, 4)
    assert corrected_t(differences, 1 / 2) == pytest.approx(expected)


@pytest.mark.parametrize("differences", [[0.1], [0.1, 0.1, 0.3 - 0.2]])
def test_splits_without_spread_prove_nothing(differences):
    assert np.isnan(corrected_t(differences, 1 / 2)).all()


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03, 0.9]), [0.09, np.nan, 0.04, 0.09, 0.9])


def test_friedman_and_wilcoxon_are_scipys_on_the_means():
    values = np.random.default_rng(0).random((14, 4, 3)) + np.array([0, 0.1, 0.2, 0.6])[:, None]
    means, result = values.mean(axis=2), comparison(values)
    test = result.friedman()
    assert test.statistic == pytest.approx(stats.friedmanchisquare(*means.T).statistic)
    assert test.critical_difference == pytest.approx(2.569 * math.sqrt(4 * 5 / (6 * 14)), abs=1e-3)  # the tabled q
    assert (test.ranks.index[0], result.friedman("hamming_loss").ranks.index[-1]) == ("D", "D")
    wins = result.wins(reference="D")
    assert list(wins["pvalue"]) == pytest.approx([stats.wilcoxon(each, means[:, 3]).pvalue for each in means.T[:3]])
    assert list(wins["losses"]) == list((means[:, :3] < means[:, 3:]).sum(axis=0))
    assert set(wins["verdict"]) == {"worse"}
    assert ["A", "D"] not in [sorted({"A", "D"} & set(group)) for group in test.groups]


def test_four_wins_of_four_are_not_significant():
    test = friedman(pd.DataFrame({"A": [1] * 4, "B": [0] * 4}))
    assert (test.statistic, test.pvalue, test.groups) == (4, 0.125, [["A", "B"]])


@pytest.mark.parametrize(("shape", "levels"), [((6, 2), 3), ((4, 3), 3), ((4, 3), 100), ((3, 4), 3), ((2, 5), 100)])
@pytest.mark.parametrize(("exact_cases", "error"), [(significance.EXACT_CASES, 1e-12), (0, 0.005)])
def test_friedmans_p_is_that_of_listing_every_order(monkeypatch, shape, levels, exact_cases, error):
    monkeypatch.setattr(significance, "EXACT_CASES", exact_cases)
    monkeypatch.setattr(significance, "_exact_spreads", significance._exact_spreads.__wrapped__)
    gains = np.random.default_rng(2).integers(levels, size=shape)
    ranks = stats.rankdata(gains, axis=1)
    squares = np.square(np.array(list(product(*map(permutations, ranks)))).sum(axis=1)).sum(axis=1)
    test = friedman(pd.DataFrame(gains))
    assert test.pvalue == pytest.approx((squares >= squares[0]).mean(), abs=error)
    assert shape[1] == 2 or test.statistic == pytest.approx(stats.friedmanchisquare(*gains.T).statistic)


def test_friedmans_p_nears_chi_squared_on_many_sets():
    gains = np.random.default_rng(0).random((40, 9))
    assert friedman(pd.DataFrame(gains)).pvalue == pytest.approx(stats.friedmanchisquare(*gains.T).pvalue, abs=0.01)


def test_friedman_copes_with_two_methods_and_with_ties():
    assert friedman(pd.DataFrame({"A": [1, 1, 1, 1, 0], "B": [0, 0, 0, 0, 1]})).statistic == pytest.approx(9 / 5)
    assert friedman(pd.DataFrame(np.ones((3, 3)))).pvalue == 1


def test_verdicts_follow_the_metrics_direction():
    result = comparison(np.array([[[0.5, 0.6, 0.7], [0.6, 0.701, 0.8], [0.55, 0.5, 0.72]]]))
    assert list(result.summary()["rank"]) == [2, 1, 3]
    assert list(result.paired()["verdict"]) == ["better", "within noise"]
    assert list(result.paired("hamming_loss")["verdict"]) == ["worse", "within noise"]


def test_alike_methods_are_not_told_apart():
    result = comparison(np.random.default_rng(1).random((30, 5, 5)))
    assert set(result.paired()["verdict"]) == set(result.wins()["verdict"]) == {"within noise"}
    assert len(result.friedman().groups) == 1
