from dataclasses import replace

import numpy as np
import pytest

from trisjfsc import Ridge, TriSJFSC, make_trial, planted_demo, tune
from trisjfsc.evaluation.contender import OWN_GRID, Contender
from trisjfsc.evaluation.measurement import best_candidate

TRIAL = make_trial(planted_demo())


def test_the_planted_sparsity_wins_and_poor_candidates_drop_out():
    grid = [{"mu1": [mu], "mu2": [0.6 * mu], "lambda2": [0.01]} for mu in (0.001, 0.01, 0.03, 0.1, 0.3, 8)]
    found = tune(TriSJFSC(scale=False), TRIAL.X_train, TRIAL.Y_train, grid=grid)
    assert found.best["mu1"] == 8
    assert found.table["folds"].min() < found.table["folds"].max()


def test_equal_and_collapsed_candidates_are_skipped():
    # Beyond μ1, a dearer μ2 changes nothing; and λ2 = 100 fuses all rows.
    grid = {"mu1": [1], "mu2": [0.5, 2, 3, 4], "lambda2": [0.01, 100]}
    found = tune(TriSJFSC(scale=False), TRIAL.X_train, TRIAL.Y_train, grid=grid)
    assert found.skipped == 6
    assert list(found.table["mu2"]) == [0.5, 2]


def test_held_out_rows_have_no_say():
    spoiled = replace(TRIAL, X_test=np.nan * TRIAL.X_test, Y_test=1 - TRIAL.Y_test)
    shares = []
    ridge = Contender(Ridge(), OWN_GRID)
    assert best_candidate(ridge, spoiled, shares.append) == best_candidate(ridge, TRIAL)
    assert shares[-1] == 1


@pytest.mark.parametrize("grid", [[], {"alpha": []}, {"alpha": 1}, {"alpha": "10"}, "default"])
def test_a_grid_without_lists_of_values_is_refused(grid):
    with pytest.raises(ValueError, match="must list the values"):
        tune(Ridge(), TRIAL.X_train, TRIAL.Y_train, grid=grid)
