import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from tests.data.exports import AFTER, AGES, MODES, TEXTS, Y, chosen, corrected, opened, table
from trisjfsc import DataError, Schema, load, read_frame
from trisjfsc.data import LabelChoiceNeeded, Source, label_sets
from trisjfsc.data.export import dataset_csv

WORDY = ["Bicycle, scooter or skates", "Bus", "Car (own, shared, or hired)", "Tram"]


def listed(labels, names=MODES, separator=", ", title="How do you travel?"):
    return table(
        ["age", title], *([age, separator.join(chosen(row, names))] for age, row in zip(AGES, labels, strict=True))
    )


def boxes(labels, title, yes, no):
    """``yes`` and ``no`` may hold the option's name, and its number from 1."""
    rows = ([(yes if bit else no).format(MODES[at], at + 1) for at, bit in enumerate(row)] for row in labels)
    header = [title.format(name, at + 1) for at, name in enumerate(MODES)]
    return table(["age", *header, "Done"], *([age, *row, "Complete"] for age, row in zip(AGES, rows, strict=True)))


def repeated(labels):
    rows = ([text, f"TR-{at}", *[*chosen(labels[at]), "", "", "", ""][:4]] for at, text in enumerate(TEXTS))
    return table(["Summary", "Issue key", *["Labels"] * 4], *rows)


def joined_and_split(labels, names=MODES, written=MODES):
    rows = ([age, " ".join(chosen(row, written)), *row] for age, row in zip(AGES, labels, strict=True))
    return table(["age", "trip/modes", *(f"trip/modes/{name}" for name in names)], *rows, separator=";")


def worded(labels, third_row=True):
    codes = ["Progress", "Q1", "Q2"]
    head = [codes, ["Progress", "How old are you?", "How do you travel?"], [f'{{"ImportId":"{c}"}}' for c in codes]]
    return table(
        *head[: 2 + third_row],
        *([100, age, ",".join(chosen(row, "1234"))] for age, row in zip(AGES, labels, strict=True)),
    )


def spanning(labels):
    head = ["Respondent ID", "Age", "How do you travel?", "", "", ""], ["", "Open-Ended Response", *MODES]
    return table(*head, *([900 + at, AGES[at], *np.where(row, MODES, "")] for at, row in enumerate(labels)))


def typed(labels):
    head = ["age", *MODES, "name"], ["continuous", *["discrete"] * 4, "string"], ["", *["class"] * 4, "meta"]
    return table(*head, *([AGES[at], *row, f"p{at}"] for at, row in enumerate(labels)), separator="\t")


def marked_lines(labels):
    lines = ([*(f"__label__{name}" for name in chosen(row)), text] for row, text in zip(labels, TEXTS, strict=True))
    return "".join(" ".join(words) + "\n" for words in lines)


SHAPES = {
    "commas in options": lambda labels: listed(labels, WORDY),
    "commas in options, between semicolons": lambda labels: listed(labels, WORDY, ";"),
    "commas in options, between bare commas": lambda labels: listed(labels, ["A, B", "Bus", "Car, Van", "Tram"], ","),
    "options that start alike": lambda labels: listed(labels, ["No, never", "Yes, by bus", "Yes, by car", "Zip"]),
    "checked": lambda labels: boxes(labels, "Modes (choice={0})", "Checked", "Unchecked"),
    "checked, under plain names": lambda labels: boxes(labels, "{0}", "Selected", "Not selected"),
    "negated": lambda labels: boxes(labels, "Modes [{0}]", "{0}", "NO TO {0}"),
    "own text": lambda labels: boxes(labels, "How? - {0}", "{0}", ""),
    "own text, or 0": lambda labels: boxes(labels, "Q3_{1}", "{0}", "0"),
    "own number": lambda labels: boxes(labels, "Q3_{1}", "{1}", ""),
    "one and two": lambda labels: boxes(labels, "Q7_{1}", "1", "2"),
    "seen but not ticked": lambda labels: boxes(labels, "Q7_{1}", "1", "-99"),
    "joined and split": joined_and_split,
    "joined as codes": lambda labels: joined_and_split(labels, written="1234"),
    "joined as wordings": lambda labels: joined_and_split(labels, *[["By bike", "By bus", "Own car", "Tram"]] * 2),
    "three header rows": worded,
    "two header rows": lambda labels: worded(labels, third_row=False),
    "a question above its options": spanning,
    "types in the header": typed,
    "a repeated header": repeated,
    "marked lines": marked_lines,
}


@pytest.mark.parametrize("write", SHAPES.values(), ids=SHAPES)
def test_each_shape_is_read_and_corrected_in_its_own_form(write):
    data = opened(write(Y))
    assert data.Y.tolist() == Y.tolist()
    assert len(set(data.feature_columns)) == 1
    assert corrected(data) == [write(AFTER)]
    later = opened(write(AFTER), schema=Schema.unpacked(data.schema.packed))
    assert later.Y.tolist() == AFTER.tolist()
    again = opened(dataset_csv(data))
    assert (again.feature_names, again.Y.tolist()) == (data.feature_names, Y.tolist())


def test_the_stored_schema_of_a_survey_reads_as_when_it_was_written():
    schema = Schema.from_json((Path(__file__).parent / "stored" / "schema-1-survey.json").read_bytes())
    data = opened(joined_and_split(Y), schema=schema)
    np.testing.assert_array_equal(data.Y, np.where(Y.any(axis=1, keepdims=True), Y, np.nan))
    assert corrected(data, AFTER) == [joined_and_split(AFTER)]


def test_the_joined_column_may_be_the_one_that_is_chosen():
    data = opened(joined_and_split(Y), labels="trip/modes")
    assert (data.feature_names, data.Y.tolist()) == (["age"], Y.tolist())


def test_a_question_is_chosen_by_its_code_or_its_wording():
    assert opened(worded(Y), labels="Q2").Y.tolist() == Y.tolist()
    assert opened(spanning(Y), labels="do you travel").Y.tolist() == Y.tolist()


@pytest.mark.parametrize("others", [",", ", ", "|", "\n"])
def test_rows_with_another_separator_give_the_same_tags(others):
    rows = ([AGES[at], (others if at % 2 else ";").join(chosen(row))] for at, row in enumerate(Y))
    data = opened(table(["age", "tags"], *rows, [30, f"bus{others}ferry"]))
    assert data.label_names == ["bike", "bus", "car", "ferry", "tram"]


def test_a_comma_inside_a_tag_stays_beside_another_separator():
    cells = ["Models, Theoretical; Humans", "Humans; Aged", "Models, Biological; Aged", "Aged, 80 and over; Humans"]
    data = opened(table(["x", "tags"], *([at * at, cell] for at, cell in enumerate(cells * 3))))
    assert data.label_names == ["Aged", "Aged, 80 and over", "Humans", "Models, Biological", "Models, Theoretical"]


def test_tags_that_happen_to_meet_are_not_joined():
    random = np.random.default_rng(1)
    words, shares = [f"tag{at}" for at in range(150)], 1 / np.arange(1, 151)
    lists = [sorted(random.choice(words, 3, replace=False, p=shares / shares.sum())) for _ in range(300)]
    data = opened(table(["x", "tags"], *([at % 7, ", ".join(tags)] for at, tags in enumerate(lists))))
    assert set(data.label_names) == {tag for tags in lists for tag in tags}


def test_a_later_file_is_cut_into_the_first_one_s_options():
    schema = opened(listed(Y, WORDY)).schema
    later = opened(table(["age", "How do you travel?"], [3, WORDY[0]], [4, f"Tram;{WORDY[2]}"]), schema=schema)
    assert later.Y.tolist() == [[1, 0, 0, 0], [0, 0, 1, 1]]


def test_a_later_file_has_the_first_one_s_answers_as_features():
    rows = [[", ".join(chosen(row, WORDY)), *row[:2]] for row in Y]
    data = opened(table(["owns", "a", "b"], *rows), labels=-2)
    later = opened(table(["owns", "a", "b"], [WORDY[0], 1, 0], ["Tram", 0, 1]), schema=data.schema)
    assert later.feature_names == data.feature_names == [f"owns={name}" for name in WORDY]
    assert later.X.tolist() == [[1, 0, 0, 0], [0, 0, 0, 1]]


def test_codes_are_one_question_with_the_usual_meanings_proposed():
    text = boxes(Y, "Q7_{1}", "1", "2").replace(f"\n{AGES[0]},2,2,2,2", f"\n{AGES[0]},9,9,9,9", 1)
    with pytest.raises(LabelChoiceNeeded, match="'1' as yes, '2' as no, '9' as unknown") as asked:
        load(Source("codes.csv", text.encode()))
    [question] = asked.value.questions
    assert "nonzero" not in question
    data = opened(text)
    assert np.isnan(data.Y[0]).all()
    assert data.Y[1:].tolist() == Y[1:].tolist()
    assert opened(text, label_values=question.remedies[0].value).Y[1:].tolist() == (1 - Y[1:]).tolist()


@pytest.mark.parametrize("values", [(0, 1, 2), (1, 2, 3), ("R", "S", "S"), ("yes", "no", "maybe")])
def test_counts_scales_and_other_words_are_not_guessed(values):
    rows = ([age, values[age % 3], values[age // 3 % 3]] for age in AGES)
    with pytest.raises(DataError, match="not a yes/no label") as refusal:
        opened(table(["age", "q_1", "q_2"], *rows), labels=-2)
    assert ("nonzero" in str(refusal.value)) == (0 in values)


def survey(skips_all):
    header = ["Age", "Town", *(f"Modes? - {name}" for name in MODES), "Modes? - Other (please specify)"]
    header += ["Pets? - cat", "Pets? - dog", "Pets? - fish"]
    rows = [
        [age, "ab"[age % 2], *np.where(row, MODES, ""), "", "cat" if age % 2 else "", "dog" if age % 3 else "", ""]
        for age, row in zip(AGES, Y, strict=True)
    ]
    rows[1][6], rows[2][6] = "a horse", "skis"
    return table(header, *([row[0], *[""] * 9] if skips_all and not any(row[2:6]) else row for row in rows))


def test_a_survey_lists_its_questions():
    file = Source("survey.csv", survey(skips_all=False).encode())
    with pytest.raises(LabelChoiceNeeded, match=r"To choose it, give labels='Pets\?'") as asked:
        load(file)
    modes, pets = asked.value.label_sets
    assert (modes, pets) == label_sets(file)
    assert dict(modes.options) == dict(zip(MODES, Y.sum(axis=0), strict=True))
    assert pets.columns == ("Pets? - cat", "Pets? - dog")  # nobody has a fish
    data = load(file, labels="Modes?")
    assert data.feature_names == ["Age", "Town=b", "Pets? - cat", "Pets? - dog"]
    assert data.X[:, 2].tolist() == [age % 2 for age in AGES]


@pytest.mark.parametrize("skips_all", [False, True])
def test_who_gave_no_answer_is_asked_about(skips_all):
    data, is_blank = opened(survey(skips_all)), ~Y.any(axis=1)
    [question] = data.schema.questions
    other = opened(survey(skips_all), **data.choices.following(question.remedies[0]).arguments())
    unknown, absent = (data, other) if skips_all else (other, data)
    assert absent.Y.tolist() == Y.tolist()
    np.testing.assert_array_equal(unknown.Y, np.where(is_blank[:, None], np.nan, Y))
    wanted = unknown.Y.copy()
    wanted[0, 1], wanted[1] = 1, 0
    assert opened(*corrected(unknown, wanted), skipped="absent").Y.tolist() == np.nan_to_num(wanted).tolist()


def test_the_text_is_used_and_a_tool_s_own_columns_are_not():
    header = ["text", "_input_hash", "sha", "_timestamp", "lead_time", "kind", "size", "a", "b", "c", "tags"]
    rows = (
        [
            text,
            (-1) ** at * (7919 * at + 10**8),
            f"{at // 2 * 104729 + 16**15:x}a",
            1.7e9 + at % 9,
            at % 11 / 3,
            *("xy"[at % 2], AGES[at]),
            *(f"v{at % n}" for n in (3, 4, 5)),
            ";".join(chosen(Y[at])),
        ]
        for at, text in enumerate(TEXTS)
    )
    assert set(opened(table(header, *rows)).feature_columns) == {"text", "kind", "size", "a", "b", "c"}


def test_a_text_with_only_a_running_number_and_a_hash_beside_it_is_the_only_feature():
    rows = ([at, 10**8 + at * 7919 % 101, text, ";".join(chosen(Y[at]))] for at, text in enumerate(TEXTS))
    assert set(opened(table(["n", "input_hash", "text", "tags"], *rows)).feature_columns) == {"text"}


def test_a_lead_time_is_a_feature_where_no_tool_wrote_the_table():
    assert opened(listed(Y).replace("age", "lead_time", 1)).feature_names == ["lead_time"]


def test_tags_are_proposed_beside_two_yes_no_columns():
    rows = ([";".join(chosen(row)), age, age % 2, age // 2 % 2] for age, row in zip(AGES, Y, strict=True))
    assert opened(table(["modes", "age", "urban", "member"], *rows)).label_names == MODES


def test_tags_are_proposed_beside_counts_that_never_vary():
    rows = ([";".join(chosen(row)), age, 0, 0, 1] for age, row in zip(AGES, Y, strict=True))
    assert opened(table(["modes", "age", "cancelled", "comments", "project"], *rows)).label_names == MODES


def test_hundreds_of_names_that_come_often_are_a_category():
    towns = ["".join("abcdefghij"[int(digit)] for digit in f"{row * 7 % 300:03}") for row in range(1500)]
    data = opened(
        table(["town", "x", "a", "b"], *([town, at % 17, at % 2, at // 2 % 2] for at, town in enumerate(towns))),
        labels=-2,
    )
    assert data.roles["town"] == "category"


def test_decimal_commas_are_no_lists_of_codes():
    rows = ([f"{age % 9 + 1},{age % 7 + 1}", *row[:2]] for age, row in zip(AGES, Y, strict=True))
    assert opened(table(["km", "a", "b"], *rows), labels=-2).roles["km"] == "number"


def test_a_workbook_keeps_rows_that_begin_with_a_hash():
    book = openpyxl.Workbook()
    book.active.append(["order", "note", "age", "tags"])
    for at, row in enumerate(Y):
        book.active.append([f"#{1001 + at}", "a_x000D_\nb", AGES[at], ";".join(chosen(row)) or None])
    book.save(content := io.BytesIO())
    data = opened(content.getvalue(), name="orders.xlsx")
    assert data.Y.tolist() == Y.tolist()
    assert data.frame["note"][0] == "a\nb"


@pytest.mark.parametrize("start", ["<!DOCTYPE html>\n<html>", '<html xmlns:x="urn:x">', "<table border=1>"])
def test_a_web_page_is_named(start):
    with pytest.raises(DataError, match=r"is a web page.*spreadsheet program"):
        opened(f"{start}<tr><td>1</td></tr>", name="report.xls")


def test_rows_to_score_are_read_by_the_schema():
    rows = ([age, ["EU", "NA", "APAC"][age % 3], *row] for age, row in zip(AGES, Y, strict=True))
    schema = opened(table(["age", "region", *MODES], *rows)).schema
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for row in (["age", "region"], [30, "NA"], [40, "NA"]):
        (book["New"] if "New" in book else book.create_sheet("New")).append(row)
    book.save(content := io.BytesIO())
    assert read_frame(Source("new.xlsx", content.getvalue()), like=schema)["region"].tolist() == ["NA", "NA"]
