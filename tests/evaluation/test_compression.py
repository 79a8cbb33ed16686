import pandas as pd
import pytest

from trisjfsc.evaluation.compression import UNCOMPRESSED, enough_codes, favoured_noise
from trisjfsc.evaluation.sweeps import best_cell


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
    assert enough_codes(runs, "RLC", metric) == expected


def test_only_noised_rows_that_outweigh_sound_ones_are_named():
    rows = pd.DataFrame({"noise": ["untouched", "noised labels", "noised features"], "weight": [0.5, 0.7, 0.4]})
    assert (favoured_noise(rows), favoured_noise(rows[:1])) == (["noised labels"], [])


def test_the_best_cell_is_no_collapsed_one():
    values = pd.DataFrame([[0.1, 0.9], [0.5, None]])
    assert [best_cell(values, values > 0.8, higher_is_better=way) for way in (True, False)] == [(0, 1), (0, 0)]
