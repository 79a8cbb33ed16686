import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.data.samples import read
from tests.review import planted
from trisjfsc import DataError, audit_labels
from trisjfsc.cli import main
from trisjfsc.data import Source
from trisjfsc.review.pred_probs import checked_probabilities, read_probabilities

NAMES = planted.LABELS
P = pd.DataFrame(expit(6 * planted.TRUE - 3 + np.random.default_rng(0).normal(0, 0.5, (150, 3))), columns=NAMES)
Y = pd.DataFrame(planted.GIVEN, columns=NAMES)


@pytest.mark.parametrize("X", [None, np.random.default_rng(1).random((150, 4))])
def test_the_users_model_finds_what_the_features_cannot(X):
    audit = audit_labels(X, Y, pred_probs=P[NAMES[::-1]])
    assert sorted(audit.ranking(5).index) == planted.WRONG
    assert X is None or not audit_labels(X, Y).can_judge


def test_scikit_learns_list_of_two_columns_is_taken():
    listed = [np.column_stack([1 - P[name], P[name]]) for name in NAMES]
    np.testing.assert_array_equal(checked_probabilities(listed, Y.shape, NAMES), P)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (P[1:], r"shape \(149, 3\), but the labels have 150 rows and 3 columns"),
        (P.to_numpy().T, r"shape \(3, 150\)"),
        (P.rename(columns={"late": "slow"}), "no column for 'late'"),
        (P.assign(late=1.5), "holds 1.5 for 'late' in its row 1"),
        (P.assign(late=np.nan), "holds no number for 'late'"),
        (P.assign(late="high"), "table of numbers"),
        (None, "nothing to judge the labels by"),
    ],
)
def test_probabilities_that_do_not_fit_are_refused(values, message):
    with pytest.raises(DataError, match=message):
        audit_labels(None, Y, pred_probs=values)


def test_a_file_is_joined_by_id_in_any_spelling_or_is_an_array():
    data = read({"tickets.csv": planted.tickets()}, labels="tags")
    table = P.rename(columns=str.upper).assign(id=data.ids)[::-1]
    text = table.to_csv(index=False, sep=";", decimal=",").encode()
    np.testing.assert_allclose(read_probabilities(Source("p.csv", text), data), P)
    np.save(array := io.BytesIO(), P.to_numpy())
    np.testing.assert_array_equal(read_probabilities(Source("p.npy", array.getvalue()), data), P)
    with pytest.raises(DataError, match="no row for 'T-149'"):
        read_probabilities(Source("p.csv", table[1:].to_csv(index=False).encode()), data)
    with pytest.raises(DataError, match="not an array"):
        read_probabilities(Source("p.npy", text), data)


def test_the_command_takes_them(tmp_path, capsys):
    table, probabilities, output = (tmp_path / name for name in ("table.csv", "p.csv", "ranking.csv"))
    Y.assign(noise=np.random.default_rng(2).random(150)).to_csv(table, index=False)
    P.to_csv(probabilities, index=False)
    command = ["audit", str(table), "--labels", ",".join(NAMES), "--pred-probs", str(probabilities), "--top", "5"]
    assert main([*command, "-o", str(output)]) == 0
    assert sorted(pd.read_csv(output)["row"] - 2) == [row for row, _ in planted.WRONG]
    (P * 100).to_csv(probabilities, index=False)
    assert main(command) == 1
    assert "Give probabilities from 0 to 1" in capsys.readouterr().err
