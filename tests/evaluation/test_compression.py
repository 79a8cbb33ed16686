import numpy as np
import pandas as pd
import pytest

from trisjfsc import digit_segments, make_trial
from trisjfsc.data import from_arrays
from trisjfsc.evaluation import compression
from trisjfsc.evaluation.compression import UNCOMPRESSED, enough_codes, enough_score, favoured_noise
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.measurement import measure
from trisjfsc.metrics import METRICS


@pytest.mark.parametrize(
    ("metric", "curve", "expected"),
    [
        ("average_precision", [0.3, 0.495, 0.5, 0.5], 2),
        ("average_precision", [0.55, 0.6, 0.56, 0.5], 2),  # above no compression from the start, as under noise
        ("average_precision", [0.1, 0.2, 0.3, 0.4], None),
        ("ranking_loss", [0.7, 0.6, 0.505, 0.5], 4),
    ],
)
def test_how_few_codes_suffice(metric, curve, expected):
    runs = pd.DataFrame({"method": ["RLC"] * 4 + [UNCOMPRESSED], "top": [1, 2, 4, 8, 8], metric: [*curve, 0.5]})
    guessing = 0.5 - 0.4 * METRICS[metric].sign
    assert enough_codes(runs, "RLC", metric, enough_score(runs, metric, guessing, 0.01)) == expected


def sufficient_codes(data):
    """For PLST, by metric; "unknown" where nothing is learned."""
    trial, recipe = make_trial(data), compression.Recipe("joint")
    fits = [fit for fit in compression.curve_fits(data.Y.shape[1], 3) if fit.method in ("PLST", UNCOMPRESSED)]
    results = {fit: measure(recipe.contender(fit), trial, (), ["validation"]) for fit in fits}
    runs = compression.compression_comparison(results, recipe, Design([0], subset="validation"), data).runs
    chance = compression.chance_scores(trial, recipe, "validation")
    scores = {metric: enough_score(runs, metric, *chance.loc[metric]) for metric in METRICS}
    return {key: "unknown" if each is None else enough_codes(runs, "PLST", key, each) for key, each in scores.items()}


@pytest.mark.parametrize("seed", range(3))
def test_no_number_of_codes_suffices_for_random_labels(seed):
    rng = np.random.default_rng(seed)
    data = from_arrays(rng.random((400, 10)), rng.random((400, 8)) < rng.uniform(0.05, 0.5, 8))
    assert set(sufficient_codes(data).values()) == {"unknown"}


def test_the_digits_compress_under_a_loss_too():
    codes = sufficient_codes(digit_segments())
    assert 1 < codes["hamming_loss"] < 7
    assert 1 < codes["average_precision"] < 7


def test_only_noised_rows_that_outweigh_sound_ones_are_named():
    rows = pd.DataFrame({"noise": ["untouched", "noised labels", "noised features"], "weight": [0.5, 0.7, 0.4]})
    assert (favoured_noise(rows), favoured_noise(rows[:1])) == (["noised labels"], [])
