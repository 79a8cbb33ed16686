import math

import pandas as pd
import pytest
from scipy import stats

from trisjfsc.evaluation.comparison import chance_margin, compare


def test_the_margin_is_a_widened_t_interval():
    differences = pd.Series([0.01, 0.03, 0.02, 0.0, 0.04])
    interval = stats.ttest_1samp(differences, 0).confidence_interval()
    assert chance_margin(differences) == pytest.approx((interval.high - interval.low) / 2 * math.sqrt(1 + 5 / 2))


def test_ranks_and_verdicts_follow_the_metrics_direction():
    values = {"TriS-JFSC": [0.5, 0.6, 0.7], "BR": [0.6, 0.701, 0.8], "Ridge": [0.55, 0.5, 0.72]}
    runs = pd.DataFrame(
        {"method": method, "seed": seed, "seconds": 1, "average_precision": value, "hamming_loss": value}
        for method, own in values.items()
        for seed, value in enumerate(own)
    )
    table = compare(runs, ["average_precision", "hamming_loss"])
    assert list(table["rank"]) == [2, 1, 3, 2, 3, 1]
    assert list(table["verdict"]) == ["", "better", "within noise", "", "worse", "within noise"]
