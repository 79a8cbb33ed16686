import io
import json
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from tests.data.samples import IDS, NAMES, ROWS, TAG_LISTS, X, Y, arff, csv_of, read, written
from trisjfsc import DataError, Preparation, load
from trisjfsc.data import LabelChoiceNeeded, Source, limits
from trisjfsc.data.formats import read_tables
from trisjfsc.data.formats.base import Wanted
from trisjfsc.review.rows import Rows

FRAME = pd.DataFrame({"id": IDS, "x": X[:, 0], "z": X[:, 1], "tags": TAG_LISTS})
WIDE = FRAME.drop(columns="tags").join(pd.DataFrame(Y, columns=NAMES))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(edit=lambda book: None, old=b"", new=b""):
    book = openpyxl.load_workbook(io.BytesIO(written(WIDE.to_excel, index=False, sheet_name="2025")))
    edit(book)
    package = zipfile.ZipFile(io.BytesIO(written(book.save)))
    return zipped({name: package.read(name).replace(old, new) for name in package.namelist()})


def is_clean(data):
    return (data.X.tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())


NESTED = [{"meta": {"id": row.id, "size": {"x": row.x}}, "z": row.z, "tags": row.tags} for row in FRAME.itertuples()]
FILES = {
    **{
        f"json {orient}": lambda orient=orient: {"d.json": FRAME.to_json(orient=orient, indent=1)}
        for orient in ("records", "columns", "index", "split")
    },
    "json table": lambda: {"d.json": FRAME.to_json(orient="table", index=False)},
    "json lists": lambda: {"d.json": json.dumps(FRAME.to_dict("list"))},
    "json wrapped": lambda: {"d.json": json.dumps({"version": 2, "rows": NESTED})},
    "json by id": lambda: {"d.json": FRAME.set_index("id").to_json(orient="index")},
    "jsonl": lambda: {"d.txt": "\ufeff" + "\r\n\r\n".join(map(json.dumps, NESTED))},
    "parquet": lambda: {"d.parquet": FRAME.set_index("id").to_parquet()},
    "parquet structs": lambda: {"d.parquet": pd.DataFrame(NESTED, index=np.arange(24) ** 2).to_parquet()},
    "parquet vectors": lambda: {"d.parquet": pd.DataFrame({"v": list(X), "labels": list(Y == 1)}).to_parquet()},
    "npz": lambda: {"d.npz": written(np.savez_compressed, X, Y == 1)},
    "npz with a pickle": lambda: {"d.npz": written(np.savez, X=X, y=Y, more=np.array([{}]))},
    "npy": lambda: {"Y.npy": written(np.save, Y), "X.npy": written(np.save, X)},
    "sparse npz": lambda: {"X.npz": written(sparse.save_npz, sparse.csr_array(X)), "Y.npy": written(np.save, Y)},
}


@pytest.mark.parametrize("form", FILES)
def test_formats_read_like_the_clean_table(form):
    assert is_clean(read(FILES[form]()))


@pytest.mark.parametrize("form", ["jsonl", "json records", "parquet", "npz", "npy"])
def test_a_cut_file_is_refused(form):
    with pytest.raises(DataError, match="cut short"):
        read({name: content[:-9] for name, content in FILES[form]().items()})


@pytest.mark.parametrize("form", FILES)
def test_the_limits_hold_for_every_format(form, monkeypatch):
    files = FILES[form]()
    monkeypatch.setattr(limits, "MAX_CELLS", 70)
    with pytest.raises(DataError, match="limit"):
        read(files)


def test_a_numpy_header_is_checked_before_its_array_is_allocated():
    header = written(
        np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 2}
    )
    with pytest.raises(DataError, match="limit"):
        read({"X.npy": header})


def test_a_long_csv_is_refused_by_its_count():
    with pytest.raises(DataError, match="1,100,000 rows"):
        read({"long.csv": "x,a\n" + "1,0\n" * 1_100_000})


@pytest.mark.parametrize(
    ("frame", "labels"),
    [
        (FRAME, None),
        (FRAME.assign(tags=list(map(set, TAG_LISTS))).set_index("id"), "tags"),
        (
            FRAME.assign(tags=[";".join(tags) or None for tags in TAG_LISTS], when=pd.date_range("2025", periods=24)),
            None,
        ),
        (WIDE.convert_dtypes().astype(dict.fromkeys(NAMES, "boolean")), NAMES),
        (WIDE.replace(0, np.nan), -3),
        (pd.DataFrame(np.hstack([X, Y]), index=range(50, 26, -1)), [2, 3, 4]),
    ],
)
def test_data_frames(frame, labels):
    before = frame.copy()
    data = load(frame, labels=labels)
    assert is_clean(data)
    assert data.fingerprint == load(before, labels=labels).fingerprint != load(frame[::-1], labels=labels).fingerprint
    pd.testing.assert_frame_equal(frame, before)


def test_a_null_among_lists_is_unknown_and_long_numbers_keep_their_digits():
    rows = [{"id": 2**62 + row, "x": row % 2, "tags": tags} for row, tags in enumerate([["a"], None, []])]
    data = read({"d.jsonl": "\n".join(map(json.dumps, rows))})
    np.testing.assert_array_equal(data.Y[:, 0], [1, np.nan, 0])
    assert data.frame["id"].tolist() == [str(row["id"]) for row in rows]


def test_a_sheet_can_be_chosen_and_the_others_may_hold_junk():
    def add(book):
        sheet = book.create_sheet("notes")
        for _ in range(40):
            sheet.append(["=1/0", "oops", *"abcdefgh"])

    with pytest.raises(DataError, match="sheet=") as refusal:
        read({"d.xlsx": workbook(add)}, labels=NAMES)
    assert refusal.value.remedies[-1].found == ("2025", "notes")
    data = read({"d.zip": zipped({"d.xlsx": workbook(add)})}, labels=NAMES, sheet="2025")
    assert is_clean(data)
    [part], row = data.provenance.parts, data.provenance.first_places()[1][0]
    assert (part.sheet, part.header_line, row, part.columns.index("sweet")) == ("2025", 1, 2, 5)


def test_a_merged_cell_counts_for_each_of_its_rows():
    assert is_clean(read({"d.xlsx": workbook(lambda book: book.active.merge_cells("F5:F8"))}, labels=-3))


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_a_formula_that_was_never_computed_is_named_unless_its_column_is_left_out(stored):
    files = {"d.xlsx": workbook(lambda book: book.active.cell(4, 3, "=B4*2"), b"</f><v />", b"</f>" + stored)}
    data = read(files, labels=-3)
    assert data.feature_names == ["x"]
    assert "cell C4" in data.schema.questions[0]
    with pytest.raises(DataError, match="cell C4"):
        read(files, labels=-4)
    assert read(files, labels=-3, roles={"z": "ignore"}).feature_names == ["x"]


def matlab_with_a_string_object():
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + b"\0" * (-len(content) % 8)

    reference = written(savemat, {"r": np.arange(6, dtype=np.uint32)})[128:]
    texts = b"".join(element(1, text) for text in (b"names", b"MCOS", b"string"))
    return written(savemat, {"X": X, "Y": Y}) + element(14, element(6, struct.pack("<II", 17, 0)) + texts + reference)


def test_a_string_object_does_not_hide_the_matrices():
    assert is_clean(read({"d.mat": matlab_with_a_string_object()}))


LETTER = "Dear Ann,\n\nThanks for the parcel, which came today.\nWe are all well, as you are too.\n\nYours,\nBen"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "a picture"),
        ("a.csv", lambda: b"\xff\xd8\xff\xe0\0\x10JFIF\0\x81", "a picture"),
        ("a.bin", lambda: bytes(range(255, -1, -1)) + b"\0", "neither text nor a table"),
        ("a.xlsx", lambda: workbook()[:2000], "workbook that is cut short"),
        ("a.xlsx", lambda: workbook(old=b"schemas.openxmlformats.org/spread", new=b"purl.oclc.org/ooxml/"), "Strict"),
        ("a.txt", lambda: LETTER, "running text"),
        ("a.docx", lambda: zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
        ("a.mat", lambda: "# Created by Octave 8.4.0\n# name: X\n# type: matrix\n 1 2\n", "-v7"),
        ("a.npy", lambda: written(np.save, np.array([{}])), "pickle"),
        ("a.json", lambda: "[" * 100_000, "nested"),
    ],
)
def test_the_true_cause_is_named(name, content, cause):
    with pytest.raises(DataError, match=cause):
        read({name: content()})


def test_an_arff_file_without_its_xml_asks_for_it():
    names = ["Cluster1", "Cluster2", "Cluster3", "city", "sky"]
    text = "\n".join(["@relation r", *(f"@attribute {name} {{0,1}}" for name in names), "@data", "{0 1,3 1}", "{4 1}"])
    with pytest.raises(LabelChoiceNeeded) as question:
        read({"d.arff": text})
    assert (question.value.proposed, "XML" in question.value.reason) == (["city", "sky"], True)


@pytest.mark.parametrize(
    "spelled", ["{},{},{} % it's fine", "{},{},{}% note, more", "{} {}\t{}", "{}, {} {}", "{{0 {} 1 {} 2 {}}}"]
)
def test_arff_rows_as_weka_reads_them(spelled):
    data, clean = (
        read({"d.arff": arff(rows=rows)}) for rows in ([spelled.format(*row.split(",")) for row in ROWS], ROWS)
    )
    assert (data.X.tolist(), data.Y.tolist()) == (clean.X.tolist(), clean.Y.tolist())


@pytest.mark.parametrize("path", [r"C:\Users\new\2025.wav", r"data\birds\a.wav", "D:\\sounds\\"])
@pytest.mark.parametrize("quote", ["'", '"', ""])
def test_a_windows_path_in_an_arff_string(path, quote):
    rows = [f"{quote}{path}{quote},{row}" for row in ROWS]
    assert read({"d.arff": arff(x="file string\n@attribute x numeric", rows=rows)}).frame["file"][0] == path


def test_the_wrong_arff_package_is_named(monkeypatch):
    monkeypatch.delattr("arff._parse_values")
    with pytest.raises(DataError, match="liac-arff"):
        read({"d.arff": arff()})


def test_tab_separated_texts_with_no_header_and_loose_quotation_marks():
    rows = [f'"Well" said guest {row} at the table\t{";".join(tags)}' for row, tags in enumerate(TAG_LISTS)]
    data = read({"d.tsv": "\n".join(rows)}, labels="column 2")
    assert (data.Y.tolist(), data.frame.iloc[0, 0]) == (Y.tolist(), '"Well" said guest 0 at the table')


def test_a_text_files_layout_is_kept():
    content = ("Títle\n\n" + csv_of(";", x=X[:3, 0], tags=["Cat|dog", "cat", "cat"])).encode("cp1252")
    provenance = read({"d.csv": content}).provenance
    [part], line = provenance.parts, provenance.first_places()[1][2]
    assert (part.source.content, part.format, part.separator, part.header_line, line) == (content, "csv", ";", 3, 6)
    assert (provenance.label_columns, provenance.spellings["Cat"]) == (("tags",), "cat")


def test_half_an_emoji_is_marked():
    rows = [r'{"x": 1, "tags": ["a\ud83d"]}', r'{"x": 2, "tags": ["b\ud83d\ude00"]}']
    assert read({"d.jsonl": "\n".join(["// cut texts", *rows])}).label_names == ["a\ufffd", "b\U0001f600"]


@pytest.mark.parametrize("name", ["PAR1", "FEA1", "ARROW1"])
def test_a_column_may_be_named_like_a_formats_signature(name):
    assert is_clean(read({"d.csv": WIDE.rename(columns={"id": name}).to_csv(index=False)}, labels=-3))


def test_data_in_an_archive_may_be_named_like_its_papers():
    papers = dict.fromkeys(["CITATION.cff", "LICENSE", "LICENSE-2.0.txt", "README_first.txt"], "Some words.")
    assert is_clean(read({"d.zip": zipped(papers | {"citations.csv": WIDE.to_csv(index=False)})}, labels=-3))


def test_a_cell_may_hold_a_long_document():
    frame = WIDE.assign(id=["word " * 30_000, *IDS[1:]])
    assert is_clean(read({"d.csv": frame.to_csv(index=False)}, labels=-3))


def test_a_parquet_index_comes_first_as_in_the_frame():
    data = read({"d.parquet": written(WIDE.set_index("id").to_parquet)}, labels=-3)
    assert is_clean(data)
    assert data.ids.tolist() == IDS


@pytest.mark.parametrize("write", ["to_excel", "to_parquet"])
def test_a_day_is_read_as_stored_results_know_it_and_shown_without_a_time(write):
    frame = WIDE.assign(when=pd.date_range("2025-01-01", periods=24, freq="12h"))
    data = read({"d": written(getattr(frame, write), index=False)}, labels=NAMES)
    assert data.frame["when"][0] == "2025-01-01 00:00:00"
    assert [Rows(data).values(row, 9)[0]["when"] for row in (0, 1)] == ["2025-01-01", "2025-01-01 12:00:00"]
    assert data.roles["when"] == "date"


def test_a_column_headed_by_a_day_is_found_under_either_spelling():
    frame = WIDE.rename(columns={"x": pd.Timestamp("2025-01-01")})
    data = read({"d.xlsx": written(frame.to_excel, index=False)}, labels=NAMES)
    assert data.feature_names == load(frame, labels=NAMES).feature_names == ["2025-01-01 00:00:00", "z"]
    trained = Preparation().fit(pd.DataFrame(X, columns=["2025-01-01", "z"]))
    np.testing.assert_array_equal(trained.transform(data.features), trained.fit_transform(X))


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_file_as_long_as_the_parts_is_left_out_only_if_it_repeats_them(is_whole):
    parts = {"train.csv": WIDE[:8], "test.csv": WIDE[8:12], "more.csv": WIDE[11::-1] if is_whole else WIDE[12:]}
    data = read({name: part.to_csv(index=False) for name, part in parts.items()}, labels=-3)
    assert sorted(data.ids) == (IDS[:12] if is_whole else IDS)


@pytest.mark.parametrize(
    ("asked", "title"),
    [({}, "notes"), ({"columns": NAMES}, "2025"), ({"usual_sheet": "2025"}, "2025"), ({"usual_sheet": "old"}, "notes")],
)
def test_the_sheet_follows_what_is_expected(asked, title):
    def add(book):
        sheet = book.create_sheet("notes")
        for row in range(40):
            sheet.append([f"{letter}{row}" for letter in "abcdefgh"])

    [table], _ = read_tables([Source("d.xlsx", workbook(add))], Wanted(**asked))
    assert table.parts[0].sheet == title
