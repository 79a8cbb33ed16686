import numpy as np
import pandas as pd
import pytest

from trisjfsc.evaluation.paper.claims import claims
from trisjfsc.evaluation.registry import MODEL


@pytest.mark.parametrize(
    ("means", "verdicts"),
    [([0.8, 0.79], ["holds (1 of 1)"]), ([0.8, 0.7], ["does not hold (0 of 1)"]), ([np.nan, np.nan], [])],
)
def test_a_claim_is_judged_only_where_the_metric_has_a_value(means, verdicts):
    fig4 = pd.DataFrame({"dataset": "own", "method": MODEL, "parameter": "n_neighbors", "value": [3, 5], "mean": means})
    assert [claim.verdict(MODEL) for claim in claims({"fig4": fig4})] == verdicts
