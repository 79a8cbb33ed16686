import math

import numpy as np
import pytest

from tests.data.samples import read
from trisjfsc import digit_segments, planted_demo, wavy_regions
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.measures import measures
from trisjfsc.data.inspection.overview import cooccurrence, distribution, headline
from trisjfsc.data.inspection.profile import profile_columns
from trisjfsc.data.inspection.rows import named_rows

Y = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 1], [1, 1, 0], [0, 0, 0]])
X = np.array([[1, 2], [1, 2], [3, 1], [4, 0], [5, 7]])


def test_measures_by_hand():
    found = measures(from_arrays(X, Y))
    keys = "cardinality", "label_sets", "mean_ir", "tcs", "scumble", "scumble_cv"
    assert [found[key] for key in keys] == pytest.approx([1.4, 4, 7 / 3, math.log(24), 0.0628764, 1.3011951])
    assert measures(from_arrays(X, np.pad(Y, [(0, 0), (0, 1)])))["mean_ir"] == 1.75


def test_findings_name_what_stands_out():
    text = " ".join(each.message for each in examine(from_arrays(X, np.pad(Y, [(0, 0), (0, 1)]))))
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


ORDERS = "\n".join(
    ["id,size,colour,refunded,late,broken"]
    + [
        f"k{row},{row * 7 % 41 if row != 12 else -999},{'rgb'[row % 3]},{row % 4 // 3},{row % 2},{row % 4 // 3}"
        for row in range(60)
    ]
)


def test_a_finding_names_its_rows_and_its_remedy():
    data = read({"orders.csv": ORDERS}, labels=-2)
    found = {finding.kind: finding for finding in examine(data)}
    assert (found["wild values"].rows, found["wild values"].columns) == ((12,), ("size",))
    assert "line 14" in found["wild values"].message
    assert found["unlabelled rows"].rows == tuple(range(0, 60, 2))
    [remedy] = found["leak"].remedies
    assert data.choices.following(remedy).arguments()["roles"] == {"refunded": "ignore"}
    assert distribution(data, 0, 0)["value"].min() >= 0


@pytest.mark.parametrize("make", [planted_demo, wavy_regions, digit_segments])
def test_clean_data_has_no_wild_values(make):
    assert "wild values" not in [finding.kind for finding in examine(make())]


def test_features_and_columns_are_counted_alike_everywhere():
    data = read({"orders.csv": ORDERS}, labels=-2)
    assert headline(data) == "60 rows, with 2 labels (0.8 a row) to predict from 3 columns; 1 more is set aside."
    assert (measures(data)["encoded_features"], sum(each.n_features for each in profile_columns(data))) == (5, 5)


def test_a_conflict_says_which_labels_are_disputed():
    [conflict] = [finding for finding in examine(from_arrays(X, Y)) if finding.kind == "conflicts"]
    assert conflict.columns == ("label 2",)
    assert list(conflict.details.values()) == [("set 1", "set 1"), ("label 2", ""), ("", "label 2")]


def test_rows_are_named_as_their_files_number_them():
    header, *rows = ORDERS.splitlines()
    files = {"train.csv": "\n".join([header, "", *rows[:40]]), "test.csv": "\n".join([header, *rows[40:]])}
    assert named_rows(read(files, labels=-2), np.array([0, 5, 40])) == "lines 3, 8 of train.csv; line 2 of test.csv"
