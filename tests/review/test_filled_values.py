import numpy as np
import pytest

from trisjfsc import audit_labels


@pytest.mark.parametrize("code", [np.nan, -999])
def test_a_filled_in_value_accuses_no_tag_and_hides_no_other(code):
    rng = np.random.default_rng(0)
    X = rng.normal(60, 10, size=(400, 4))
    true = (X[:, :3] > 65).astype(float)
    Y = np.where(rng.random(true.shape) < 0.06, 1 - true, true)
    blank = np.flatnonzero(Y[:, 0] * true[:, 0])[:12]
    clear = blank[X[blank, 1] > 70][0]
    X[blank, 0], Y[clear, 1] = code, 0
    flagged = audit_labels(X, Y).flagged
    assert not flagged[blank, 0].any()
    assert flagged[clear, 1]
