import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from benchmarks.generated_data import long_tail
from trisjfsc import DataError, Preparation, load
from trisjfsc.data import Source
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.export import dataset_csv
from trisjfsc.review.corrected import corrected_file
from trisjfsc.review.identity import Identity
from trisjfsc.review.pred_probs import read_probabilities

LISTS = pd.read_csv(io.BytesIO(long_tail(120, 300)), keep_default_na=False)
ROWS = Counter(tag for cell in LISTS["tags"] for tag in cell.split(";") if tag)
FORMS = {
    "lists": (LISTS, "tags"),
    "columns": (LISTS.drop(columns="tags").join(LISTS["tags"].str.get_dummies(";").filter(like="tag")), -300),
}


def loaded(table, labels="tags"):
    return load(Source("tags.csv", table.to_csv(index=False).encode()), labels=labels)


@pytest.fixture(params=FORMS, scope="module")
def data(request):
    return loaded(*FORMS[request.param])


def test_a_long_tail_starts_with_the_labels_that_have_enough_rows(data):
    common = data.with_commonest_labels()
    assert set(common.label_names) == {tag for tag, rows in ROWS.items() if rows >= 10}
    assert common.Y.sum(axis=0).tolist() == [ROWS[tag] for tag in common.label_names]
    assert "of 300 labels" in common.notes[-1].text
    assert common.schema == data.schema
    assert Preparation().fit_transform(common.frame).shape == (120, 30)
    assert np.array_equal(common.take([5, 3]).with_all_labels().Y, data.Y[[5, 3]])
    assert common.with_commonest_labels(20).fingerprint != common.fingerprint != data.fingerprint
    assert common.with_commonest_labels(300).notes == data.notes
    with pytest.raises(DataError, match="At least one"):
        data.with_commonest_labels(0)


@pytest.mark.parametrize(("n_labels", "n_used"), [(200, 200), (201, 10)])
def test_few_labels_are_all_used_and_of_many_some_always_are(n_labels, n_used):
    data = from_arrays(np.arange(n_labels)[:, None] % 7, np.eye(n_labels))
    assert data.with_commonest_labels().Y.shape[1] == n_used


def test_every_written_file_keeps_the_rare_tags(data):
    common = data.with_commonest_labels()
    Y, wanted = common.Y.copy(), data.Y.copy()
    Y[:, 0] = wanted[:, data.label_names.index(common.label_names[0])] = 1 - Y[:, 0]
    assert np.array_equal(load(*corrected_file(common, Y).files, schema=data.schema).Y, wanted)
    again = load(Source("again.csv", dataset_csv(common.with_labels(Y))))
    assert np.array_equal(pd.DataFrame(again.Y, columns=again.label_names)[data.label_names], wanted)


@pytest.mark.parametrize("as_absent", [False, True])
def test_an_unknown_list_can_be_filled_in_and_the_others_stay_unknown(as_absent):
    common = loaded(LISTS.assign(tags=["?", "?", *LISTS["tags"][2:]])).with_commonest_labels()
    common = common.with_unknown_as_absent() if as_absent else common
    Y = common.Y.copy()
    Y[0] = np.arange(Y.shape[1]) == 0
    written = pd.read_csv(io.BytesIO(corrected_file(common, Y).content), keep_default_na=False)
    assert written["tags"].tolist() == [common.label_names[0], "?", *LISTS["tags"][2:]]


def test_twins_keep_their_marks():
    data = loaded(pd.concat([LISTS, LISTS.assign(tags=LISTS["tags"].to_numpy()[::-1])]))
    assert Identity(data.with_commonest_labels()).marks == Identity(data).marks


def test_an_array_of_probabilities_may_cover_all_labels(data):
    np.save(file := io.BytesIO(), data.Y)
    common = data.with_commonest_labels()
    assert np.array_equal(read_probabilities(Source("p.npy", file.getvalue()), common), common.Y)
