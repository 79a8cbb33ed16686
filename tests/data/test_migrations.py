"""Each file in stored/ was written by the release that had no schemas."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

from tests.data.exports import Y, opened
from tests.data.schema.test_exports import boxes
from trisjfsc import DataError, load, load_model, read_frame, wavy_regions
from trisjfsc.data.migrations import as_released, migrated_query, released_fingerprint
from trisjfsc.prediction.model_file import model_bytes
from trisjfsc.review.identity import Identity

STORED = Path(__file__).parent / "stored"
RELEASED = json.loads((STORED / "orders.json").read_text())


@pytest.mark.parametrize("reading", RELEASED["readings"])
def test_the_released_fingerprint_is_found_again(reading):
    data = load(STORED / "orders.csv", **reading["arguments"])
    assert released_fingerprint(data) == reading["fingerprint"] != data.fingerprint
    assert released_fingerprint(data, unknown_as_absent=True) == reading["unknown_as_absent"]


def test_generated_data_has_kept_its_fingerprint():
    assert released_fingerprint(wavy_regions()).startswith("433a0c2ca1a4d65e")


def test_the_labels_of_a_first_link_become_choices():
    assert migrated_query({"labels": ["a", "b"]})["choices"] == ['1:{"labels":["a","b"]}']
    assert migrated_query({"labels": ["a"], "choices": ["1:{}"]})["choices"] == ["1:{}"]


def test_a_model_of_version_2_reads_new_rows_as_it_did():
    released = load_model(STORED / "orders-2.trisjfsc")
    for model in (released, load_model(io.BytesIO(model_bytes(released)))):
        rows = read_frame(STORED / "new-orders.csv", like=model.reading)
        assert rows["price"].tolist() == [1200, 2100, 1900]
        np.testing.assert_allclose(model.decision_function(rows), RELEASED["scores"], atol=1e-6)
    with pytest.raises(DataError, match="where the labels are"):
        load(STORED / "orders.csv", schema=released.schema)


def test_only_a_link_without_digests_is_read_column_by_column():
    released = {"file": ["a.csv"], "choices": ['1:{"labels":-2}']}
    assert migrated_query(released)["choices"] == ['2:{"labels":-2,"shapes":false}']
    assert migrated_query(released | {"digest": ["0a1b2c3d"]})["choices"] == released["choices"]


def test_a_list_made_with_meanings_that_are_now_proposed_still_belongs_to_its_file():
    text = boxes(Y, "Modes (choice={0})", "Checked", "Unchecked")
    then = opened(text, shapes=False, labels=opened(text).label_names, label_values={"Checked": 1, "Unchecked": 0})
    assert Identity(as_released(opened(text))).file == Identity(then).file != Identity(opened(text)).file
