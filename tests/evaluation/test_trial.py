from dataclasses import replace

import numpy as np
import pytest

from trisjfsc import Noise, make_trial, planted_demo


def test_noise_goes_into_scaled_training_rows_alone():
    clean, noised = (make_trial(planted_demo(), Noise("hybrid", share), seed=2) for share in (0, 0.3))
    np.testing.assert_allclose([clean.X_train.min(axis=0), clean.X_train.max(axis=0) - 1], 0, atol=1e-12)
    assert noised.X_train.min() < -0.5
    assert np.array_equal(noised.X_train[~noised.feature_noised], clean.X_train[~noised.feature_noised])
    assert np.array_equal(noised.X_test, clean.X_test)
    assert np.array_equal(noised.Y_test, clean.Y_test)
    assert np.array_equal(noised.Y_given, clean.Y_train)


def test_altering_test_rows_leaves_the_training_rows_alone():
    data = planted_demo()
    trial = make_trial(data)
    frame = data.frame.copy()
    frame.iloc[trial.test_rows, 0] = 3 * data.X[:, 0].max()
    altered = make_trial(replace(data, frame=frame))
    assert np.array_equal(altered.X_train, trial.X_train)
    assert altered.X_test[:, 0].min() > 1


def test_validation_and_test_halves_share_no_row():
    trial = make_trial(planted_demo())
    validation, test = (set(map(tuple, trial.held_out(part)[0])) for part in ("validation", "test"))
    assert len(validation) == len(test) == 100
    assert validation | test == set(map(tuple, trial.X_test))


def test_a_misspelled_half_does_not_give_the_test_rows():
    with pytest.raises(ValueError, match="not 'valid'"):
        make_trial(planted_demo()).held_out("valid")
