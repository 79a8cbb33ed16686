import numpy as np
import pandas as pd
import pytest

from tests.data.samples import read
from trisjfsc import DataError, Schema, load, make_trial
from trisjfsc.data.export import dataset_csv

RNG = np.random.default_rng(0)
OWNERS = RNG.integers(0, 60, 240)
BASE = pd.DataFrame({"x": RNG.random(240).round(4), "a": RNG.integers(0, 2, 240), "b": RNG.integers(0, 2, 240)})
CODES = [f"C{owner:03}" for owner in OWNERS]


def loaded(columns, **options):
    return read({"t.csv": pd.DataFrame(columns).join(BASE).to_csv(index=False)}, labels=["a", "b"], **options)


def same_partition(one, other):
    return np.array_equal(pd.factorize(np.asarray(one))[0], pd.factorize(np.asarray(other))[0])


@pytest.mark.parametrize(
    "columns",
    [
        {"customer_id": CODES},
        {"PatientID": OWNERS + 1000},
        {"subject": OWNERS % 8},
        {"customer": [f"Shop {chr(65 + owner % 26)}{chr(97 + owner // 26)}x Ltd" for owner in OWNERS]},
        {"kunde": CODES, "alter": OWNERS % 37 + 20, "ort": OWNERS % 5},
        {"patient_id": OWNERS, "visit_id": OWNERS * 2 + RNG.integers(0, 2, 240)},
    ],
)
def test_an_id_that_repeats_is_proposed_as_the_group(columns):
    data, name = loaded(columns), next(iter(columns))
    assert data.roles[name] == "group"
    assert len(data.Y) == 240
    assert same_partition(data.groups, columns[name])
    assert name not in data.feature_columns


@pytest.mark.parametrize(
    "columns",
    [
        {"order_id": [f"O{row}" for row in [0, *range(239)]]},
        {"region_id": OWNERS % 7},
        {"age": OWNERS + 20},
        {"model": CODES},
        {"subject": np.array(["art", "law", "maths", "music", "physics", "sport", "latin"])[OWNERS % 7]},
        {"user": np.where(OWNERS < 50, 0, OWNERS - 49)},  # the count of a word
        {"Unnamed: 0": np.arange(240) % 120},
    ],
)
def test_categories_numbers_and_plain_ids_are_not(columns):
    assert loaded(columns).groups is None


def test_a_choice_wins_and_a_blank_joins_nothing():
    shops = [["north", "North ", "south", "", "n/a"][row % 5] for row in range(240)]
    data = loaded({"customer_id": CODES, "shop": shops}, roles={"shop": "group"})
    assert data.groups[:5].tolist() == ["north", "north", "south", None, None]
    assert data.roles["customer_id"] != "group"
    assert loaded({"customer_id": CODES}, roles={"customer_id": "id"}).groups is None


def test_several_group_columns_join_their_rows():
    pairs, homes = np.arange(240) // 2, np.arange(1, 241) // 2 + np.arange(240) // 4
    data = loaded({"pair": pairs, "home": homes}, roles={"pair": "group", "home": "group"})
    assert same_partition(data.groups, np.arange(240) // 4)


def test_the_group_survives_a_schema_and_a_download():
    data = loaded({"shop": CODES}, roles={"shop": "group"})
    again = load(*data.provenance.files, schema=Schema.from_json(data.schema.to_json()))
    assert again.groups.tolist() == read({"d.csv": dataset_csv(data)}).groups.tolist() == CODES


def test_the_files_own_parts_score_no_row_of_a_training_group():
    def parts(ids):
        frame = BASE.assign(customer_id=ids)
        files = {"train.csv": frame[:160].to_csv(index=False), "test.csv": frame[160:].to_csv(index=False)}
        return read(files, labels=["a", "b"])

    data = parts(np.arange(240) // 7)
    assert make_trial(data, split="file").test_rows.tolist() == list(range(161, 240))
    assert any("does not score 1 row" in note for note in data.notes)
    assert parts(np.arange(240) % 160).groups is None
    with pytest.raises(DataError, match="leaves no rows to score"):
        make_trial(parts(np.arange(240) % 40), split="file")


def test_orders_are_grouped_by_customer(shared_data):
    data = load(shared_data / "exports" / "orders.csv", labels=-6)
    assert (data.roles["order_id"], data.roles["customer_id"], len(data.Y)) == ("ID", "group", 2000)
