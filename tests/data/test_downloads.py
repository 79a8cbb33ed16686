import numpy as np
import pandas as pd
import pytest

from trisjfsc.data import Source, load
from trisjfsc.data.export import dataset_arff, dataset_csv, zip_bytes
from trisjfsc.data.features.scaling import dense
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.noised import noised_dataset

DOWNLOADS = {
    "csv": lambda data: Source("data.csv", dataset_csv(data)),
    "arff": lambda data: Source("data.zip", zip_bytes(dataset_arff(data))),
}


def untidy():
    rng, n = np.random.default_rng(0), 60
    words = ["late", "parcel", "broken", "refund", "kind", "slow"]
    frame = pd.DataFrame(
        {
            "code": [f"{row:05}" for row in range(n)],
            "store": rng.choice(["422", "317", "1.50"], n),
            "open": rng.choice(["0", "1"], n),
            "region": rng.choice(["EU", "NA", "=1+1", ""], n),
            "comment": [" ".join(rng.choice(words, 5)) for _ in range(n)],
            "owns": rng.choice(["car", "car, boat", "boat", "[]"], n),
            "point": rng.choice(["[1.5, 2.5]", "[0.5, 3.5]"], n),
            "zip": rng.integers(1000, 9999, n),
            "weight [label]x": rng.integers(1000, 9999, n) / 1000,
            "note [id] [ID]": rng.random(n),
            "late": rng.choice(["0", "1"], n),
            "tags": rng.choice(["late", "late;lost", "", "lost;rude", "?"], n),
        }
    )
    roles = {"code": "id", "store": "category", "open": "category", "comment": "words", "owns": "tags"}
    return load(frame.drop(columns="late"), labels="tags", roles=roles | {"zip": "number", "point": "ignore"})


def assert_reads_back(data, form):
    again = load(DOWNLOADS[form](data))
    assert again.label_names == data.label_names
    np.testing.assert_array_equal(again.Y, data.Y)
    assert [again.roles[name] for name in again.input_columns] == [data.roles[name] for name in data.input_columns]
    assert again.feature_names == data.feature_names
    np.testing.assert_array_equal(dense(again.X), dense(data.X))
    np.testing.assert_array_equal(again.ids, data.ids)
    assert not again.schema.labels.is_guess


@pytest.mark.parametrize("form", DOWNLOADS)
def test_roles_and_tags_read_back(form):
    assert_reads_back(untidy(), form)


@pytest.mark.parametrize("form", DOWNLOADS)
@pytest.mark.parametrize("noise", [Noise("hide", 0.3), Noise("hybrid", 0.3)])
def test_a_noised_copy_reads_back(form, noise):
    assert_reads_back(noised_dataset(untidy(), noise, 0), form)


def test_a_tag_column_stays_one_unless_it_would_lose_a_label():
    data = untidy()
    assert load(DOWNLOADS["csv"](data)).roles == data.roles
    assert_reads_back(data.with_labels(data.Y * [1, 1, 0]), "csv")


def test_a_download_that_a_spreadsheet_saved_again_keeps_its_roles():
    rows = "".join(f"{row % 3};{row},5;{row % 2}\n" for row in range(12))
    data = load(Source("data.csv", f"store [category];weight;late [label]\n{rows}".encode()))
    assert data.roles == {"store": "category", "weight": "number", "late": "label"}
    assert data.frame["weight"][1] == 1.5
