import json

import numpy as np
import pandas as pd
import pytest

from tests.data.samples import NAMES, TAG_LISTS, X, Y, csv_of, read
from trisjfsc import DataError, load
from trisjfsc.data import LabelChoiceNeeded

NAMED = {
    "python list": str,
    "tuple": lambda tags: str(tuple(tags)),
    "set": lambda tags: str(set(tags)),
    "frozenset": lambda tags: str(frozenset(tags)),
    "numpy": lambda tags: str(np.array(tags)),
    "numpy repr": lambda tags: repr(np.array(tags, dtype=str)),
    "numpy objects": lambda tags: repr(np.array(tags, dtype=object)),
    "numpy scalars": lambda tags: str(list(np.array(tags))),
    "python 2": lambda tags: f"[{', '.join(f'u{tag!r}' for tag in tags)}]",
    "json": json.dumps,
    "nested": lambda tags: json.dumps([tags]),
    "bare": lambda tags: f"[{', '.join(tags)}]",
    "bare with bars": lambda tags: f"[{'|'.join(tags)}]",
    "postgres": lambda tags: "{" + ",".join(f'"{tag}"' if " " in tag else tag for tag in tags) + "}",
    "sql": lambda tags: f"ARRAY{tags}::text[]",
    "r": lambda tags: "character(0)" if not tags else tags[0] if len(tags) == 1 else f"c({json.dumps(tags)[1:-1]})",
    "choices": lambda tags: json.dumps({"choices": tags}) if len(tags) > 1 else "".join(tags),
    "label studio": lambda tags: json.dumps([{"id": 7, "result": [{"id": "k", "value": {"choices": tags}}]}]),
    "records": lambda tags: str([{"id": len(tag), "name": tag} for tag in tags]),
    "scored records": lambda tags: json.dumps([{"label": tag, "score": 0.9} for tag in tags]),
    "pairs": lambda tags: str([(tag, 0.75) for tag in tags]),
    "scores": lambda tags: str(dict.fromkeys(tags, 35.0)),
    "only yes": lambda tags: json.dumps(dict.fromkeys(tags, True)),
    "booleans": lambda tags: json.dumps({name: name in tags for name in NAMES}),
    "numpy booleans": lambda tags: str({name: np.bool_(name in tags) for name in NAMES}),
    "floats": lambda tags: str({name: float(name in tags) for name in NAMES}),
    "chances": lambda tags: str({name: 0.9 if name in tags else 0.02 for name in NAMES}),
    "wrapped object": lambda tags: json.dumps({"cats": {name: int(name in tags) for name in NAMES}}),
    "java map": lambda tags: "{" + ", ".join(f"{name}={name in tags}".lower() for name in NAMES) + "}",
    "hstore": lambda tags: ", ".join(f'"{name}"=>"{int(name in tags)}"' for name in NAMES),
    "json twice": lambda tags: json.dumps(json.dumps(tags)),
    "spark map": lambda tags: "{" + ", ".join(f"{name} -> {name in tags}".lower() for name in NAMES) + "}",
    "answers": lambda tags: ";".join(f"{name}:{int(name in tags)}" for name in NAMES),
    "bare scores": lambda tags: "|".join(f"{tag}=0.{len(tags)}5" for tag in tags),
    "quoted": lambda tags: str(tags)[1:-1],
    "angles": lambda tags: "".join(f"<{tag}>" for tag in tags),
    **{sign: sign.join for sign in ("#", ";#", "; ", "|", "\n", "、", " / ", " & ", "+")},
}
VECTORS = {
    "list": lambda row: str(row.tolist()),
    "floats": lambda row: str(row.astype(float).tolist()),
    "numpy": str,
    "numpy floats": lambda row: str(row.astype(float)),
    "numpy booleans": lambda row: str(row == 1),
    "numpy scalars": lambda row: str(list(row)),
    "signs": lambda row: str(tuple((2 * row - 1).tolist())),
    "json": lambda row: json.dumps((row == 1).tolist()),
    "postgres": lambda row: "{" + ",".join("ft"[bit] for bit in row) + "}",
    "r": lambda row: f"c({', '.join(f'{bit}L' for bit in row)})",
    **{f"joined by {sign!r}": lambda row, sign=sign: sign.join(map(str, row)) for sign in (",", " ", ";", "")},
}


def tagged(cells, **options):
    return read({"own.csv": csv_of(x=X[: len(cells), 0], tags=cells)}, **options)


@pytest.mark.parametrize("form", NAMED)
def test_tags_as_other_tools_print_them(form):
    data = tagged(list(map(NAMED[form], TAG_LISTS)))
    assert (data.label_names, data.Y.tolist()) == (NAMES, Y.tolist())


@pytest.mark.parametrize("form", VECTORS)
def test_a_vector_of_answers_is_no_list_of_indices(form):
    data = tagged(list(map(VECTORS[form], Y)))
    assert (data.label_names, data.Y.tolist()) == (["label 1", "label 2", "label 3"], Y.tolist())


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["C#,Java", "F#", "C#,F#"], ["C#", "F#", "Java"]),
        (["C#", "F#", "Java"], ["C#", "F#", "Java"]),
        (["['a, b', \"it's\"]", "['c']", "[]"], ["a, b", "c", "it's"]),
        (['"a, b", c', "c", '"a, b"'], ["a, b", "c"]),
        (["[0, 2]", "[1]", "[0, 1]"], ["0", "1", "2"]),
        (["[0, 2]", "[1, 2]", "[0, 1]"], ["0", "1", "2"]),
        (["(no genre)", "a|b", "b"], ["(no genre)", "a", "b"]),
        (["[draft]", "a;b", "b"], ["[draft]", "a", "b"]),
        (["EU;NA", "NA", "EU"], ["EU", "NA"]),
        (["__label__a __label__b", "__label__b", ""], ["a", "b"]),
        (["['caf\\xe9', None]", "['b']", "[]"], ["b", "café"]),
        (["{lang:en,b}", "{b}", "{}"], ["b", "lang:en"]),
        (["[__import__('os')]", "['b']", "[]"], ["__import__('os')", "b"]),
    ],
)
def test_awkward_tags_stay_whole(cells, names):
    assert tagged(cells).label_names == names


@pytest.mark.parametrize(
    "cells",
    [["['a', 'b']", "['a']", "['a', 'b"], ["[1, 1, 0]", "[0, 0, 1]", "[1, 1]"], ["[1 0]", "[0 1]", "[0 ... 1]"]],
)
def test_a_broken_list_is_refused_with_its_line(cells):
    with pytest.raises(DataError, match="line 4"):
        tagged(cells)


@pytest.mark.parametrize("cell", ["WrappedArray({}, dog)", "tensor([{}, 0])"])
def test_a_printout_that_is_not_read_gives_no_false_tags(cell):
    with pytest.raises(DataError, match="printed in a way that is not read"):
        tagged([cell.format(first) for first in (0, 1, 1)])


def test_a_null_entry_is_unknown():
    np.testing.assert_array_equal(tagged(["[1, null]", "[0, 1]", ""]).Y, [[1, np.nan], [0, 1], [np.nan, np.nan]])
    np.testing.assert_array_equal(tagged(["{'a': 1, 'b': None}", "{'a': 0, 'b': 1}"]).Y, [[1, np.nan], [0, 1]])


@pytest.mark.parametrize("word", ["none", "N/A"])
def test_a_tag_that_may_mean_no_tag_is_named_and_can_be_dropped(word):
    cells = ["a;b", word, "b"]
    [(note, remedy)] = (data := tagged(cells)).remedies.items()
    assert data.schema.questions == (note,)
    assert note.startswith(f"'{word}'")
    assert tagged(cells, **data.choices.following(remedy).arguments()).Y.tolist() == [[1, 1], [0, 0], [0, 1]]


def test_an_id_chosen_as_tags_is_named():
    data = read({"own.csv": csv_of(x=X[:, 0], code=[f"k{row}" for row in range(len(X))])}, labels="code")
    assert "column 'code' looks like an ID" in data.schema.questions[0]


@pytest.mark.parametrize(
    ("cells", "meanings", "expected"),
    [
        (["R", "s", "I", ""], {"R": 1, "S": 0, "I": None}, [1, 0, np.nan, np.nan]),
        (["1", "0", "-1", ""], {1: 1, 0: 0, -1: None}, [1, 0, np.nan, np.nan]),
        (["1.0", "0.0", "-1.0", ""], {1: 1, -1: None, "": 0}, [1, 0, np.nan, 0]),
        (["12", "0", "0.5", "?"], "nonzero", [1, 0, 1, np.nan]),
    ],
)
def test_label_values(cells, meanings, expected):
    files = {"own.csv": csv_of(x=X[:4, 0], a=cells, b=cells)}
    with pytest.raises(DataError, match="label_values=") as refusal:
        read(files, labels=-2)
    assert set(cells) == set(next(remedy.found for remedy in refusal.value.remedies if remedy.found))
    np.testing.assert_array_equal(read(files, labels=-2, label_values=meanings).Y.T, [expected] * 2)
    as_frame = pd.DataFrame({"x": X[:4, 0], "a": cells})
    np.testing.assert_array_equal(load(as_frame, labels="a", label_values=meanings).Y[:, 0], expected)


def test_a_value_without_a_meaning_is_refused():
    with pytest.raises(DataError, match=r"line 4.*'I'"):
        read({"own.csv": csv_of(x=[1, 2, 3], a=["R", "S", "I"], b="R")}, labels=-2, label_values={"R": 1, "S": 0})


def test_counts_in_a_vector():
    cells = [str((row * 7).tolist()) for row in Y]
    with pytest.raises(DataError, match="nonzero"):
        tagged(cells)
    assert tagged(cells, label_values="nonzero").Y.tolist() == Y.tolist()


def test_every_stored_form_equals_the_clean_file(shared_data):
    folder = shared_data / "forms"
    clean = load(folder / "clean.csv", labels=-3)
    assert clean.Y.sum(axis=0).tolist() == [12, 18, 17]
    for name, case in json.loads((folder / "forms.json").read_text()).items():
        data = load(*(folder / file for file in case["files"]), **case["arguments"])
        assert (data.X.tolist(), data.Y.tolist()) == (clean.X.tolist(), clean.Y.tolist()), name


@pytest.mark.parametrize(
    ("name", "labels", "meanings", "shape", "cardinality"),
    [
        ("cooking-train.jsonl", "cats", None, (2000, 11), 1.469),
        ("goemotions-dev.tsv", "column 2", None, (5426, 28), 1.1758),
        ("Species.xlsx", -64, "nonzero", (802, 64), 3.6995),
    ],
)
def test_public_files_of_text_and_counts(shared_data, name, labels, meanings, shape, cardinality):
    data = load(shared_data / "wild" / name, labels=labels, label_values=meanings)
    assert (data.Y.shape, data.Y.sum(axis=1).mean()) == (shape, pytest.approx(cardinality, abs=1e-3))
    if not meanings:
        assert list(data.roles.values()).count("words") == 1
        with pytest.raises(LabelChoiceNeeded) as question:
            load(shared_data / "wild" / name)
        assert question.value.proposed == labels


def test_tags_that_end_in_a_number_are_no_answers():
    assert tagged(["size:0;hue:1", "size:1", "hue:0"] * 4).label_names == ["hue:0", "hue:1", "size:0", "size:1"]
