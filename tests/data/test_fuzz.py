"""Garbage gives data or a DataError, and never a traceback. At length: --hypothesis-profile=long."""

import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.data.samples import IDS, NAMES, TAG_LISTS, X, Y, arff, csv_of, read
from tests.data.schema.test_label_forms import NAMED, VECTORS
from tests.hostile import ODD_NUMBERS, damaged
from trisjfsc import DataError, load
from trisjfsc.data import Edits, LabelChoiceNeeded, Source
from trisjfsc.data.export import dataset_csv
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.words import split_words
from trisjfsc.data.inspection.contrast import contrasts
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.profile import profile_columns
from trisjfsc.data.schema.numerals import numeral
from trisjfsc.data.schema.printed import structure
from trisjfsc.data.schema.tag_cells import split_tags
from trisjfsc.figures.profile import profile_html
from trisjfsc.review.corrected import corrected_file

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SIGNS = [*"\"'[]{}(),;:|#%?=\\\t\n\r-.@<>", '""', "\\u", "\\ud83d", "=>", " -> ", "...", "\n\n", "\ufeff", "\u2028"]
WORDS = ["null", "NA", "true", "1e308", "1,5", "5 kg", "c(", "np.int64(", "@data", "@attribute", "-C", "string", "é😀"]
pieces = st.sampled_from(SIGNS + WORDS + ODD_NUMBERS) | st.text(max_size=3)
RECORDS = [
    {"id": name, "v": row, "meta": {"size": row[0]}, "tags": tags}
    for name, row, tags in zip(IDS[:7], X.tolist(), TAG_LISTS, strict=False)
]
WIDE = pd.DataFrame({"id": IDS, "x": X[:, 0], "kind": ["red", "blue"] * 12}).join(pd.DataFrame(Y, columns=NAMES))[:7]
FILES = {
    "wide.csv": WIDE.to_csv(index=False),
    "titled.csv": "Title\n\n" + WIDE.to_csv(index=False, sep=";", decimal=",") + "Total;9;;;;\n",
    "marked.csv": "x,kind [category],tags [tags]\n1,7,a;b\n2.5,8,b\n4,7,\n",
    "spread.csv": "x,tag1,tag2\n1,a,b\n2.5,b,NA\n4,,\n3,c,a\n7,b,c\n",
    "nested.csv": pd.DataFrame(RECORDS).to_csv(index=False),
    "dense.arff": arff(x="x {u,'v w'}", rows=["u,0,1", "'v w',1,0 % c", "?,1,1"]),
    "sparse.arff": '% roles: {"x": "number"}\n' + arff(rows=["{0 1.5,1 1}", "{}", "{0 ?,2 1}, {2}"]),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "columns.json": WIDE.to_json(),
    "rows.svm": "4 3 2\n0,1 0:1.5 2:1\n1 1:2 # c\n 0:3\n0 2:4\n",
}


@st.composite
def mistyped(draw, text):
    """The text with a few of its words and signs replaced, doubled or gone."""
    tokens = re.findall(r"\w+|.", text, re.DOTALL) or [""]
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(tokens) - 1))
        tokens[at] = draw(st.sampled_from(["", tokens[at]])) + draw(pieces | st.sampled_from(tokens))
    return "".join(tokens)


def loaded(files):
    try:
        return read(files)
    except LabelChoiceNeeded as question:
        return read(files, labels=question.proposed)


def check(files):
    try:
        data = loaded(files)
    except DataError:
        return
    assert data.X.shape == (len(data.Y), len(data.feature_names))
    assert not np.isinf(dense(data.X)).any()
    assert np.isin(np.nan_to_num(data.Y), [0, 1]).all()
    examine(data)
    columns = profile_columns(data)
    profile_html(columns, contrasts(data, columns, data.label_names[0]), "")
    np.testing.assert_array_equal(load(Source("again.csv", dataset_csv(data))).Y, data.Y)
    with suppress(DataError):
        corrected_file(data, np.vstack([data.Y[:1] != 1, data.Y[1:]]))


@pytest.mark.parametrize("name", FILES)
def test_each_file_is_read_before_it_is_mistyped(name):
    data = loaded({name: FILES[name]})
    assert len(data.Y) == {"marked.csv": 3, "spread.csv": 5, "dense.arff": 3, "sparse.arff": 3, "rows.svm": 4}.get(
        name, 7
    )


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=settings().max_examples // 3)
@given(st.data())
def test_a_mistyped_file(name, drawn):
    check({name: drawn.draw(mistyped(FILES[name]))})


@given(damaged(RECORDS))
@example([{}, *RECORDS])
@example([*RECORDS, {"\b": "a\0"}])
@example(WIDE.to_dict() | {"x": dict(enumerate(X[:7, 0], start=1))})
def test_json_of_another_shape(records):
    check({"d.json": json.dumps(records)})


@given(st.sampled_from([*NAMED, *VECTORS]), st.integers(0, 6), st.data())
def test_a_mistyped_cell_of_labels(form, row, drawn):
    cells = list(map(NAMED[form], TAG_LISTS[:7]) if form in NAMED else map(VECTORS[form], Y[:7]))
    cells[row] = drawn.draw(mistyped(cells[row]))
    check({"d.csv": csv_of(x=X[:7, 0], tags=cells)})


@settings(max_examples=settings().max_examples * 8)
@given(st.lists(pieces, max_size=10).map("".join))
def test_any_cell(text):
    assert isinstance(structure(text), list | dict | None)
    assert all(tag == tag.strip() for tag in split_tags([text])[1][0])
    assert all(split_words(text))
    assert (number := numeral(text)) is None or not np.isnan(list(number.values.values())).any()


@given(st.lists(st.text(max_size=5), max_size=4), st.sampled_from([repr, json.dumps]))
@example(["\U0001fbcb", "\U0010ffff"], repr)
def test_a_printed_list_reads_back(texts, write):
    assert structure(write(texts)) == texts


@given(damaged({"labels": ["a", "b"], "roles": {"x": "number"}, "key": "x", "label_values": {"1": 1}, "sheet": None}))
def test_damaged_choices(choices):
    with suppress(DataError):
        assert len(read({"d.arff": arff()}, **Edits.from_json(json.dumps(choices)).arguments()).Y)
