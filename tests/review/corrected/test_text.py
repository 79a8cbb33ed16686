import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.review.corrected.samples import AFTER, BEFORE, NAMES, X, assert_as_if_written_anew, corrected, sources, tags
from trisjfsc import DataError
from trisjfsc.data import load
from trisjfsc.review.corrected import corrected_file

IDS = [f"item-{row}" for row in range(len(X))]
SCORES = {"bitter": 0.9, "salty": 0.75, "sweet": 0.6}
CELLS = {
    "semicolons": lambda row: ";".join(tags(row)),
    "spaced": lambda row: " | ".join(tags(row)),
    "commas": lambda row: ", ".join(tags(row)),
    "hashtags": lambda row: " ".join(f"#{tag}" for tag in tags(row)),
    "angles": lambda row: "".join(f"<{tag}>" for tag in tags(row)),
    "fastText": lambda row: " ".join(f"__label__{tag}" for tag in tags(row)),
    "list": lambda row: str(tags(row)),
    "escapes": lambda row: json.dumps([f'{tag}\'s "é"' for tag in tags(row)], separators=(",", ":")),
    "tuple": lambda row: str(tuple(tags(row))),
    "set": lambda row: f"{{{str(tags(row))[1:-1]}}}" if row.any() else "set()",
    "NumPy": lambda row: str(np.array(tags(row))),
    "NumPy's repr": lambda row: repr(np.array(tags(row), dtype=object)),
    "R": lambda row: f"c({json.dumps(tags(row))[1:-1]})" if row.any() else "character(0)",
    "Postgres": lambda row: "{" + ",".join(tags(row)).replace("salty", '"salty dish"') + "}",
    "brackets": lambda row: f"[{';'.join(tags(row))}]",
    "choices": lambda row: json.dumps({"choices": tags(row)}) if row.sum() > 1 else "".join(tags(row)),
    "scores": lambda row: str({tag: SCORES[tag] for tag in tags(row)}),
    "pairs": lambda row: str([(tag, SCORES[tag]) for tag in tags(row)]),
    "records": lambda row: json.dumps([{"id": NAMES.index(tag), "name": tag} for tag in tags(row)]),
    "indices": lambda row: str(np.flatnonzero(row).tolist()),
    "vector": lambda row: str(row.tolist()),
    "NumPy vector": lambda row: str(row.astype(float)),
    "bare vector": lambda row: " ".join(map(str, row)),
    "bits": lambda row: "".join(map(str, row)),
    "object": lambda row: json.dumps(dict(zip(NAMES, map(bool, row), strict=True))),
    "hstore": lambda row: ", ".join(f'"{name}"=>"{value}"' for name, value in zip(NAMES, row, strict=True)),
}
WORDS = [("0", "1"), ("No", "Yes"), ("", "x"), ("FALSE", "TRUE"), ("-1", "+1"), ("0.0", "1.0")]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_tags(Y, cell):
    return delimited([["x", "tags", "z"], *([x, cell(row), z] for (x, z), row in zip(X, Y, strict=True))])


@settings(max_examples=15)
@given(
    notes=st.lists(st.text("ab é€\"',;|\t\n=0", max_size=8), min_size=16, max_size=16),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Tasting"], []]]),
    ends_with_line_end=st.booleans(),
    words=st.sampled_from(WORDS),
    cell=st.tuples(st.integers(0, 15), st.integers(0, 2)),
)
def test_nothing_changes_but_the_corrected_cell(
    notes, separator, quoting, line_end, encoding, title, ends_with_line_end, words, cell
):
    def write(Y):
        rows = [
            [f"{n:04}", f"{X[n, 0]:.2f}".replace(".", ","), notes[n].replace("\n", line_end), *(words[y] for y in Y[n])]
            for n in range(16)
        ]
        rows = [*title, ["id", "size", "note", *NAMES], *rows[:9], [], *rows[9:]]
        text = delimited(rows, delimiter=separator, quoting=quoting, lineterminator=line_end)
        return (text if ends_with_line_end else text.removesuffix(line_end)).encode(encoding)

    data, Y = load(*sources({"d.csv": write(BEFORE)}), labels=NAMES, roles={"note": "ignore"}), BEFORE.copy()
    assert corrected_file(data, Y).content == write(BEFORE)
    Y[cell] = 1 - Y[cell]
    assert corrected_file(data, Y).content == write(Y)


@pytest.mark.parametrize("style", CELLS)
def test_a_cell_of_tags_keeps_its_style(style):
    assert_as_if_written_anew(lambda Y: {"d.csv": with_tags(Y, CELLS[style])}, labels="tags")


def test_kept_tags_keep_their_order_spelling_and_score():
    text = "x,tags\n1,\"{'dog': 5, 'Cat': 7}\"\n2,{'cat': 2}\n4,{'ant': 3}\n3,{'cat': 2}\n"
    result = corrected({"d.csv": text}, [[1, 1, 1], [0, 1, 0], [1, 0, 0], [0, 1, 0]])
    assert result.content.decode() == text.replace("7}", "7, 'ant': 3}")


@pytest.mark.parametrize("tag", ["@home", "=b", "+vip", "-misc"])
@pytest.mark.parametrize("guard", ["", "'"])
def test_a_tag_like_a_formula_returns_as_the_file_writes_it(tag, guard):
    text = f"x,tags\n1,{guard}{tag};work\n2,work\n4,{guard}{tag}\n"
    result = corrected({"d.csv": text}, [[1, 0], [1, 1], [1, 0]])
    assert result.content.decode() == f"x,tags\n1,{guard}{tag}\n2,{guard}{tag};work\n4,{guard}{tag}\n"


@pytest.mark.parametrize(("words", "meanings"), [("SR", {"R": 1, "S": 0}), ("01", "nonzero")])
def test_label_values_are_written_as_they_were_meant(words, meanings):
    def write(Y):
        return {"d.csv": delimited([["x", *NAMES], *([X[n, 0], *(words[y] for y in Y[n])] for n in range(16))])}

    assert_as_if_written_anew(write, labels=NAMES, label_values=meanings)


def test_an_answer_that_the_file_never_gives_matches_the_others():
    assert corrected({"d.csv": "x,a\n1,No\n3,No\n2,No\n"}, [[0], [1], [0]], labels="a").content.endswith(
        b"3,Yes\n2,No\n"
    )


def test_a_row_a_tag():
    def write(Y):
        rows = [[IDS[n], X[n, 0], tag] for n in range(16) for tag in tags(Y[n]) or [""]]
        return delimited([["id", "x", "tag"], *rows])

    result = corrected({"d.csv": write(BEFORE)}, labels="tag", key="id")
    assert sorted(result.content.decode().splitlines(True)) == sorted(write(AFTER).splitlines(True))


def test_a_joined_table_and_parts():
    def write(Y):
        labels = pd.DataFrame(Y, IDS, NAMES).rename_axis("id")
        features = pd.DataFrame(X, IDS, ["x", "z"]).rename_axis("id")
        return {
            f"{name}-{part}.csv": table.iloc[rows].to_csv()
            for name, table, parts in (
                ("labels", labels, {"test": slice(None, 4, -1), "train": slice(4, None, -1)}),
                ("features", features, {"train": slice(5), "test": slice(5, None)}),
            )
            for part, rows in parts.items()
        }

    assert_as_if_written_anew(write, labels=NAMES)
    np.testing.assert_array_equal(
        load(*sources({"c.zip": corrected(write(BEFORE), labels=NAMES).content}), labels=NAMES).Y, AFTER
    )


@pytest.mark.parametrize("orient", ["records", "split", "index", "columns", "table", "lines"])
@pytest.mark.parametrize("cell", [tags, CELLS["semicolons"], None])
def test_json(orient, cell):
    def write(Y):
        frame = pd.DataFrame(X, columns=["x", "z"])
        frame = frame.assign(tags=list(map(cell, Y))) if cell else frame.join(pd.DataFrame(Y == 1, columns=NAMES))
        return {
            "d.json": frame.to_json(orient="records", lines=True) if orient == "lines" else frame.to_json(orient=orient)
        }

    assert_as_if_written_anew(write, labels="tags" if cell else NAMES)


@pytest.mark.parametrize("indent", [None, 2])
def test_tags_inside_an_object(indent):
    def write(Y):
        return {
            "d.json": json.dumps(
                [{"x": X[n, 0], "meta": {"by": "é", "tags": tags(Y[n])}} for n in range(16)], indent=indent
            )
        }

    assert_as_if_written_anew(write, labels="meta.tags")


@pytest.mark.parametrize(
    "row",
    [
        lambda x, y: f"{x}, 'a, b', {y[0]}, {y[1]}, {y[2]} % checked",
        lambda x, y: f"{x}\tc\t{y[0]}\t{y[1]}\t{y[2]}, {{2}}",
        lambda x, y: "{" + ",".join([f"0 {x}", "1 'a, b'", *(f"{2 + at} 1" for at in np.flatnonzero(y))]) + "}",
    ],
)
def test_arff(row):
    header = "% mine\n@relation 'r: -C -3'\n@attribute x real\n@attribute s string\n"
    header += "".join(f"@attribute {name} {{0,1}}\n" for name in NAMES) + "@data\n"
    assert_as_if_written_anew(lambda Y: {"d.arff": header + "\n".join(map(row, X[:, 0], Y))})


def test_libsvm():
    def write(Y):
        return {"d.svm": "".join(f"{','.join(map(str, np.flatnonzero(Y[n])))} 1:{X[n, 0]} 2:1.50\n" for n in range(16))}

    assert_as_if_written_anew(write)


def test_some_rows_of_a_file_and_unknowns_that_were_taken_as_absent():
    text = "x,a,b\n1,1,?\n3,0,1\n2,?,0\n7,1,0\n"
    data = load(*sources({"d.csv": text}), labels=-2).with_unknown_as_absent().take([2, 0])
    assert corrected_file(data, [[0, 1], [1, 0]]).content.decode() == text.replace("?,0", "?,1")


@pytest.mark.parametrize(
    ("text", "Y", "cause"),
    [
        ("x,tags\n1,a;b\n3,a\n2,b\n", [[1, np.nan], [1, 0], [0, 1]], "line 2: a list of tags cannot say"),
        ("x,a,b\n1,1,0\n3,,1\n2,0,0\n", [[1, 0], [np.nan, 1], [1, 0]], "'a' would then be read wrongly in line 3"),
        ("0 1:1\n1 1:3\n0,1 1:2\n", [[1, np.nan], [0, 1], [1, 1]], "LIBSVM cannot say"),
    ],
)
def test_what_a_file_cannot_say_is_refused(text, Y, cause):
    with pytest.raises(DataError, match=cause):
        corrected({"d.txt": text}, Y, labels=-2 if "a,b" in text else None)


def test_every_form_takes_corrections(shared_data):
    folder = shared_data / "forms"
    forms = json.loads((folder / "forms.json").read_text())
    for form in [*forms.values(), {"files": ["tickets.csv"], "arguments": {}}]:
        data = load(*(folder / name for name in form["files"]), **form["arguments"])
        Y = np.where(np.random.default_rng(0).random(data.Y.shape) < 0.2, 1 - data.Y, data.Y)
        result = corrected_file(data, Y)
        np.testing.assert_array_equal(load(*result.files, **form["arguments"]).Y, Y)
    old, new = (
        pd.read_csv(io.BytesIO(each.content), dtype=str, na_filter=False) for each in (*data.provenance.files, result)
    )
    assert old.drop(columns="tags").equals(new.drop(columns="tags"))


@pytest.mark.parametrize("as_lines", [True, False])
def test_json_with_comments(as_lines):
    def write(Y):
        records = [{"x": X[n, 0], "tags": tags(Y[n])} for n in range(16)]
        body = "\n// next\n".join(map(json.dumps, records)) if as_lines else json.dumps(records)
        return {"d.json": f"```json\n{body}\n```\n"}

    assert_as_if_written_anew(write)


def test_a_key_that_is_also_a_features_name():
    def write(Y):
        cells = [json.dumps(dict(zip(NAMES, row.tolist(), strict=True))) for row in Y]
        return {"d.csv": pd.DataFrame({"bitter": X[:, 0], "tags": cells}).to_csv(index=False)}

    assert_as_if_written_anew(write)


@pytest.mark.parametrize(("filler", "width"), [("", 3), ("NA", 3), ("", 2)])
@pytest.mark.parametrize("as_json", [False, True])
def test_one_tag_a_cell(filler, width, as_json):
    def write(Y):
        cells = [";".join(tags(row)).split(";", width - 1) for row in Y]
        rows = [row + [filler if row[0] else ""] * (width - len(row)) for row in cells]
        frame = pd.DataFrame(X, columns=["x", "z"]).join(pd.DataFrame(rows).add_prefix("tag"))
        return {"d.json": frame.to_json(orient="records")} if as_json else {"d.csv": frame.to_csv(index=False)}

    assert_as_if_written_anew(write, labels=-width)
