import numpy as np
import pytest

from tests.data.samples import read
from trisjfsc import Noise
from trisjfsc.data.export import dataset_csv
from trisjfsc.evaluation.noised import noised_dataset
from trisjfsc.review.rows import audit

X = np.random.default_rng(0).normal(size=(150, 2)).round(3)
TRUE = np.column_stack([X[:, 0] > 0.5, X[:, 1] > 0.5, X.sum(axis=1) > 0.5, X[:, 0] > 1, X[:, 1] > 1]).astype(int)
WRONG = [10, 20, 30, 40, 50, 60]


def table(Y):
    rows = [f"k{row},same,{100 * x},{y},{','.join(map(str, Y[row]))}" for row, (x, y) in enumerate(X)]
    return read({"own.csv": "\n".join(["id,note,x,y,a,b,c,d,e", *rows])}, labels=-5)


def test_planted_faults_are_ranked_first_and_corrected():
    Y = TRUE.copy()
    Y[WRONG] = 1 - Y[WRONG]
    result = audit(table(Y), Noise(), 0)
    top = result.label_table().head(len(WRONG))
    assert sorted(top["Row"]) == [place + 1 for place in WRONG]
    assert set(top["ID"]) == {f"k{place}" for place in WRONG}
    assert dataset_csv(result.corrected(top.index)) == dataset_csv(table(TRUE))
    nearest = result.evidence(10)["Row"].to_numpy() - 1
    scaled = X / result.estimator.feature_range_ / np.ptp(X, axis=0)
    assert list(nearest) == list(np.argsort(np.linalg.norm(scaled - scaled[10], axis=1))[:6])


def test_injected_noise_stays_out_of_the_corrected_data():
    data = table(TRUE)
    result = audit(data, Noise("hybrid", 0.2), 0)
    assert result.label_table()["Injected"].sum() == 30
    assert dataset_csv(result.corrected(np.zeros(0, dtype=int))) == dataset_csv(data)


def test_the_noised_copy_is_in_the_files_units():
    data = table(TRUE)
    noised = noised_dataset(data, Noise("hybrid", 0.4, 0.5), 0)
    added = (noised.X - data.X) / np.ptp(data.X, axis=0)
    assert added.any(axis=1).sum() == (noised.Y != data.Y).any(axis=1).sum() == 60
    assert added[added.any(axis=1)].std(axis=0) == pytest.approx(0.5, abs=0.12)
    assert list(noised.frame) == list(data.frame)
