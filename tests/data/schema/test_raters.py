import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.data.exports import AGES, MODES, TEXTS, Y, chosen, corrected, opened, table
from trisjfsc import Schema
from trisjfsc.data.export import dataset_csv
from trisjfsc.data.votes import Votes

# One rater of three errs in some cells.
ERRS = np.random.default_rng(1).integers(0, 15, Y.shape)
VOTES = np.array([Y ^ (rater == ERRS) for rater in range(3)])
PAIRS = [(item, rater) for item in range(len(Y)) for rater in range(3)]


def by_row(votes, title="annotator"):
    rows = ([f"it{i}", f"p{r}", AGES[i], f"{i * 3 + r}.5", ";".join(chosen(votes[r][i]))] for i, r in PAIRS)
    return [table(["item", title, "age", "lead_time", "labels"], *rows)]


def in_boxes(votes):
    rows = ([TEXTS[i], f"W{(i + r) % 7}", *np.where(votes[r][i], "true", "false")] for i, r in PAIRS)
    return [table(["Input.text", "WorkerId", *(f"Answer.{name}.on" for name in MODES)], *rows)]


def by_file(votes):
    records = ([{"id": i, "text": TEXTS[i], "label": chosen(row)} for i, row in enumerate(own)] for own in votes)
    return ["".join(json.dumps(record) + "\n" for record in own) for own in records]


def by_column(votes):
    rows = ([AGES[i], *(";".join(chosen(own[i])) for own in votes)] for i in range(len(Y)))
    return [table(["age", "coder1", "coder2", "coder3"], *rows)]


def by_block(votes):
    rows = ([AGES[i], *np.where(votes[:, i].T.ravel(), "x", "")] for i in range(len(Y)))
    return [table(["age", *(f"{name} (Coder {rater})" for name in MODES for rater in "ABC")], *rows)]


def by_entry(votes):
    def task(i):
        entries = [{"completed_by": r, "result": [{"value": {"choices": chosen(votes[r][i])}}]} for r in range(3)]
        return {"id": i, "annotations": entries, "data": {"text": TEXTS[i]}}

    return [json.dumps([task(i) for i in range(len(Y))])]


def an_entry_a_tag(votes):
    def entries(i):
        return [{"label": tag, "user": r} for r in range(3) for tag in chosen(votes[r][i]) or [""]]

    return ["\n".join(json.dumps({"text": TEXTS[i], "annotations": entries(i)}) for i in range(len(Y)))]


def a_row_a_verdict(votes):
    rows = ([i, f"p{r}", AGES[i], tag, votes[r][i, at]] for i, r in PAIRS for at, tag in enumerate(MODES))
    return [table(["doc_id", "rater", "age", "tag", "value"], *rows)]


def in_forms(votes):
    def form(row):
        return json.dumps([{"modes": dict(zip(MODES, map(bool, row), strict=True))}])

    return [
        table(
            ["Input.text", "WorkerId", "Answer.taskAnswers"],
            *([TEXTS[i], f"W{r}", form(votes[r][i])] for i, r in PAIRS),
        )
    ]


def a_row_a_tag(votes):
    rows = ([i, f"p{r}", AGES[i], tag] for i, r in PAIRS for tag in chosen(votes[r][i]) or [""])
    return [table(["doc_id", "rater", "age", "tag"], *rows)]


@pytest.mark.parametrize(
    "write",
    [by_row, in_boxes, by_file, by_column, by_block, by_entry, a_row_a_tag, an_entry_a_tag, a_row_a_verdict, in_forms],
)
def test_the_label_is_the_majority_and_a_correction_changes_the_dissenting_votes(write):
    data = opened(*write(VOTES))
    assert data.Y.tolist() == Y.tolist()
    assert data.votes.counts()[0].tolist() == VOTES.sum(axis=0).tolist()
    assert len(set(data.feature_columns)) == 1
    wanted, after = Y.copy(), VOTES.copy()
    wanted[1:9, 2] ^= 1
    after[:, 1:9, 2] = wanted[1:9, 2]
    files = corrected(data, wanted)
    again = opened(*files, schema=Schema.unpacked(data.schema.packed))
    assert again.votes.counts()[0].tolist() == after.sum(axis=0).tolist()
    assert write in (a_row_a_tag, an_entry_a_tag) or files == write(after)
    assert opened(dataset_csv(data)).feature_names == data.feature_names


def test_the_stored_schema_of_raters_reads_as_when_it_was_written():
    schema = Schema.from_json((Path(__file__).parent / "stored" / "schema-1-raters.json").read_bytes())
    assert opened(*by_row(VOTES), schema=schema).Y.tolist() == Y.tolist()


def test_a_tie_is_unknown_until_it_is_decided():
    [text] = by_row(VOTES)
    data = opened("".join(line for line in text.splitlines(keepends=True) if ",p2," not in line))
    is_tie = VOTES[0] != VOTES[1]
    np.testing.assert_array_equal(data.Y, np.where(is_tie, np.nan, Y))
    row, label = np.argwhere(is_tie)[0]
    assert sorted(data.take([5, row]).votes.on(1, label).values()) == [0, 1]
    wanted = data.Y.copy()
    wanted[row, label] = 1
    np.testing.assert_array_equal(opened(*corrected(data, wanted)).Y, wanted)


def test_the_rows_can_be_kept_apart():
    data = opened(*by_row(VOTES))
    remedy = next(remedy for remedy in data.remedies.values() if remedy.column == "annotator")
    assert len(opened(*by_row(VOTES), **data.choices.following(remedy).arguments()).Y) == len(PAIRS)


def test_a_column_without_a_telling_name_is_only_asked_about():
    text = by_row(VOTES, "visit")[0].replace("item", "item_id", 1)
    data = opened(text)
    assert (data.votes, len(data.Y)) == (None, len(PAIRS))
    assert (
        opened(text, **data.choices.following(data.schema.questions[0].remedies[0]).arguments()).Y.tolist()
        == Y.tolist()
    )


@pytest.mark.parametrize("title", ["reviewer", "worker_id"])
def test_people_who_each_describe_something_else_are_no_raters(title):
    rows = ([f"P{at // 3}", f"u{at % 7}", text, ";".join(chosen(Y[at]))] for at, text in enumerate(TEXTS))
    data = opened(table(["product_id", title, "text", "tags"], *rows))
    assert (data.votes, data.Y.tolist()) == (None, Y.tolist())


def test_a_task_that_was_passed_over_is_not_labelled():
    answers = ["ignore", *["accept"] * (len(Y) - 1)]
    records = ({"text": TEXTS[i], "accept": chosen(Y[i]), "answer": answers[i]} for i in range(len(Y)))
    data = opened("\n".join(map(json.dumps, records)))
    assert np.isnan(data.Y[0]).all()
    assert data.Y[1:].tolist() == Y[1:].tolist()


def test_a_rejected_tag_is_absent_and_one_that_was_not_asked_about_is_unknown():
    cells = [(i, at) for i in range(len(Y)) for at in range(4) if (i, at) != (1, 2)]
    records = ({"text": TEXTS[i], "label": MODES[at], "answer": ["reject", "accept"][Y[i, at]]} for i, at in cells)
    data, wanted = opened("\n".join(map(json.dumps, records))), Y.astype(float)
    wanted[1, 2] = np.nan
    np.testing.assert_array_equal(data.Y, wanted)
    wanted[1] = 0, 1, 1, 1
    assert opened(*corrected(data, wanted)).Y.tolist() == wanted.tolist()


def test_agreement_equals_its_definitions():
    votes = opened(*by_row(VOTES)).votes
    for label, alpha in enumerate(votes.by_label()["alpha"]):
        said = VOTES[:, :, label]
        within = np.mean([said[one] != said[two] for one in range(3) for two in range(3) if one != two])
        pooled = said.ravel()
        assert alpha == pytest.approx(
            1 - within / ((pooled[:, None] != pooled).sum() / (pooled.size * (pooled.size - 1)))
        )
    others_agree = VOTES[1] == VOTES[2]
    own = votes.by_rater().iloc[0]
    assert own["kappa"] == pytest.approx(cohen_kappa_score(VOTES[0][others_agree], VOTES[1][others_agree]))
    assert own["added"] == (others_agree & (VOTES[0] > VOTES[1])).sum()


def test_raters_who_guess_agree_no_more_than_chance():
    guesses = (np.random.default_rng(0).random((3000, 2)) < 0.2).astype(float)
    votes = Votes(("a", "b", "c"), np.arange(3000) // 3, np.arange(3000) % 3, guesses, 1000)
    assert np.abs([*votes.by_label()["alpha"], *votes.by_rater()["kappa"]]).max() < 0.07
