import math

import numpy as np
import pytest

from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.inspection.findings import findings
from trisjfsc.data.inspection.measures import measures
from trisjfsc.data.inspection.overview import cooccurrence, distribution

Y = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 1], [1, 1, 0], [0, 0, 0]])
X = np.array([[1, 2], [1, 2], [3, 1], [4, 0], [5, 7]])


def test_measures_by_hand():
    found = measures(from_arrays(X, Y))
    keys = "cardinality", "label_sets", "mean_ir", "tcs", "scumble", "scumble_cv"
    assert [found[key] for key in keys] == pytest.approx([1.4, 4, 7 / 3, math.log(24), 0.0628764, 1.3011951])
    assert measures(from_arrays(X, np.pad(Y, [(0, 0), (0, 1)])))["mean_ir"] == 1.75


def test_findings_name_what_stands_out():
    text = " ".join(findings(from_arrays(X, np.pad(Y, [(0, 0), (0, 1)]))))
    assert all(part in text for part in ("'label 4'", "1 row without any label", "rows 1, 2"))


def test_labels_that_go_together_are_adjacent():
    first, second = np.random.default_rng(0).random((2, 50)) < 0.4
    data = from_arrays(np.arange(50.0)[:, None] ** 2, np.column_stack([first, second] * 2), label_names=list("abAB"))
    similarity = cooccurrence(data, 10)
    assert "".join(similarity.index).lower() in ("aabb", "bbaa")
    assert similarity.loc["a", "b"] == (first & second).sum() / (first | second).sum()


def test_a_distribution_has_each_groups_shares():
    table = distribution(from_arrays(X, Y), 0, 1)
    assert list(table["with"]) == [0.5, 0, 0.5, 0]
    assert list(table["without"]) == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3])
