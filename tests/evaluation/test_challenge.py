from dataclasses import replace

import numpy as np
import pytest

from trisjfsc import make_trial, planted_demo
from trisjfsc.evaluation import challenge
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.sweeps import Probe, best_cells, live_values
from trisjfsc.model import Parameters, Problem, ignores_features, solve

GOOD, POOR = Parameters(6.3, 4, 1, 0.02), Parameters(25, 16, 1, 0.02)


def scores(data, trial, tried):
    return [challenge.further_scores(data, trial, Settings(), tried, number) for number in range(challenge.SPLITS)]


def test_a_better_setting_wins_a_worse_one_does_not_and_the_test_rows_have_no_say():
    data = planted_demo()
    trial = make_trial(data)
    found = scores(data, trial, [POOR, GOOD])
    assert challenge.verdict(found, "average_precision").wins
    assert not challenge.verdict([split[::-1] for split in found], "average_precision").wins
    Y, test = data.Y.copy(), trial.test_rows[trial.half("test")]
    Y[test] = 1 - Y[test]
    assert scores(data.with_labels(Y), trial, [POOR, GOOD]) == found


@pytest.mark.parametrize("metric", ["average_precision", "hamming_loss"])
def test_luck_seldom_wins(metric):
    draws = np.random.default_rng(0).normal(size=(200, challenge.SPLITS, 1 + challenge.CHALLENGERS))
    results = ([[{metric: value, "auc": 0.9} for value in split] for split in each] for each in draws)
    assert sum(challenge.verdict(each, metric).wins for each in results) <= 10


@pytest.mark.parametrize(("auc", "wins"), [(0.5, False), (0.7, True)])
def test_a_gain_counts_only_from_a_model_that_beats_chance(auc, wins):
    def split(luck):
        return [{"coverage": 0.5, "auc": 0.5}, {"coverage": 0.4 + luck, "auc": auc + luck}]

    assert challenge.verdict([split(luck) for luck in (-0.01, 0.01) * 4], "coverage").wins == wins


def test_the_challengers_use_the_features_and_are_picked_on_the_validation_rows():
    def cell(validation, test, collapsed=False):
        halves = {"validation": validation, "test": test}
        return Probe({half: {"one_error": value, "selected": 3} for half, value in halves.items()}, collapsed)

    probes = {"flat": cell(0.1, 0.1, collapsed=True), "lucky": cell(0.4, 0.0), "best": cell(0.2, 0.9)}
    assert best_cells(probes, "one_error") == ["best", "lucky"]


def test_a_sweep_ends_where_the_model_does():
    trial = make_trial(planted_demo())
    problem = Problem(trial.X_train, trial.Y_train)
    prices = live_values(problem)["mu1"]
    fits = [solve(problem, replace(GOOD, mu1=mu1, mu2=1000, lambda2=0)) for mu1 in (1.3 * prices[0], *prices[1:])]
    assert [ignores_features(problem, fit) for fit in fits] == [True] + [False] * (len(prices) - 1)
