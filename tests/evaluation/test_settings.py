import pytest

from trisjfsc import TriSJFSC
from trisjfsc.evaluation.settings import SETTINGS, Settings, Stage
from trisjfsc.model.parameters import Parameters

NOISY = Settings(share=0.1)


@pytest.mark.parametrize("key", SETTINGS)
def test_a_setting_changes_the_keys_of_its_stage_and_the_later_ones(key):
    setting = SETTINGS[key]
    other = Settings.from_keys(NOISY.by_key() | {key: next(o for o in setting.options[1:3] if o != setting.default)})
    changed = [stage for stage in Stage if other.cache_key(stage) != NOISY.cache_key(stage)]
    assert changed == [stage for stage in Stage if stage >= setting.stage]


def test_noise_in_no_rows_is_one_trial():
    assert Settings(noise_kind="swap", size=0.1).cache_key(Stage.TRIAL) == Settings().cache_key(Stage.TRIAL)


def test_the_defaults_are_the_estimators():
    first_fit = TriSJFSC(lambda2=Parameters.lambda2, row_weights="equal")  # what "auto" begins with
    assert Settings().estimator_arguments().items() <= first_fit.get_params().items()
